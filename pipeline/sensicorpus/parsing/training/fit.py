"""The training loop: batches, noise, learning rates and a running average of the weights."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.optim.swa_utils import get_ema_multi_avg_fn

from sensicorpus.parsing.brackets import Bracketing, keep_words, read_bracketings
from sensicorpus.parsing.engine import Parser
from sensicorpus.parsing.hub import minilm_tokenizer
from sensicorpus.parsing.subwords import CompactSubwords, Inputs
from sensicorpus.parsing.training.loss import TreeLoss
from sensicorpus.parsing.training.network import CompactNetwork
from sensicorpus.parsing.training.prune import Pruner
from sensicorpus.progress import bar

MAX_WORDS = 100
BATCH_WORDS = 400
ENCODER_RATE, HEAD_RATE, DISTANCE_RATE = 2.5e-4, 1.5e-3, 1e-2
WARM_UP = 0.04
# The share of subwords that is masked. From its own trees the network learns only what it takes to undo the masks.
MASKED_IN_TREEBANKS, MASKED_IN_TEXT = 0.05, 0.15
PRUNE_AT = (0.18, 0.21, 0.24, 0.27, 0.30, 0.33, 0.36, 0.39)  # shares of the run
OBSERVED_STEPS = 200


class Trainer:
    def __init__(self, trees: Sequence[Bracketing], embeddings: Path | None, seed: int) -> None:
        torch.manual_seed(seed)
        self.random = random.Random(seed)
        tokenizer = minilm_tokenizer(embeddings)
        self.subwords, self.mask = CompactSubwords(tokenizer), tokenizer.token_to_id("[MASK]")
        self.loss = TreeLoss(trees)
        self.network = CompactNetwork(len(self.loss.labels), len(self.loss.tags), embeddings)
        self.teacher: Parser | None = None  # parses the sentences that come with no spans
        self.average = {name: weight.clone() for name, weight in self.network.state_dict().items()}

    def fit(self, passes: Sequence[Sequence[Bracketing]]) -> Iterator[int]:
        """Train on each list of trees in turn, yielding its number. `average` then holds the weights to use."""
        batches = [self._batches(trees) for trees in passes]
        steps = sum(map(len, batches))
        optimiser = self._optimiser()
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimiser, lambda step: min((step + 1) / (WARM_UP * steps + 1), 1 - 0.95 * step / steps)
        )
        update_average = get_ema_multi_avg_fn(max(0.0, 1 - 12 / steps))
        pruner = Pruner(self.network, optimiser, self.average)
        cuts = {round(steps * share): (cut + 1) / len(PRUNE_AT) for cut, share in enumerate(PRUNE_AT)}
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

    def _optimiser(self) -> torch.optim.Optimizer:
        groups: dict[float, list[Tensor]] = {}
        for name, weight in self.network.named_parameters():
            pretrained = name.startswith(("layers", "norm", "shapes"))
            rate = DISTANCE_RATE if name.endswith("distance") else ENCODER_RATE if pretrained else HEAD_RATE
            groups.setdefault(rate, []).append(weight)
        settings = [{"params": weights, "lr": rate} for rate, weights in groups.items()]
        return torch.optim.AdamW(settings, betas=(0.9, 0.98), weight_decay=0.01, fused=True)

    def _batches(self, trees: Sequence[Bracketing]) -> list[list[Bracketing]]:
        batches: list[list[Bracketing]] = []
        words = BATCH_WORDS
        for tree in self.random.sample(trees, len(trees)):
            if words >= BATCH_WORDS:
                batches.append([])
                words = 0
            batches[-1].append(tree)
            words += len(tree.words)
        return batches

    def _roughened(self, tree: Bracketing) -> Bracketing:
        """Mail is less tidy than treebanks: it may lack capitals or the full stop."""
        if self.random.random() < 0.08:
            tree = tree._replace(words=[word.lower() for word in tree.words])
        if self.random.random() < 0.08 and tree.tags[-1] == "." and len(tree.words) > 1:
            tree = keep_words(tree, [True] * (len(tree.words) - 1) + [False])
        return tree

    def _masked(self, inputs: Inputs, share: float) -> Inputs:
        hidden = [self.random.random() < share for _ in inputs["ids"][2:]]
        return inputs | {"ids": np.where([False, *hidden, False], self.mask, inputs["ids"])}

    def _loss(self, batch: Sequence[Bracketing]) -> Tensor:
        trees = [self._roughened(tree if tree.spans else self._taught(tree.words)) for tree in batch]
        shares = [MASKED_IN_TREEBANKS if tree.spans else MASKED_IN_TEXT for tree in batch]
        inputs = [self._masked(self.subwords(tree.words), share) for tree, share in zip(trees, shares, strict=True)]
        return self.loss(trees, *self.network(inputs)) / BATCH_WORDS

    def _taught(self, words: list[str]) -> Bracketing:
        assert self.teacher, "plain text needs a teacher"
        return next(read_bracketings(self.teacher.parse_one(words).tree))
