"""Remove the attention heads and neurons that parsing needs least, while training goes on."""

from typing import NamedTuple

import torch
from torch import Tensor

from sensicorpus.parsing.training.network import CompactNetwork


class Kind(NamedTuple):
    reader: str  # the weight that takes these units as its inputs
    kept: int  # in all layers together
    block: int  # matrix kernels waste nothing on multiples of this


HEADS, NEURONS, SPAN_NEURONS = Kind("mix.weight", 36, 1), Kind("down.weight", 3200, 32), Kind("labels.weight", 96, 16)


class Pruner:
    """A unit matters as much as the loss would change without it, to first order, squared and summed over steps."""

    def __init__(self, network: CompactNetwork, optimiser: torch.optim.Optimizer, average: dict[str, Tensor]) -> None:
        self._weights, self._optimiser, self._average = dict(network.named_parameters()), optimiser, average
        self._head_width = network.head_width
        self._importance: dict[Kind, dict[str, Tensor]] = {HEADS: {}, NEURONS: {}, SPAN_NEURONS: {}}

    @torch.no_grad()
    def observe(self) -> None:
        """Call between the backward pass and the optimiser's step."""
        for kind, importance in self._importance.items():
            for name, weight in self._weights.items():
                if name.endswith(kind.reader) and weight.grad is not None:
                    change = (weight * weight.grad).sum(0).view(-1, self._head_width if kind == HEADS else 1).sum(1)
                    layer = name.removesuffix(kind.reader)
                    importance[layer] = change**2 + importance.get(layer, 0)

    def prune(self, cuts_left: int) -> None:
        """Make one of the cuts that are left, each of which removes the same share."""
        for layer, heads in self._best(HEADS, cuts_left).items():
            columns = torch.arange(len(self._weights[f"{layer}qkv.bias"])).view(3, -1, self._head_width)[:, heads]
            self._keep_outputs(f"{layer}qkv", columns.flatten())
            self._keep(f"{layer}mix.weight", 1, columns[0].flatten())
            self._keep(f"{layer}distance", 0, heads)
        for layer, neurons in self._best(NEURONS, cuts_left).items():
            self._keep_outputs(f"{layer}up", neurons)
            self._keep(f"{layer}down.weight", 1, neurons)
        (neurons,) = self._best(SPAN_NEURONS, cuts_left).values()
        width = self._weights["widths"].shape[1]
        pairs = torch.arange(2 * width, len(self._weights["fenceposts.bias"]))
        self._keep_outputs("fenceposts", torch.cat([neurons, width + neurons, pairs]))
        self._keep("widths", 1, neurons)
        self._keep("labels.weight", 1, neurons)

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

    def _keep_outputs(self, linear: str, kept: Tensor) -> None:
        self._keep(f"{linear}.weight", 0, kept)
        self._keep(f"{linear}.bias", 0, kept)

    def _keep(self, name: str, axis: int, kept: Tensor) -> None:
        weight = self._weights[name]
        moments = self._optimiser.state[weight]
        for tensor in (weight, self._average[name], moments["exp_avg"], moments["exp_avg_sq"]):
            tensor.data = tensor.data.index_select(axis, kept)
