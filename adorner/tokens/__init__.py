"""Words, printing conventions and sentences."""
