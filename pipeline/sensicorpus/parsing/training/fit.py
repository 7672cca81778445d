"""The training loop: batches, noise, learning rates and a running average of the weights."""

import random
from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor
from torch.optim.swa_utils import get_ema_multi_avg_fn

from sensicorpus.nn.bert import Weights
from sensicorpus.parsing.brackets import Bracketing, keep_words
from sensicorpus.parsing.subwords import Inputs
from sensicorpus.parsing.training.loss import Target, TreeLoss
from sensicorpus.parsing.training.network import CompactNetwork
from sensicorpus.parsing.training.pretrained import Pretrained
from sensicorpus.parsing.training.prune import Pruner
from sensicorpus.support.progress import bar
from sensicorpus.support.workers import batched

Lesson = Bracketing | Target  # from a treebank, or from the teacher

MAX_WORDS = 100
BATCH_WORDS = 400
HEAD_RATE, DISTANCE_RATE = 1.5e-3, 1e-2
WARM_UP = 0.04
MASKED = 0.03  # the share of subwords that is hidden
PRUNE_AT = (0.18, 0.21, 0.24, 0.27, 0.30, 0.33, 0.36, 0.39)  # shares of the run
OBSERVED_STEPS = 200


class Trainer:
    def __init__(self, loss: TreeLoss, start: Pretrained, seed: int) -> None:
        torch.manual_seed(seed)
        self.random = random.Random(seed)
        self.subwords, self.mask, self.rate = start.subwords, start.mask, start.rate
        self.loss = loss
        self.network = CompactNetwork(len(self.loss.labels), len(self.loss.tags), start)
        self.average = {name: weight.clone() for name, weight in self.network.state_dict().items()}

    def fit(self, passes: Sequence[Sequence[Lesson]], prune_at: Sequence[float] = PRUNE_AT) -> Iterator[int]:
        """Train on each list in turn, yielding its number."""
        batches = [self._batches(lessons) for lessons in passes]
        steps = sum(map(len, batches))
        optimiser = self._optimiser()
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimiser, lambda step: min((step + 1) / (WARM_UP * steps + 1), 1 - 0.95 * step / steps)
        )
        update_average = get_ema_multi_avg_fn(max(0.0, 1 - 12 / steps))
        pruner = Pruner(self.network, optimiser, self.average)
        cuts = {round(steps * share): len(prune_at) - cut for cut, share in enumerate(prune_at)}
        with bar(label="train", unit="steps", total=steps) as progress:
            for number, batches_of_pass in enumerate(batches, 1):
                for batch in batches_of_pass:
                    step = schedule.last_epoch
                    self._loss(batch).backward()
                    torch.nn.utils.clip_grad_norm_(self.network.parameters(), 1.0, foreach=True)
                    if any(0 <= cut - step < OBSERVED_STEPS for cut in cuts):
                        pruner.observe()
                    optimiser.step()
                    optimiser.zero_grad()
                    schedule.step()
                    update_average(list(self.average.values()), list(self.network.state_dict().values()), 0)
                    if step in cuts:
                        pruner.prune(cuts[step])
                    progress.update()
                yield number

    def weights(self) -> Weights:
        """The running average, which parses better than the last step's weights."""
        return {name: weight.numpy() for name, weight in self.average.items()}

    def _optimiser(self) -> torch.optim.Optimizer:
        groups: dict[float, list[Tensor]] = {}
        for name, weight in self.network.named_parameters():
            pretrained = name.startswith(("layers", "norm", "shapes"))
            rate = DISTANCE_RATE if name.endswith("distance") else self.rate if pretrained else HEAD_RATE
            groups.setdefault(rate, []).append(weight)
        settings = [{"params": weights, "lr": rate} for rate, weights in groups.items()]
        return torch.optim.AdamW(settings, betas=(0.9, 0.98), weight_decay=0.01, fused=True)

    def _batches(self, lessons: Sequence[Lesson]) -> list[list[Lesson]]:
        shuffled = self.random.sample(lessons, len(lessons))
        return list(batched(shuffled, BATCH_WORDS, lambda lesson: len(lesson.words)))

    def _roughened(self, lesson: Lesson) -> Target:
        """Mail is less tidy than treebanks: it may lack capitals or the full stop."""
        if self.random.random() < 0.08:
            lesson = lesson._replace(words=[word.lower() for word in lesson.words])
        if isinstance(lesson, Target):
            return lesson
        if self.random.random() < 0.08 and lesson.tags[-1] == "." and len(lesson.words) > 1:
            lesson = keep_words(lesson, [True] * (len(lesson.words) - 1) + [False])
        return self.loss.target(lesson)

    def _masked(self, inputs: Inputs) -> Inputs:
        hidden = [self.random.random() < MASKED for _ in inputs["ids"][2:]]
        return inputs | {"ids": np.where([False, *hidden, False], self.mask, inputs["ids"])}

    def _loss(self, batch: Sequence[Lesson]) -> Tensor:
        targets = [self._roughened(lesson) for lesson in batch]
        inputs = [self._masked(self.subwords(target.words)) for target in targets]
        return self.loss(targets, *self.network(inputs)) / BATCH_WORDS
