"""Detectors of sensitive text, behind one interface: `fit`, `probabilities`, `save` and `load`."""

from sensicorpus.detectors.base import Detector, Options
from sensicorpus.detectors.registry import DEFAULT, create, described, load

__all__ = ["DEFAULT", "Detector", "Options", "create", "described", "load"]
