"""Fit the network with PyTorch, and round its weights for `network.forward`."""

import random
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from sensicorpus.text.prose.features import ROWS, SURROUNDINGS, Features
from sensicorpus.text.prose.kinds import KINDS
from sensicorpus.text.prose.network import SHARED, STEP, TABLE_STEP
from sensicorpus.text.training.examples import UNKNOWN

_WIDTH, _UNITS = 16, 64
_BATCH = 768  # texts
_RATE, _TABLE_RATE = 4e-3, 0.012
_LARGEST = 127 * TABLE_STEP
# Leaving out words, facts and neighbours makes the model lean on all three.
_WORD_DROPOUT, _FACT_DROPOUT, _NEIGHBOUR_DROPOUT = 0.4, 0.25, 0.1
_WORDLESS = 0.15  # the share of texts that are seen by their form alone


class Group(NamedTuple):
    """A document's lines, or some sentences."""

    features: Features
    kinds: np.ndarray
    weight: float


class _Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.table = nn.Parameter(torch.zeros(ROWS, _WIDTH))
        self.own = nn.Linear(3 * _WIDTH, _UNITS)
        self.mixed = nn.Linear(_UNITS + SURROUNDINGS * SHARED, _UNITS)
        self.kinds = nn.Linear(_UNITS, len(KINDS))

    def forward(self, features: Features) -> torch.Tensor:
        words, forms, counts, facts, surroundings = (torch.from_numpy(part.astype(np.int64)) for part in features)
        starts, scale = counts.cumsum(0) - counts, counts.rsqrt()[:, None]
        summed = [
            self._summed(words, starts, _WORD_DROPOUT) * scale * (torch.rand_like(scale) > _WORDLESS),
            self._summed(forms, starts, _FACT_DROPOUT) * scale,
            self._summed(facts, torch.arange(len(facts)), _FACT_DROPOUT),
        ]
        own = self.own(torch.hstack(summed)).relu()
        running = functional.pad(own[:, :SHARED].cumsum(0), (0, 0, 1, 0))
        first, end = surroundings.unbind(2)
        around = (running[end] - running[first]) / (end - first).clamp(1)[..., None]
        around = around * (torch.rand(len(own), 1, 1) > _NEIGHBOUR_DROPOUT)
        scores: torch.Tensor = self.kinds(self.mixed(torch.hstack([own, around.flatten(1)])).relu())
        return scores

    def _summed(self, rows: torch.Tensor, starts: torch.Tensor, dropout: float) -> torch.Tensor:
        kept = functional.dropout(torch.ones(rows.numel()), dropout)
        offsets = starts * rows.shape[1]
        return functional.embedding_bag(rows.flatten(), self.table, offsets, mode="sum", per_sample_weights=kept)


def fit(groups: list[Group], epochs: int, chance: random.Random) -> dict[str, np.ndarray]:
    torch.manual_seed(chance.getrandbits(32))
    network = _Network()
    layers = {name: values for name, values in network.named_parameters() if name != "table"}
    # A large epsilon keeps the rows of rare words small.
    table: dict[str, Any] = {"params": [network.table], "eps": 3e-5, "weight_decay": 0.1}
    optimiser = torch.optim.AdamW([table, {"params": list(layers.values())}], fused=True)
    batches = [batch for _ in range(epochs) for batch in _batches(groups, chance)]
    for step, batch in enumerate(batches):
        for settings, rate in zip(optimiser.param_groups, (_TABLE_RATE, _RATE), strict=True):
            settings["lr"] = rate * (1 - step / len(batches))
        kinds = torch.from_numpy(np.concatenate([group.kinds for group in batch]))
        weights = torch.cat([torch.full([len(group.kinds)], group.weight) for group in batch])
        losses = functional.cross_entropy(network(_joined(batch)), kinds, ignore_index=UNKNOWN, reduction="none")
        optimiser.zero_grad()
        torch.autograd.backward((losses * weights).sum() / _BATCH)
        optimiser.step()
    rounded = {name: (values.detach() / STEP).round().short().numpy() for name, values in layers.items()}
    return rounded | {"table": (network.table.detach().clamp(-_LARGEST, _LARGEST) / TABLE_STEP).round().char().numpy()}


def _batches(groups: list[Group], chance: random.Random) -> list[list[Group]]:
    batches: list[list[Group]] = []
    size = _BATCH
    for group in chance.sample(groups, len(groups)):
        if size >= _BATCH:
            batches.append([])
            size = 0
        batches[-1].append(group)
        size += len(group.kinds)
    return batches


def _joined(batch: list[Group]) -> Features:
    offsets = np.cumsum([0, *(len(group.kinds) for group in batch)])
    moved = [
        group.features._replace(surroundings=group.features.surroundings + offset)
        for group, offset in zip(batch, offsets, strict=False)
    ]
    return Features(*map(np.concatenate, zip(*moved, strict=True)))
