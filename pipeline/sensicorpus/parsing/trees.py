"""Get a tree's tokens back."""

from sensicorpus.core.trees import escape, leaves, unescape

__all__ = ["escape", "leaves", "unescape"]
