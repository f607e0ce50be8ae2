"""Candidate readings and the HMM that picks among them."""
