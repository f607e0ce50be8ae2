"""What training does for early English alone."""
