"""Reading adorned files."""
