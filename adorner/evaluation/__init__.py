"""Judging a model against labelled texts, and beside other taggers."""
