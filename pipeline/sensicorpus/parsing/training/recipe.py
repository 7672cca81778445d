"""From folders of Penn trees to a model folder that the engine runs."""

import random
from collections.abc import Iterator, Sequence
from itertools import chain, cycle, islice
from pathlib import Path

from sensicorpus.nn.chunks import CHUNK_TOKENS
from sensicorpus.nn.subwords import ShapedSubwords
from sensicorpus.nn.training.pretrained import minilm, roberta
from sensicorpus.nn.weights import Weights, save_weights
from sensicorpus.parsing.brackets import Bracketing, bracket_f1
from sensicorpus.parsing.engine import Engine
from sensicorpus.parsing.models import DESCRIPTION, WEIGHTS
from sensicorpus.parsing.training.fit import MAX_WORDS, Lesson, Trainer
from sensicorpus.parsing.training.loss import Target, TreeLoss
from sensicorpus.parsing.training.teacher import Teacher
from sensicorpus.parsing.training.treebank import read_treebank
from sensicorpus.support.errors import SensicorpusError
from sensicorpus.support.files import atomic, write_json
from sensicorpus.support.progress import bar
from sensicorpus.support.workers import Item, batched, map_batches

HELD_OUT_ONE_IN = 40
TEACHER_PASSES, TEXT_PASSES = 3, 3
TAUGHT_DROPOUT = 0.03  # with plenty of text, there is little to overfit
_MODEL_FILES = {WEIGHTS, DESCRIPTION}


def train(
    treebanks: Sequence[Path],
    output: Path,
    *,
    extra: Sequence[Path] = (),
    text: Path | None = None,
    passes: int,
    seed: int = 0,
    embeddings: Path | None = None,
) -> float | None:
    """Write the model, and return its F1 on held-out trees if there were enough to hold some out."""
    if output.exists() and not (output.is_dir() and {path.name for path in output.iterdir()} <= _MODEL_FILES):
        raise SensicorpusError(f"{output} holds something other than a parser. Name a new folder.")
    trees, extra_trees, sentences = _read(treebanks), _read(extra), read_text(text) if text else []
    if not trees:
        raise SensicorpusError(f"No tree has {MAX_WORDS} words or fewer.")
    random.Random(seed).shuffle(trees)
    held_out, trees = trees[: len(trees) // HELD_OUT_ONE_IN], trees[len(trees) // HELD_OUT_ONE_IN :]
    loss, start = TreeLoss(trees + extra_trees), minilm(embeddings)
    plan = plan_passes(trees, extra_trees, max(passes, TEACHER_PASSES), start.subwords, seed)
    taught = _taught(sentences, loss, plan[:TEACHER_PASSES], seed) if sentences else []
    trainer = Trainer(loss, start._replace(dropout=TAUGHT_DROPOUT) if taught else start, seed)
    for weights in trainer.fit(with_text(plan[:passes], taught, seed)):
        write_model(output, weights, loss.labels, loss.tags)  # a run that is cut short leaves a model
    return bracket_f1(held_out, Engine(output, embeddings).parse(tree.words for tree in held_out)) if held_out else None


def plan_passes(
    trees: list[Bracketing], extra: list[Bracketing], passes: int, subwords: ShapedSubwords, seed: int
) -> list[list[Bracketing]]:
    """Each pass has all of `trees` and a fresh share of `extra`, less the half that is fullest of jargon."""
    plainest = sorted(extra, key=lambda tree: len(subwords(tree.words)["ids"]) / len(tree.words))
    fresh = _endless(plainest[: len(extra) - len(extra) // 2], seed)
    return [[*trees, *islice(fresh, min(len(extra), len(trees) * 3 // 10))] for _ in range(passes)]


def with_text(plan: list[list[Bracketing]], taught: list[Target], seed: int) -> list[list[Lesson]]:
    """Spread the teacher's sentences over the passes, so that each is seen `TEXT_PASSES` times."""
    fresh, count = _endless(taught, seed), TEXT_PASSES * len(taught) // len(plan)
    return [[*trees, *islice(fresh, count)] for trees in plan]


def read_text(path: Path) -> list[list[str]]:
    """The distinct sentences of a file that has one a line, with spaces between tokens."""
    lines = dict.fromkeys(path.read_text(encoding="utf-8", errors="replace").splitlines())
    return [words for words in map(str.split, lines) if 0 < len(words) <= MAX_WORDS // 2]


def write_model(folder: Path, weights: Weights, labels: list[str], tags: list[str]) -> None:
    with atomic(folder) as draft:
        draft.mkdir()
        save_weights(draft / WEIGHTS, weights)
        description = {"family": "compact", "precision": "int8", "force_root": True}
        write_json(draft / DESCRIPTION, description | {"labels": labels, "tags": tags})


def _taught(sentences: list[list[str]], loss: TreeLoss, plan: list[list[Bracketing]], seed: int) -> list[Target]:
    start = roberta()
    *_, weights = Trainer(loss, start, seed).fit(plan, pruned=())
    chunks = map_batches(Teacher(start, weights).targets, batched(sentences, CHUNK_TOKENS, len), threads=True)
    return list(bar(chain.from_iterable(chunks), label="teach", unit="sentences", total=len(sentences)))


def _endless(pool: list[Item], seed: int) -> Iterator[Item]:
    return cycle(random.Random(seed).sample(pool, len(pool)))


def _read(folders: Sequence[Path]) -> list[Bracketing]:
    return [tree for folder in folders for tree in read_treebank(folder) if len(tree.words) <= MAX_WORDS]
