"""Train a detector on a release."""

import pandas as pd

from sensicorpus.core.splits import SPLITS
from sensicorpus.detectors import registry
from sensicorpus.detectors.base import Detector, Options
from sensicorpus.detectors.folds import fold_numbers
from sensicorpus.release.manifest import Release, set_path
from sensicorpus.support.errors import SensicorpusError
from sensicorpus.text.personal import PLACEHOLDERS
from sensicorpus.text.personal.policy import Policy

Splits = tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]


def load_splits(release: Release, type: str, labels: str, seed: int) -> tuple[Splits | None, list[str]]:
    """Train, dev and test, and notes on how they came about. Without a train split, most of dev stands in."""
    sets = [entry for entry in release.matching_sets(type, None, None) if entry["labels"] == labels and entry["rows"]]
    if not sets:
        return None, []
    files = {entry["split"]: release.file(set_path(entry["type"], labels, entry["split"])) for entry in sets}
    found = {split: pd.read_parquet(path, partitioning=None) for split, path in files.items()}
    train, dev, test = (found.get(split, next(iter(found.values())).iloc[:0]) for split in SPLITS)
    if len(train) or not len(dev):
        return (train, dev, test), []
    kept = fold_numbers(dev.assign(group_id=dev["group_id"].fillna(dev["sentence_id"])), 5, seed) == 0
    return (dev[~kept], dev[kept], test), [f"There is no {labels} train split, so four fifths of dev were trained on."]


def train_for_use(release: Release, type: str, model: str, options: Options) -> Detector:
    """A detector trained on a release's silver train split, with its threshold set on dev."""
    if not (splits := load_splits(release, type, "silver", options.seed)[0]):
        raise SensicorpusError(f"{type} has no silver sentences to train on.")
    detector, share = registry.create(model, options).fit(*splits[:2]), splits[0]["label"].mean()
    detector.placeholders = sorted(PLACEHOLDERS[kind] for kind in Policy.of_release(release.manifest).kinds)
    if model.startswith("MiniLM"):
        # A small dev set can ask for everything to be flagged. These probabilities are calibrated, so they can be
        # held to at least twice the odds of an average sentence.
        detector.threshold = max(detector.threshold, float(2 * share / (1 + share)))
    return detector
