"""Bundles: chosen claims with all that explains them, in a file that can be checked alone."""
