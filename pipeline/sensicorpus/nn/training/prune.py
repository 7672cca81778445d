"""Remove the attention heads and neurons that a task needs least, while training goes on."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from sensicorpus.nn.training.encoder import Encoder


class Kind(NamedTuple):
    """A kind of unit."""

    reader: str  # the weight that takes these units as its inputs
    kept: int  # in all layers together
    block: int  # matrix kernels waste nothing on multiples of this
    cut: Callable[["Pruner", str, Tensor], None]  # keeps only the given units of a layer


def heads(kept: int) -> Kind:
    def cut(pruner: Pruner, layer: str, units: Tensor) -> None:
        columns = torch.arange(len(pruner.weights[f"{layer}qkv.bias"])).view(3, -1, pruner.head_width)[:, units]
        pruner.keep_outputs(f"{layer}qkv", columns.flatten())
        pruner.keep(f"{layer}output_projection.weight", 1, columns[0].flatten())
        pruner.keep(f"{layer}distance", 0, units)

    return Kind("output_projection.weight", kept, 1, cut)


def neurons(kept: int) -> Kind:
    def cut(pruner: Pruner, layer: str, units: Tensor) -> None:
        pruner.keep_outputs(f"{layer}up", units)
        pruner.keep(f"{layer}down.weight", 1, units)

    return Kind("down.weight", kept, 32, cut)


class Pruner:
    """A unit matters as much as the loss would change without it, to first order, squared and summed over steps."""

    def __init__(
        self, network: Encoder, optimiser: torch.optim.Optimizer, average: dict[str, Tensor], kinds: Sequence[Kind]
    ) -> None:
        self.weights, self.head_width = dict(network.named_parameters()), network.head_width
        self._optimiser, self._average = optimiser, average
        self._importance: dict[Kind, dict[str, Tensor]] = {kind: {} for kind in kinds}

    @torch.no_grad()
    def observe(self) -> None:
        """Call between the backward pass and the optimiser's step."""
        for kind, importance in self._importance.items():
            width = self.head_width if kind.reader == "output_projection.weight" else 1
            for name, weight in self.weights.items():
                if name.endswith(kind.reader) and weight.grad is not None:
                    change = (weight * weight.grad).sum(0).view(-1, width).sum(1)
                    layer = name.removesuffix(kind.reader)
                    importance[layer] = change**2 + importance.get(layer, 0)

    def prune(self, cuts_left: int) -> None:
        """Make one of the cuts that are left, each of which removes the same share."""
        for kind in list(self._importance):
            for layer, units in self._best(kind, cuts_left).items():
                kind.cut(self, layer, units)

    def _best(self, kind: Kind, cuts_left: int) -> dict[str, Tensor]:
        """Each layer's part of the most important units of all layers, in whole blocks and never empty."""
        importance, self._importance[kind] = self._importance[kind], {}
        ranked = torch.cat(list(importance.values())).sort(descending=True).values
        count = round(len(ranked) * min(1, kind.kept / len(ranked)) ** (1 / cuts_left))
        blocks = {
            layer: round(int((units >= ranked[count - 1]).sum()) / kind.block) for layer, units in importance.items()
        }
        return {
            layer: units.topk(kind.block * max(1, blocks[layer])).indices.sort().values
            for layer, units in importance.items()
        }

    def keep_outputs(self, linear: str, kept: Tensor) -> None:
        self.keep(f"{linear}.weight", 0, kept)
        self.keep(f"{linear}.bias", 0, kept)

    def keep(self, name: str, axis: int, kept: Tensor) -> None:
        weight = self.weights[name]
        moments = self._optimiser.state[weight]
        for tensor in (weight, self._average[name], moments["exp_avg"], moments["exp_avg_sq"]):
            tensor.data = tensor.data.index_select(axis, kept)
