"""Adorned files in other tools' formats."""
