"""From folders of Penn trees to a model folder that the engine runs."""

import random
from collections.abc import Sequence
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
    treebanks: Sequence[Path], extra: Sequence[Path], output: Path, passes: int, seed: int, embeddings: Path | None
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
    for _ in trainer.fit(plan_passes(trees, extra_trees, passes, trainer.subwords, seed)):
        weights = {name: weight.numpy() for name, weight in trainer.average.items()}
        write_model(output, weights, trainer.loss.labels, trainer.loss.tags)  # a run that is cut short leaves a model
    parser = Parser(output, embeddings)
    return bracket_f1(held_out, parser.parse(tree.words for tree in held_out)) if held_out else None


def plan_passes(
    trees: Sequence[Bracketing], extra: Sequence[Bracketing], passes: int, subwords: CompactSubwords, seed: int
) -> list[list[Bracketing]]:
    """Each pass has all of `trees` and a fresh share of `extra`, whose most jargon-laden third is left out."""
    plainest = sorted(extra, key=lambda tree: len(subwords(tree.words)["ids"]) / len(tree.words))
    pool = plainest[: len(extra) - len(extra) // 3]
    random.Random(seed).shuffle(pool)
    share = min(len(pool), len(trees) * 2 // 5)
    return [
        [*trees, *(pool[at % len(pool)] for at in range(number * share, (number + 1) * share))]
        for number in range(passes)
    ]


def write_model(folder: Path, weights: Weights, labels: list[str], tags: list[str]) -> None:
    with atomic(folder) as draft:
        draft.mkdir()
        graph = Int8Graph()
        graph.save(draft / GRAPH, compact_graph(graph, weights))
        description = {"family": "compact", "precision": "int8", "force_root": True, "labels": labels, "tags": tags}
        write_json(draft / DESCRIPTION, description)


def _read(folders: Sequence[Path]) -> list[Bracketing]:
    return [tree for folder in folders for tree in read_treebank(folder) if len(tree.words) <= MAX_WORDS]
