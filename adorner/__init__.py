"""Adorn early printed English with standard spellings, lemmas and parts of speech."""

__version__ = "0.1.0"
