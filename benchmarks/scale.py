"""Every stage on Berkeley and on multiples of it, and then again after ten new documents.

    python benchmarks/scale.py DATA SCRATCH 1 23

In a copy, each longer lower-case word is swapped for another of the corpus that ends alike, so its sentences are new.
Every third copy has no labels, which leaves something to review.
"""

import random
import re
import sys
from collections import defaultdict
from pathlib import Path

from commands import ENVIRONMENT, measure

from sensicorpus.stages import STAGES

_LONG_WORD = re.compile(r"(?<= )[a-z]{6,}(?=[ ,.])")


def write_copy(texts: dict[str, str], folder: Path, copy: int) -> None:
    by_ending = defaultdict(list)
    for word in sorted({word for text in texts.values() for word in _LONG_WORD.findall(text)}):
        by_ending[word[-2:]].append(word)
    chance, swap = random.Random(copy), {}
    for words in by_ending.values():
        swap |= dict(zip(words, chance.sample(words, len(words)) if copy else words, strict=True))
    (folder / str(copy)).mkdir(parents=True)
    for name, text in texts.items():
        (folder / str(copy) / name).write_text(_LONG_WORD.sub(lambda word: swap[word[0]], text))


def build(project: Path, heading: str) -> tuple[float, float]:
    """Seconds on the clock, and of the processors."""
    clock = processors = 0.0
    for stage in ["fingerprint", *STAGES]:
        if stage != "benchmark":
            cost = measure("sensicorpus", stage, "copies", folder=project)
            clock, processors = clock + cost.seconds, processors + cost.processor_seconds
            result = next(line for line in cost.output.splitlines() if line.startswith(stage))
            print(f"{heading:<10}{stage:<12}{cost}  {result[:90]}", flush=True)
    return clock, processors


def main(data: str, scratch: str, *sizes: str) -> None:
    berkeley = Path(data, "enron-berkeley")
    texts = {path.name: path.read_text(errors="replace") for path in sorted((berkeley / "documents").iterdir())}
    header, *rows = (berkeley / "labels.csv").read_text().splitlines()
    for copies in map(int, sizes):
        project = Path(scratch, f"times-{copies}").resolve()
        ENVIRONMENT["SENSICORPUS_CACHE"] = str(project / "cache")
        measure("sensicorpus", "init", project)
        for copy in range(copies):
            write_copy(texts, project / "documents", copy)
        labelled = (f"{copy}/{row}" for copy in range(copies) if copy % 3 != 2 for row in rows)
        (project / "labels.csv").write_text("\n".join([header, *labelled]))
        measure("sensicorpus", "add", "copies", "--documents", "documents", "--labels", "labels.csv", folder=project)
        first = build(project, f"x{copies}")
        write_copy(dict(list(texts.items())[:10]), project / "documents", copies)
        again = build(project, f"x{copies} + 10")
        for unit, before, after in zip(("s", "CPU s"), first, again, strict=True):
            print(
                f"x{copies}: {before:.0f} {unit}, and after ten more {after:.0f}, or {after / before:.0%}", flush=True
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
