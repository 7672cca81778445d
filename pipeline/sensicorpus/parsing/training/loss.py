"""The loss of a conditional random field over trees, with a tagging loss beside it."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from sensicorpus.parsing.brackets import CHAIN, Bracketing
from sensicorpus.parsing.chart import span_index, span_probabilities

RARE = 10


class TreeLoss:
    def __init__(self, trees: Sequence[Bracketing]) -> None:
        counts = Counter(chain for tree in trees for chain in _chains(tree).values())
        # A rare chain is learnt as its top label: each one costs time at every span.
        learnt_as = {chain: chain if count >= RARE else chain.split(CHAIN)[0] for chain, count in counts.items()}
        self.labels = sorted(set(learnt_as.values()))
        self.tags = sorted({tag for tree in trees for tag in tree.tags})
        self._label_ids = {chain: self.labels.index(label) for chain, label in learnt_as.items()}

    def __call__(self, trees: Sequence[Bracketing], label_scores: Tensor, tag_scores: Tensor) -> Tensor:
        """Has the gradient of the trees' negative log-likelihood: the expected spans less the true ones."""
        totals = label_scores.logsumexp(1)
        expected, spans, labels, offset = [], [], [], 0
        for tree in trees:
            words = len(tree.words)
            for (start, end), chain in _chains(tree).items():
                if chain in self._label_ids:  # dropping a full stop can make a new chain
                    spans.append(offset + span_index(start, end, words))
                    labels.append(self._label_ids[chain])
            expected.append(span_probabilities(totals.detach().numpy()[offset:][: words * (words + 1) // 2], words))
            offset += len(expected[-1])
        tags = torch.tensor([self.tags.index(tag) for tree in trees for tag in tree.tags])
        tagging = functional.cross_entropy(tag_scores, tags, reduction="sum")
        return totals @ torch.from_numpy(np.concatenate(expected)) - label_scores[spans, labels].sum() + tagging


def _chains(tree: Bracketing) -> dict[tuple[int, int], str]:
    chains: dict[tuple[int, int], str] = {}
    for start, end, label in tree.spans:
        chains[start, end] = f"{label}{CHAIN}{chains[start, end]}" if (start, end) in chains else label
    return chains
