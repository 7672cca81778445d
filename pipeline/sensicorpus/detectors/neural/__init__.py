"""The thesis's networks. Needs torch."""
