"""Labelled texts: their formats, and the arrays that hold them."""
