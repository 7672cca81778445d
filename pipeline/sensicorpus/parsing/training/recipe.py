"""From folders of Penn trees to a model folder that the engine runs."""

import random
from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from pathlib import Path

from sensicorpus.errors import SensicorpusError
from sensicorpus.files import atomic, write_json
from sensicorpus.parsing.brackets import Bracketing, bracket_f1
from sensicorpus.parsing.engine import Parser
from sensicorpus.parsing.graph import Weights
from sensicorpus.parsing.models import DESCRIPTION, GRAPH
from sensicorpus.parsing.quantise import Int8Graph
from sensicorpus.parsing.subwords import CompactSubwords
from sensicorpus.parsing.training.export import compact_graph
from sensicorpus.parsing.training.fit import MAX_WORDS, Trainer
from sensicorpus.parsing.training.treebank import read_treebank

HELD_OUT_ONE_IN = 40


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
    if output.exists() and not (output.is_dir() and {path.name for path in output.iterdir()} <= {GRAPH, DESCRIPTION}):
        raise SensicorpusError(f"{output} holds something other than a parser. Name a new folder.")
    trees, extra_trees = _read(treebanks), _read(extra)
    if not trees:
        raise SensicorpusError(f"No tree has {MAX_WORDS} words or fewer.")
    random.Random(seed).shuffle(trees)
    held_out, trees = trees[: len(trees) // HELD_OUT_ONE_IN], trees[len(trees) // HELD_OUT_ONE_IN :]
    trainer = Trainer(trees + extra_trees, embeddings, seed)
    plan = plan_passes(trees, extra_trees, read_text(text) if text else [], passes, trainer.subwords, seed)
    for _ in trainer.fit(plan):
        weights = {name: weight.numpy() for name, weight in trainer.average.items()}
        write_model(output, weights, trainer.loss.labels, trainer.loss.tags)  # a run that is cut short leaves a model
        trainer.teacher = parser = Parser(output, embeddings)
    return bracket_f1(held_out, parser.parse(tree.words for tree in held_out)) if held_out else None


def plan_passes(
    trees: list[Bracketing],
    extra: list[Bracketing],
    text: list[Bracketing],
    passes: int,
    subwords: CompactSubwords,
    seed: int,
) -> list[list[Bracketing]]:
    """Each pass has all of `trees` and a fresh share of `extra`. The last few have one of `text` as well."""

    def endless(pool: list[Bracketing]) -> Iterator[Bracketing]:
        """Leaves out the third that is fullest of jargon, figures and addresses."""
        plainest = sorted(pool, key=lambda tree: len(subwords(tree.words)["ids"]) / len(tree.words))
        plainest = plainest[: len(pool) - len(pool) // 3]
        return cycle(random.Random(seed).sample(plainest, len(plainest)))

    extra_trees, sentences = endless(extra), endless(text)
    plan = [[*trees, *islice(extra_trees, min(len(extra), len(trees) * 2 // 5))] for _ in range(passes)]
    for late in plan[passes - passes * 2 // 5 :]:
        late += islice(sentences, min(len(text), len(trees) * 4 // 5))
    return plan


def read_text(path: Path) -> list[Bracketing]:
    """The distinct sentences of a file that has one a line, with spaces between tokens."""
    lines = dict.fromkeys(path.read_text(encoding="utf-8", errors="replace").splitlines())
    return [Bracketing(words, [], []) for words in map(str.split, lines) if 0 < len(words) <= MAX_WORDS // 2]


def write_model(folder: Path, weights: Weights, labels: list[str], tags: list[str]) -> None:
    with atomic(folder) as draft:
        draft.mkdir()
        graph = Int8Graph()
        graph.save(draft / GRAPH, compact_graph(graph, weights))
        description = {"family": "compact", "precision": "int8", "force_root": True, "labels": labels, "tags": tags}
        write_json(draft / DESCRIPTION, description)


def _read(folders: Sequence[Path]) -> list[Bracketing]:
    return [tree for folder in folders for tree in read_treebank(folder) if len(tree.words) <= MAX_WORDS]
