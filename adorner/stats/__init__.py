"""Counts and comparisons over adorned files."""
