"""The splits of a corpus."""

SPLITS = ("train", "dev", "test")
