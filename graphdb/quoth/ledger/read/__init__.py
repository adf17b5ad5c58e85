"""Reads as of one commit."""
