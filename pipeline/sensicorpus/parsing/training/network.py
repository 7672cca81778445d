"""The network of `compact` and its teacher: an encoder, a span head and a tag head. `networks` has its twin."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from sensicorpus.nn.batch import Inputs
from sensicorpus.nn.training.encoder import Encoder, joined
from sensicorpus.nn.training.pretrained import Pretrained
from sensicorpus.nn.training.prune import Kind, Pruner, heads, neurons
from sensicorpus.parsing.chart import span_bounds

SPAN_WIDTH, PAIR_WIDTH = 192, 64
MAX_WIDTH = 24  # wider spans look alike


class CompactNetwork(Encoder):
    def __init__(self, labels: int, tags: int, start: Pretrained) -> None:
        super().__init__(start)
        self.fenceposts = nn.Linear(2 * self.width, 2 * SPAN_WIDTH + 2 * PAIR_WIDTH)
        self.widths = nn.Parameter(torch.zeros(MAX_WIDTH + 1, SPAN_WIDTH))
        self.labels = nn.Linear(SPAN_WIDTH, labels)
        self.tags = nn.Linear(2 * self.width, tags)
        nn.init.constant_(self.labels.bias, -6.0)  # few spans are constituents

    def forward(self, sentences: Sequence[Inputs]) -> tuple[Tensor, Tensor]:
        """The label scores of all spans and the tag scores of all words, sentence after sentence."""
        lengths = [len(sentence["ids"]) for sentence in sentences]
        words = [len(sentence["after"]) - 1 for sentence in sentences]
        states = self.encode(sentences)

        def sides(*pieces: list[np.ndarray]) -> Tensor:
            return self.dropout(torch.cat([states.index_select(0, joined(at, lengths)) for at in pieces], 1))

        before, after = ([sentence[side] for sentence in sentences] for side in ("before", "after"))
        tags = self.tags(sides([at[:-1] for at in after], [at[1:] for at in before]))
        return self._span_scores(self.fenceposts(sides(before, after)), words), tags

    def _span_scores(self, fenceposts: Tensor, words: list[int]) -> Tensor:
        counts = [count + 1 for count in words]
        bounds = [span_bounds(count) for count in words]
        starts, ends = (joined(side, counts) for side in zip(*bounds, strict=True))
        opens, closes, left, right = fenceposts.split([self.labels.weight.shape[1]] * 2 + [PAIR_WIDTH] * 2, 1)
        widths = self.widths.index_select(0, (ends - starts).clamp(max=MAX_WIDTH))
        hidden = (opens.index_select(0, starts) + closes.index_select(0, ends) + widths).relu()
        fit = (left @ right.T)[starts, ends] / PAIR_WIDTH**0.5
        return self.labels(hidden) + fit[:, None]


def _cut_span_neurons(pruner: Pruner, _: str, units: Tensor) -> None:
    width = pruner.weights["widths"].shape[1]
    pairs = torch.arange(2 * width, len(pruner.weights["fenceposts.bias"]))
    pruner.keep_outputs("fenceposts", torch.cat([units, width + units, pairs]))
    pruner.keep("widths", 1, units)
    pruner.keep("labels.weight", 1, units)


PRUNED = (heads(36), neurons(3200), Kind("labels.weight", 96, 16, _cut_span_neurons))
