"""A graph's history as a file, and back."""
