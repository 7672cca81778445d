"""A larger parser, whose opinions of plain text are what the small one learns most from."""

from collections.abc import Sequence

import numpy as np
from scipy.special import softmax

from sensicorpus.parsing.chart import span_bounds, span_probabilities
from sensicorpus.parsing.graph import Weights
from sensicorpus.parsing.quantise import Int8Graph
from sensicorpus.parsing.runtime import open_session
from sensicorpus.parsing.training.export import compact_graph
from sensicorpus.parsing.training.loss import Target
from sensicorpus.parsing.training.pretrained import Pretrained

LEAST_PROBABILITY = 0.003


class Teacher:
    def __init__(self, start: Pretrained, weights: Weights) -> None:
        graph = Int8Graph()
        self._start = start
        self._session = open_session(graph.model(compact_graph(graph, weights, start.epsilon)).SerializeToString())

    def target(self, words: Sequence[str]) -> Target:
        """Every likely bracket with its probability, which says more than the best tree alone."""
        inputs = self._start.subwords(words)
        ids = inputs.pop("ids")
        inputs["vectors"] = self._start.words[ids] + self._start.positions[: len(ids)]
        inputs["starts"], inputs["ends"] = span_bounds(len(words))
        label_scores, tags, _, totals = self._session.run(None, inputs)
        probabilities = span_probabilities(totals, len(words))[:, None] * softmax(label_scores, axis=1)
        spans, labels = np.nonzero(probabilities > LEAST_PROBABILITY)
        return Target(list(words), tags, spans.copy(), labels.copy(), probabilities[spans, labels])
