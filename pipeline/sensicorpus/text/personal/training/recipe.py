"""Train the tagger: python -m sensicorpus.text.personal.training.recipe LABELLED.jsonl TEXT.txt OUTPUT.safetensors"""

import random
import sys
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from sensicorpus.nn.batch import Inputs
from sensicorpus.nn.training.encoder import Encoder, joined
from sensicorpus.nn.training.fit import fit
from sensicorpus.nn.training.pretrained import Pretrained, minilm
from sensicorpus.nn.training.prune import heads, neurons
from sensicorpus.nn.weights import save_weights
from sensicorpus.support.files import atomic
from sensicorpus.support.workers import batched
from sensicorpus.text.personal.training.examples import UNKNOWN, Example, read_examples
from sensicorpus.text.personal.training.teacher import proper_nouns, teach
from sensicorpus.text.personal.training.variety import Variety

PASSES, BATCH_WORDS, RATE, DROPOUT = 8, 700, 2e-4, 0.05
PRUNED = (heads(32), neurons(2700))
WITHOUT_NAMES, INVENTED = 0.45, 0.13  # the share of such sentences that a pass takes, and how many it adds for each
HIDDEN = 0.04  # the share of words that only their context and their case can tell


class TaggerNetwork(Encoder):
    def __init__(self, start: Pretrained) -> None:
        super().__init__(start)
        self.kinds = nn.Linear(self.width, 2)
        nn.init.constant_(self.kinds.bias, -3.0)  # few words are names

    def forward(self, sentences: Sequence[Inputs]) -> Tensor:
        """The log odds that each word is of a name and of an address. A word is read at its first subword."""
        firsts = joined([sentence["after"][:-1] for sentence in sentences], [len(s["ids"]) for s in sentences])
        return self.kinds(self.encode(sentences).index_select(0, firsts))


def train(examples: list[Example], output: Path, passes: int = PASSES, seed: int = 0) -> None:
    torch.manual_seed(seed)
    chance, variety, start = random.Random(seed), Variety(seed), minilm(None)._replace(dropout=DROPOUT)
    network = TaggerNetwork(start)

    def one_pass() -> list[list[Example]]:
        chosen = [example for example in examples if _has_find(example) or chance.random() < WITHOUT_NAMES]
        chosen += [variety.invented() for _ in range(round(INVENTED * len(chosen)))]
        return list(batched(map(variety.varied, chance.sample(chosen, len(chosen))), BATCH_WORDS, len))

    def inputs(example: Example) -> Inputs:
        found = start.subwords([word.text for word in example])
        for first, end in zip(found["after"], found["after"][1:], strict=False):
            if chance.random() < HIDDEN:
                found["ids"][first:end] = start.mask
        return found

    def loss(batch: list[Example]) -> Tensor:
        pairs = sorted(((inputs(example), example) for example in batch), key=lambda pair: len(pair[0]["ids"]))
        labels = torch.tensor([(word.person, word.address) for word in chain(*(example for _, example in pairs))])
        with torch.autocast("cpu", torch.bfloat16):
            logits = network([sentence for sentence, _ in pairs])
        losses = functional.binary_cross_entropy_with_logits(logits.float(), labels.clamp(min=0), reduction="none")
        return losses[labels != UNKNOWN].sum() / BATCH_WORDS

    for weights in fit(network, [one_pass() for _ in range(passes)], loss, RATE, PRUNED):
        with atomic(output) as draft:  # a run that is cut short leaves a model
            save_weights(draft, weights)


def _has_find(example: Example) -> bool:
    return any(word.person > 0.1 or word.address > 0.1 for word in example)


if __name__ == "__main__":
    labelled, text, output = map(Path, sys.argv[1:])
    train([*read_examples(labelled), *teach(text.read_text("utf-8").split("\n")), *teach(proper_nouns())], output)
