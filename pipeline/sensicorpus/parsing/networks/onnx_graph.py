"""A model that `train-parser` stored in format 1: an ONNX graph that takes one sentence a call."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from sensicorpus.parsing.chart import span_bounds
from sensicorpus.parsing.models import GRAPH
from sensicorpus.parsing.networks.batch import Scores
from sensicorpus.parsing.runtime import open_session
from sensicorpus.parsing.subwords import Inputs


class OnnxGraph:
    def __init__(self, folder: Path, words: np.ndarray, positions: np.ndarray) -> None:
        self._session, self._words, self._positions = open_session(folder / GRAPH), words, positions

    def __call__(self, sentences: Sequence[Inputs]) -> list[Scores]:
        return [self._scores(**sentence) for sentence in sentences]

    def _scores(self, ids: np.ndarray, **inputs: np.ndarray) -> Scores:
        starts, ends = span_bounds(len(inputs["after"]) - 1)
        inputs |= {"vectors": self._words[ids] + self._positions[: len(ids)], "starts": starts, "ends": ends}
        label_scores, tags, gains, totals = self._session.run(None, inputs)
        return Scores(tags, label_scores.argmax(1), gains, totals)
