"""Score detectors as the papers do, and print the tables."""
