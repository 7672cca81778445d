"""A document detector for each type, with what the review ranking needs to know of its mistakes."""

from dataclasses import replace

import numpy as np
import pandas as pd

from sensicorpus.detectors import registry
from sensicorpus.detectors.base import Options


def trainable(labels: pd.DataFrame) -> list[str]:
    return [type for type in labels if labels[type].nunique() == 2]


class Triage:
    def __init__(self, documents: pd.DataFrame, labels: pd.DataFrame, options: Options) -> None:
        """`labels` has a column for each type, with NaN where a document was not judged."""
        self.types = list(labels)
        self._detectors = [
            registry.create("MiniLM-document", replace(options, tune_for="f2")).fit(
                documents.assign(label=labels[type]).dropna(subset="label").astype({"label": int})
            )
            for type in labels
        ]
        self.thresholds = np.array([detector.threshold for detector in self._detectors])

    def probabilities(self, documents: pd.DataFrame) -> np.ndarray:
        return np.stack([detector.probabilities(documents) for detector in self._detectors], axis=1)

    def expected_counts(self, documents: int) -> np.ndarray:
        """TP, FP and FN by type among so many new documents, going by cross-validation on the labelled ones."""
        return documents * np.stack([detector.state["confusion_shares"][:3] for detector in self._detectors], axis=1)
