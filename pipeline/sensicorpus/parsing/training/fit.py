"""What the parser trains on: batches of trees, with noise."""

import random
from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor

from sensicorpus.nn.batch import Inputs
from sensicorpus.nn.training.fit import fit
from sensicorpus.nn.training.pretrained import Pretrained
from sensicorpus.nn.training.prune import Kind
from sensicorpus.nn.weights import Weights
from sensicorpus.parsing.brackets import Bracketing, keep_words
from sensicorpus.parsing.training.loss import Target, TreeLoss
from sensicorpus.parsing.training.network import PRUNED, CompactNetwork
from sensicorpus.support.workers import batched

Lesson = Bracketing | Target  # from a treebank, or from the teacher

MAX_WORDS = 100
BATCH_WORDS = 400
MASKED = 0.03  # the share of subwords that is hidden


class Trainer:
    def __init__(self, loss: TreeLoss, start: Pretrained, seed: int) -> None:
        torch.manual_seed(seed)
        self.random = random.Random(seed)
        self.subwords, self.mask, self.rate = start.subwords, start.mask, start.rate
        self.loss = loss
        self.network = CompactNetwork(len(self.loss.labels), len(self.loss.tags), start)

    def fit(self, passes: Sequence[Sequence[Lesson]], pruned: Sequence[Kind] = PRUNED) -> Iterator[Weights]:
        """Train on each list in turn, yielding the weights so far."""
        return fit(self.network, [self._batches(lessons) for lessons in passes], self._loss, self.rate, pruned)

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
