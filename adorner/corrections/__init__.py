"""KWIC sheets, and putting corrections back."""
