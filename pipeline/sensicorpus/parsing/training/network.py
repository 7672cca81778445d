"""The network of `compact` and its teacher: an encoder, a span head and a tag head. `networks` has its twin."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from sensicorpus.nn.bert import bert_parts
from sensicorpus.parsing.chart import span_bounds
from sensicorpus.parsing.subwords import CompactSubwords, Inputs
from sensicorpus.parsing.training.pretrained import Pretrained

HEADS = 12
SPAN_WIDTH, PAIR_WIDTH = 192, 64
MAX_DISTANCE, MAX_WIDTH = 16, 24  # longer distances between subwords, and wider spans, look alike


class Dropout(nn.Module):
    """Cuts its masks from one long random vector: drawing fresh ones takes a tenth of a step on a CPU."""

    def __init__(self, share: float) -> None:
        super().__init__()
        self.masks = (torch.rand(4_000_000) >= share) / (1 - share)

    def forward(self, states: Tensor) -> Tensor:
        if not self.training:
            return states
        offset = int(torch.randint(len(self.masks) - states.numel(), ()))
        return states * self.masks[offset : offset + states.numel()].view_as(states)


class Layer(nn.Module):
    """A BERT layer whose attention also sees distance. Sentences lie end to end, so nothing is padded."""

    def __init__(self, width: int, epsilon: float, dropout: Dropout) -> None:
        super().__init__()
        self.head_width = width // HEADS
        self.qkv, self.mix = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.up, self.down = nn.Linear(width, 4 * width), nn.Linear(4 * width, width)
        self.mix_norm, self.down_norm = nn.LayerNorm(width, epsilon), nn.LayerNorm(width, epsilon)
        self.distance = nn.Parameter(torch.zeros(HEADS, 2 * MAX_DISTANCE + 1))
        self.dropout = dropout

    def forward(self, states: Tensor, lengths: list[int]) -> Tensor:
        places = torch.arange(max(lengths))
        bias = self.distance[:, (places - places[:, None]).clamp(-MAX_DISTANCE, MAX_DISTANCE) + MAX_DISTANCE]
        attended = []
        for sentence in self.qkv(states).split(lengths):
            size = len(sentence)
            query, key, value = sentence.view(size, 3, -1, self.head_width).permute(1, 2, 0, 3)
            scores = torch.baddbmm(bias[:, :size, :size], query, key.mT, alpha=self.head_width**-0.5)
            attended.append((self.dropout(scores.softmax(-1)) @ value).transpose(0, 1).flatten(1))
        states = self.mix_norm(states + self.dropout(self.mix(torch.cat(attended))))
        return self.down_norm(states + self.dropout(self.down(functional.gelu(self.up(states)))))


class CompactNetwork(nn.Module):
    def __init__(self, labels: int, tags: int, start: Pretrained) -> None:
        super().__init__()
        width = start.words.shape[1]
        self.head_width, self.dropout = width // HEADS, Dropout(start.dropout)
        self.words, self.positions = map(torch.from_numpy, (start.words, start.positions))  # frozen, and not saved
        self.shapes = nn.Parameter(torch.zeros(CompactSubwords.SHAPES, width))
        self.norm = nn.LayerNorm(width, start.epsilon)
        self.layers = nn.ModuleList(Layer(width, start.epsilon, self.dropout) for _ in range(start.layers))
        self.fenceposts = nn.Linear(2 * width, 2 * SPAN_WIDTH + 2 * PAIR_WIDTH)
        self.widths = nn.Parameter(torch.zeros(MAX_WIDTH + 1, SPAN_WIDTH))
        self.labels = nn.Linear(SPAN_WIDTH, labels)
        self.tags = nn.Linear(2 * width, tags)
        nn.init.constant_(self.labels.bias, -6.0)  # few spans are constituents
        self.load_state_dict(_renamed(start), strict=False)
        if start.frozen_layers:
            self.shapes.requires_grad_(False)
            nn.ModuleList([self.norm, self.layers[: start.frozen_layers]]).requires_grad_(False)

    def forward(self, sentences: Sequence[Inputs]) -> tuple[Tensor, Tensor]:
        """The label scores of all spans and the tag scores of all words, sentence after sentence."""
        lengths = [len(sentence["ids"]) for sentence in sentences]
        words = [len(sentence["after"]) - 1 for sentence in sentences]
        states = self.words[_joined([sentence["ids"] for sentence in sentences])]
        states = states + self.shapes[_joined([sentence["shapes"] for sentence in sentences])]
        states = self.dropout(self.norm(states + torch.cat([self.positions[:length] for length in lengths])))
        for layer in self.layers:
            states = layer(states, lengths)

        def sides(*pieces: list[np.ndarray]) -> Tensor:
            return self.dropout(torch.cat([states.index_select(0, _joined(at, lengths)) for at in pieces], 1))

        before, after = ([sentence[side] for sentence in sentences] for side in ("before", "after"))
        tags = self.tags(sides([at[:-1] for at in after], [at[1:] for at in before]))
        return self._span_scores(self.fenceposts(sides(before, after)), words), tags

    def _span_scores(self, fenceposts: Tensor, words: list[int]) -> Tensor:
        counts = [count + 1 for count in words]
        bounds = [span_bounds(count) for count in words]
        starts, ends = (_joined(side, counts) for side in zip(*bounds, strict=True))
        opens, closes, left, right = fenceposts.split([self.labels.weight.shape[1]] * 2 + [PAIR_WIDTH] * 2, 1)
        widths = self.widths.index_select(0, (ends - starts).clamp(max=MAX_WIDTH))
        hidden = (opens.index_select(0, starts) + closes.index_select(0, ends) + widths).relu()
        fit = (left @ right.T)[starts, ends] / PAIR_WIDTH**0.5
        return self.labels(hidden) + fit[:, None]


def _joined(arrays: Sequence[np.ndarray], lengths: Sequence[int] = ()) -> Tensor:
    """One tensor of all the arrays. With `lengths`, they are indices into sentences that lie end to end."""
    offsets = np.cumsum([0, *lengths[:-1]]) if lengths else [0] * len(arrays)
    return torch.from_numpy(np.concatenate([array + offset for array, offset in zip(arrays, offsets, strict=True)]))


def _renamed(start: Pretrained) -> dict[str, Tensor]:
    weights = {f"norm.{kind}": start.weights[f"embeddings.LayerNorm.{kind}"] for kind in ("weight", "bias")}
    for layer in range(start.layers):
        for name, (weight, bias) in bert_parts(start.weights, f"encoder.layer.{layer}").items():
            weights |= {f"layers.{layer}.{name}.weight": weight, f"layers.{layer}.{name}.bias": bias}
    return {name: torch.from_numpy(weight) for name, weight in weights.items()}
