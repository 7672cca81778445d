"""The splits of a corpus."""

SPLITS = ("train", "dev", "test")
THESIS_SIZES = (12150, 1440, 1484)  # the sums of the thesis's Table 10.4, for a corpus that it does not have
FOLDS = 5
