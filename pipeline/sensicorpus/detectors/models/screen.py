"""The document detector that `scan` and `review` use. `screening` has its code."""

from sensicorpus.detectors.base import Model
from sensicorpus.detectors.screening.screen import Screen

MODELS = [Model("Screen", Screen, "documents", place=40)]
