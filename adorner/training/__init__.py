"""Making models from labelled text."""
