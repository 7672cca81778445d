"""The encoder in torch, to be trained. `nn.bert` computes the same from its weights."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from sensicorpus.nn.batch import Inputs
from sensicorpus.nn.bert import HUGGING_FACE
from sensicorpus.nn.subwords import ShapedSubwords
from sensicorpus.nn.training.pretrained import Pretrained

HEADS = 12
MAX_DISTANCE = 16  # longer distances between subwords look alike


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
    """A BERT layer whose attention also sees distance. Neighbouring sentences of one length share its products."""

    def __init__(self, width: int, epsilon: float, dropout: Dropout) -> None:
        super().__init__()
        self.head_width = width // HEADS
        self.qkv, self.output_projection = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.up, self.down = nn.Linear(width, 4 * width), nn.Linear(4 * width, width)
        self.attention_norm, self.feed_forward_norm = nn.LayerNorm(width, epsilon), nn.LayerNorm(width, epsilon)
        self.distance = nn.Parameter(torch.zeros(HEADS, 2 * MAX_DISTANCE + 1))
        self.dropout = dropout

    def forward(self, states: Tensor, lengths: list[int]) -> Tensor:
        places = torch.arange(max(lengths))
        bias = self.distance[:, (places - places[:, None]).clamp(-MAX_DISTANCE, MAX_DISTANCE) + MAX_DISTANCE]
        runs = [(size, len(list(run))) for size, run in groupby(lengths)]
        attended = []
        for (size, count), rows in zip(runs, self.qkv(states).split([size * n for size, n in runs]), strict=True):
            query, key, value = rows.view(count, size, 3, -1, self.head_width).permute(2, 0, 3, 1, 4)
            scores = query @ key.mT * self.head_width**-0.5 + bias[:, :size, :size]
            attended.append((self.dropout(scores.softmax(-1)) @ value).transpose(1, 2).reshape(len(rows), -1))
        states = self.attention_norm(states + self.dropout(self.output_projection(torch.cat(attended))))
        return self.feed_forward_norm(states + self.dropout(self.down(functional.gelu(self.up(states)))))


class Encoder(nn.Module):
    """A model is a subclass, with its heads added."""

    def __init__(self, start: Pretrained) -> None:
        super().__init__()
        self.width = start.embeddings.words.shape[1]
        self.head_width, self.dropout = self.width // HEADS, Dropout(start.dropout)
        self.words, self.positions = map(torch.from_numpy, start.embeddings)  # frozen, and not saved
        self.shapes = nn.Parameter(torch.zeros(ShapedSubwords.SHAPES, self.width))
        self.norm = nn.LayerNorm(self.width, start.epsilon)
        self.layers = nn.ModuleList(Layer(self.width, start.epsilon, self.dropout) for _ in range(start.layers))
        self.load_state_dict(_renamed(start), strict=False)
        if start.frozen_layers:
            self.shapes.requires_grad_(False)
            nn.ModuleList([self.norm, self.layers[: start.frozen_layers]]).requires_grad_(False)

    def encode(self, sentences: Sequence[Inputs]) -> Tensor:
        lengths = [len(sentence["ids"]) for sentence in sentences]
        states = self.words[joined([sentence["ids"] for sentence in sentences])]
        states = states + self.shapes[joined([sentence["shapes"] for sentence in sentences])]
        states = self.dropout(self.norm(states + torch.cat([self.positions[:length] for length in lengths])))
        for layer in self.layers:
            states = layer(states, lengths)
        return states


def joined(arrays: Sequence[np.ndarray], lengths: Sequence[int] = ()) -> Tensor:
    """One tensor of all the arrays. With `lengths`, they are indices into sentences that lie end to end."""
    offsets = np.cumsum([0, *lengths[:-1]]) if lengths else [0] * len(arrays)
    return torch.from_numpy(np.concatenate([array + offset for array, offset in zip(arrays, offsets, strict=True)]))


def _renamed(start: Pretrained) -> dict[str, Tensor]:
    names = {"norm": [HUGGING_FACE.embedding_norm]}
    for number, (_, parts) in enumerate(HUGGING_FACE.layers(start.weights)):
        names |= {f"layers.{number}.{ours}": theirs for ours, theirs in parts.items()}
    return {
        f"{ours}.{kind}": torch.from_numpy(np.concatenate([start.weights[f"{name}.{kind}"] for name in theirs]))
        for ours, theirs in names.items()
        for kind in ("weight", "bias")
    }
