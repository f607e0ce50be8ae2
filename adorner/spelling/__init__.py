"""The standardiser and the lemmatiser."""
