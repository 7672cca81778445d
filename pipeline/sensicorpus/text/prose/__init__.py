"""The model that tells whether a line or a sentence is prose, and if not, what it is."""
