"""The recipe for the `compact` model. Needs torch."""
