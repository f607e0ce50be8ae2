"""Run one job over many files, and write only whole outputs."""
