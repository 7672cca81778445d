"""Remove the attention heads and feed-forward neurons that parsing needs least, while training goes on."""

import torch
from torch import Tensor

from sensicorpus.parsing.training.network import HEAD_WIDTH, HEADS, LAYERS, WIDTH, CompactNetwork

HEADS_KEPT, NEURONS_KEPT = 0.75, 0.6
NEURON_BLOCK = 32  # matrix kernels waste nothing on multiples of this


class Pruner:
    """A unit matters as much as the loss would change without it, to first order, squared and summed over steps."""

    def __init__(self, network: CompactNetwork, optimiser: torch.optim.Optimizer, average: dict[str, Tensor]) -> None:
        self._weights, self._optimiser, self._average = dict(network.named_parameters()), optimiser, average
        self._heads: dict[int, Tensor] = {}
        self._neurons: dict[int, Tensor] = {}

    @torch.no_grad()
    def observe(self) -> None:
        """Call between the backward pass and the optimiser's step."""
        for layer in range(LAYERS):
            for importance, part, width in ((self._heads, "mix", HEAD_WIDTH), (self._neurons, "down", 1)):
                weight = self._weights[f"layers.{layer}.{part}.weight"]
                assert weight.grad is not None
                change = (weight * weight.grad).sum(0).view(-1, width).sum(1)
                importance[layer] = change**2 + importance.get(layer, 0)

    def prune(self, progress: float) -> None:
        """Shrink to the size that is due at `progress`, which runs from 0 to 1."""
        heads = _best(self._heads, LAYERS * HEADS * HEADS_KEPT**progress, 1)
        neurons = _best(self._neurons, LAYERS * 4 * WIDTH * NEURONS_KEPT**progress, NEURON_BLOCK)
        for layer in range(LAYERS):
            columns = torch.arange(3 * len(self._heads[layer]) * HEAD_WIDTH).view(3, -1, HEAD_WIDTH)[:, heads[layer]]
            for name, axis, kept in (
                ("qkv.weight", 0, columns),
                ("qkv.bias", 0, columns),
                ("mix.weight", 1, columns[0]),
                ("distance", 0, heads[layer]),
                ("up.weight", 0, neurons[layer]),
                ("up.bias", 0, neurons[layer]),
                ("down.weight", 1, neurons[layer]),
            ):
                self._keep(f"layers.{layer}.{name}", axis, kept.flatten())
        self._heads, self._neurons = {}, {}

    def _keep(self, name: str, axis: int, kept: Tensor) -> None:
        weight = self._weights[name]
        moments = self._optimiser.state[weight]
        for tensor in (weight, self._average[name], moments["exp_avg"], moments["exp_avg_sq"]):
            tensor.data = tensor.data.index_select(axis, kept)


def _best(importance: dict[int, Tensor], count: float, block: int) -> dict[int, Tensor]:
    """Each layer's part of the `count` most important units of all layers, in whole blocks and never empty."""
    ranked = torch.cat(list(importance.values())).sort(descending=True).values
    least = ranked[min(round(count), len(ranked)) - 1]
    return {
        layer: units.topk(block * max(1, round(int((units >= least).sum()) / block))).indices.sort().values
        for layer, units in importance.items()
    }
