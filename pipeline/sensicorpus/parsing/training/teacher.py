"""A larger parser, whose opinions of plain text are what the small one learns most from."""

from collections.abc import Sequence

import numpy as np
from scipy.special import logsumexp, softmax

from sensicorpus.nn.layers import Layers
from sensicorpus.nn.training.pretrained import Pretrained
from sensicorpus.nn.weights import Weights
from sensicorpus.parsing.chart import span_bounds, span_probabilities
from sensicorpus.parsing.networks.compact import Compact
from sensicorpus.parsing.training.loss import Target

LEAST_PROBABILITY = 0.003


class Teacher:
    def __init__(self, start: Pretrained, weights: Weights) -> None:
        self._subwords = start.subwords
        # RoBERTa has outliers, and loses half a point of F1 in int8.
        self._network = Compact(Layers(weights, "int16"), start.embeddings, start.epsilon)

    def targets(self, sentences: Sequence[Sequence[str]]) -> list[Target]:
        """Every likely bracket with its probability, which says more than the best tree alone."""
        tags, bounds, label_scores = self._network.read(list(map(self._subwords, sentences)))
        targets = []
        for words, first in zip(sentences, bounds[:-1], strict=True):
            scores = label_scores(*(first + side for side in span_bounds(len(words))))
            probabilities = span_probabilities(logsumexp(scores, 1), len(words))[:, None] * softmax(scores, 1)
            spans, labels = np.nonzero(probabilities > LEAST_PROBABILITY)
            own_tags = tags[first : first + len(words)]
            targets.append(Target(list(words), own_tags, spans.copy(), labels.copy(), probabilities[spans, labels]))
        return targets
