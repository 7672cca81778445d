"""What the MiniLM detectors are made of: sentence vectors, features and linear models."""
