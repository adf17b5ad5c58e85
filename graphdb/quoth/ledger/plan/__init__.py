"""Validation and planning: from statements and current claims to a change set. No I/O."""
