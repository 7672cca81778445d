"""Every stage but parsing, on Berkeley and on multiples of it, each beside its time on Berkeley.

    python benchmarks/scale.py DATA SCRATCH 1 10 23

A copy has the letters of its longer lower-case words swapped, so that its sentences are new. Parsing has a benchmark of
its own; here each sentence borrows the real tree of a Berkeley sentence that is as long.
"""

import random
import re
import string
import sys
from pathlib import Path
from unittest.mock import patch

from commands import measure

from sensicorpus.core.trees import replace_leaves
from sensicorpus.parsing.models import Parsed
from sensicorpus.parsing.parser import Parser
from sensicorpus.stages import STAGES
from sensicorpus.stages.corpus import Corpus
from sensicorpus.stages.runner import run_stage

_LONG_WORD = re.compile(r"(?<= )[a-z]{6,}(?=[ ,.])")


def make_project(berkeley: Path, project: Path, copies: int) -> None:
    measure("sensicorpus", "init", project)
    header, *rows = (berkeley / "labels.csv").read_text().splitlines()
    for copy in range(copies):
        swap = str.maketrans(string.ascii_lowercase, "".join(random.Random(copy).sample(string.ascii_lowercase, 26)))
        (project / f"documents/{copy}").mkdir(parents=True)
        for path in (berkeley / "documents").iterdir():
            text = path.read_text(errors="replace")
            text = _LONG_WORD.sub(lambda word, swap=swap: word[0].translate(swap), text) if copy else text
            (project / f"documents/{copy}" / path.name).write_text(text)
    (project / "labels.csv").write_text(
        "\n".join([header, *(f"{copy}/{row}" for copy in range(copies) for row in rows)])
    )
    measure("sensicorpus", "add", "copies", "--documents", "documents", "--labels", "labels.csv", folder=project)


def borrowed_trees(batches, *_, **__):
    parser, by_length = Parser.load("compact"), {}
    for batch in batches:
        for tokens in batch:
            by_length[len(tokens)] = by_length.get(len(tokens)) or parser.parse_one(tokens).tree
        yield [Parsed(replace_leaves(by_length[len(tokens)], dict(enumerate(tokens)))) for tokens in batch]


def main(data: str, scratch: str, *sizes: str) -> None:
    first: dict[str, float] = {}
    for copies in map(int, sizes):
        project = Path(scratch, f"times-{copies}")
        if not project.exists():
            make_project(Path(data, "enron-berkeley"), project, copies)
        total = 0.0
        for stage in ["fingerprint", *STAGES]:
            if stage == "parse":
                with patch("sensicorpus.stages.parse.parse_stream", borrowed_trees):
                    run_stage(stage, Corpus.open("copies", project))
            elif stage != "benchmark":
                cost = measure("sensicorpus", stage, "copies", folder=project)
                total += cost.seconds
                ratio = cost.seconds / first.setdefault(stage, cost.seconds)
                print(
                    f"x{copies:<3} {stage:<12}{cost}  ratio {ratio:5.1f}  {cost.output.splitlines()[-1][:70]}",
                    flush=True,
                )
        print(
            f"x{copies:<3} {'all':<12}{total:7.2f} s, ratio {total / first.setdefault('all', total):.1f}\n", flush=True
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
