"""The loss of a conditional random field over trees, with a tagging loss beside it."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from sensicorpus.parsing.brackets import CHAIN, Bracketing
from sensicorpus.parsing.chart import span_index, span_probabilities

RARE = 10


class Target(NamedTuple):
    """What is learnt from a sentence. `spans`, `labels` and `probabilities` have an entry for each bracket."""

    words: list[str]
    tags: np.ndarray
    spans: np.ndarray
    labels: np.ndarray
    probabilities: np.ndarray


class TreeLoss:
    def __init__(self, trees: Sequence[Bracketing]) -> None:
        counts = Counter(chain for tree in trees for chain in _chains(tree).values())
        # A rare chain is learnt as its top label: each one costs time at every span.
        learnt_as = {chain: chain if count >= RARE else chain.split(CHAIN)[0] for chain, count in counts.items()}
        self.labels = sorted(set(learnt_as.values()))
        self.tags = sorted({tag for tree in trees for tag in tree.tags})
        self._label_ids = {chain: self.labels.index(label) for chain, label in learnt_as.items()}

    def target(self, tree: Bracketing) -> Target:
        # Dropping a full stop can make a chain that no tree has.
        chains = {span: chain for span, chain in _chains(tree).items() if chain in self._label_ids}
        spans = np.array([span_index(start, end, len(tree.words)) for start, end in chains], int)
        labels = np.array([self._label_ids[chain] for chain in chains.values()], int)
        tags = np.array([self.tags.index(tag) for tag in tree.tags])
        return Target(tree.words, tags, spans, labels, np.ones(len(spans), np.float32))

    def __call__(self, targets: Sequence[Target], label_scores: Tensor, tag_scores: Tensor) -> Tensor:
        """Has the gradient of the targets' negative log-likelihood: the expected spans less the wanted ones."""
        totals = label_scores.logsumexp(1)
        expected, spans, offset = [], [], 0
        for target in targets:
            words = len(target.words)
            spans.append(offset + target.spans)
            expected.append(span_probabilities(totals.detach().numpy()[offset:][: words * (words + 1) // 2], words))
            offset += len(expected[-1])
        _, tags, _, labels, probabilities = zip(*targets, strict=True)
        wanted = label_scores[_joined(spans), _joined(labels)] @ _joined(probabilities)
        return (
            totals @ _joined(expected) - wanted + functional.cross_entropy(tag_scores, _joined(tags), reduction="sum")
        )


def _joined(arrays: Sequence[np.ndarray]) -> Tensor:
    return torch.from_numpy(np.concatenate(arrays))


def _chains(tree: Bracketing) -> dict[tuple[int, int], str]:
    chains: dict[tuple[int, int], str] = {}
    for start, end, label in tree.spans:
        chains[start, end] = f"{label}{CHAIN}{chains[start, end]}" if (start, end) in chains else label
    return chains
