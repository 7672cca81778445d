"""The training loop: learning rates, pruning, and a running average of the weights."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

import torch
from torch import Tensor
from torch.optim.swa_utils import get_ema_multi_avg_fn

from sensicorpus.nn.training.encoder import Encoder
from sensicorpus.nn.training.prune import Kind, Pruner
from sensicorpus.nn.weights import Weights
from sensicorpus.support.progress import bar

Batch = TypeVar("Batch")

HEAD_RATE, DISTANCE_RATE = 1.5e-3, 1e-2
WARM_UP = 0.04
PRUNE_AT = (0.18, 0.21, 0.24, 0.27, 0.30, 0.33, 0.36, 0.39)  # shares of the run
OBSERVED_STEPS = 200


def fit(
    network: Encoder,
    passes: Sequence[Sequence[Batch]],
    loss: Callable[[Batch], Tensor],
    rate: float,
    pruned: Sequence[Kind] = (),
) -> Iterator[Weights]:
    """Train on each pass in turn, and yield the running average, which does better than the last step's weights."""
    steps = sum(map(len, passes))
    optimiser = _optimiser(network, rate)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (WARM_UP * steps + 1), 1 - 0.95 * step / steps)
    )
    average = {name: weight.clone() for name, weight in network.state_dict().items()}
    update_average = get_ema_multi_avg_fn(max(0.0, 1 - 12 / steps))
    pruner = Pruner(network, optimiser, average, pruned)
    cuts = {round(steps * share): len(PRUNE_AT) - cut for cut, share in enumerate(PRUNE_AT)}
    with bar(label="train", unit="steps", total=steps) as progress:
        for batches in passes:
            for batch in batches:
                step = schedule.last_epoch
                loss(batch).backward()
                torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
                if any(0 <= cut - step < OBSERVED_STEPS for cut in cuts):
                    pruner.observe()
                optimiser.step()
                optimiser.zero_grad()
                schedule.step()
                update_average(list(average.values()), list(network.state_dict().values()), 0)
                if step in cuts:
                    pruner.prune(cuts[step])
                progress.update()
            yield {name: weight.numpy() for name, weight in average.items()}


def _optimiser(network: Encoder, pretrained_rate: float) -> torch.optim.Optimizer:
    groups: dict[float, list[Tensor]] = {}
    for name, weight in network.named_parameters():
        pretrained = name.startswith(("layers", "norm", "shapes"))
        rate = DISTANCE_RATE if name.endswith("distance") else pretrained_rate if pretrained else HEAD_RATE
        groups.setdefault(rate, []).append(weight)
    settings = [{"params": weights, "lr": rate} for rate, weights in groups.items()]
    return torch.optim.AdamW(settings, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
