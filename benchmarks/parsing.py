"""Speed, memory and accuracy of the parsers beside tuned benepar, on the same distinct sentences and with no cache.

python benchmarks/parsing.py DATA CHECKPOINT

CHECKPOINT is a benepar folder, such as the one that parsing_standin.py trains. Without it, only accuracy is measured.
"""

import gc
import multiprocessing
import os
import random
import re
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import mean
from typing import Any, NamedTuple

import click

from sensicorpus.core.trees import unescape
from sensicorpus.parsing.brackets import bracket_f1, read_bracketings
from sensicorpus.parsing.training.treebank import read_treebank

Sentences = list[list[str]]
BASELINE = "tuned benepar"
LEAST_SECONDS = 3  # a shared machine can halve a core's speed for a moment
LEAF = re.compile(r"\(\d ([^()]+)\)")
WRAPPED = re.compile(r"^ \(\d+ [^\s(]+ (.*) \([^()]+\)\)$")  # Monsanto's form: (OFFSET BATES TREE (CLASS FILE))


def labelled_sentences(files: Iterable[Path]) -> Sentences:
    lines = [line for path in files for line in path.read_text().splitlines()]
    return [list(map(unescape, LEAF.findall(WRAPPED.sub(r"\1", line)))) for line in lines]


def treebank_sentences(folder: Path) -> Sentences:
    return [tree.words for tree in read_treebank(folder)]


def sample(sentences: Sentences, shortest: int, longest: int, count: int) -> Sentences:
    fitting = sorted(list(tokens) for tokens in set(map(tuple, sentences)) if shortest <= len(tokens) <= longest)
    return random.Random(1).sample(fitting, min(count, len(fitting)))


class Timing(NamedTuple):
    rate: float  # sentences a second
    other_load: float  # cores that other processes kept busy, which slows torch's threads most
    trees: list[str]


def machine_seconds() -> float:
    user, nice, system = Path("/proc/stat").read_text().split()[1:4]
    return (int(user) + int(nice) + int(system)) / os.sysconf("SC_CLK_TCK")


def loaded(model: str, checkpoint: Path) -> Any:
    parser: Any
    if model == BASELINE:
        from sensicorpus.parsing.checkpoints.reference import Reference

        parser = Reference(checkpoint)
    else:
        from sensicorpus.parsing import Parser

        parser = Parser.load(model)
    parser.parse([["Warm", "up", "first", "."] * length for length in (1, 5, 10, 20)])
    return parser


def timed(model: str, checkpoint: Path, sentences: Sentences) -> Timing:
    """A set that is soon done is parsed again, each time by a new parser, which remembers no word."""
    parsed, seconds, others = 0, 0.0, 0.0
    while seconds < LEAST_SECONDS:
        parser = loaded(model, checkpoint)
        started, others_before = time.perf_counter(), machine_seconds() - time.process_time()
        trees = parser.parse(sentences)
        seconds += time.perf_counter() - started
        others += machine_seconds() - time.process_time() - others_before
        parsed += len(sentences)
        del parser
        gc.collect()
    return Timing(parsed / seconds, others / seconds, trees)


def measure(model: str, checkpoint: Path, sets: dict[str, Sentences]) -> tuple[dict[str, Timing], int]:
    """A timing for each set, and the process's peak memory in MB."""
    results = {name: timed(model, checkpoint, sentences) for name, sentences in sets.items()}
    peak = next(line for line in Path("/proc/self/status").read_text().splitlines() if line.startswith("VmHWM"))
    return results, int(peak.split()[1]) // 1024


def convert(checkpoint: Path) -> str:
    from sensicorpus.parsing import Parser

    description = Parser.load(checkpoint).description
    return f"{description['precision']} (int8 up to {description['int8_up_to']} tokens)"


def in_own_process(work: Callable[..., Any], *arguments: Any) -> Any:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def report_speed(data: Path, checkpoint: Path, count: int) -> None:
    ppay = labelled_sentences((data / "ppay-released" / "201").iterdir())
    monsanto = labelled_sentences([data / "monsanto" / "sample_250_4_labels.txt"])
    sets = {
        "ppay": sample(ppay, 5, 200, count),
        "short, Monsanto": sample(monsanto, 5, 12, count),
        "short, MCTB": sample(treebank_sentences(data / "treebanks" / "mctb-dev"), 5, 12, count),
        "long, Monsanto": sample(monsanto, 60, 200, count // 10),
        "long, CRAFT": sample(treebank_sentences(data / "treebanks" / "craft"), 60, 200, count // 10),
    }
    for name, sentences in sets.items():
        click.echo(f"{name}: {len(sentences)} sentences, mean {mean(map(len, sentences)):.1f} tokens")
    converted = f"converted, {in_own_process(convert, checkpoint)}"
    for title, model in ((BASELINE, BASELINE), (converted, str(checkpoint)), ("compact", "compact")):
        results, peak = in_own_process(measure, model, checkpoint, sets)
        if model == BASELINE:
            baseline = results
        click.echo(f"{title}: peak {peak:,} MB")
        for name, (rate, other_load, trees) in results.items():
            line = f"  {name:<16}{rate:7.1f} sentences/s {rate / baseline[name].rate:6.1f} times"
            if title == converted:
                line += f"  agreement {bracket_f1(read_bracketings(' '.join(baseline[name].trees)), trees):.2f}"
            click.echo(line + (f"  DISTURBED: other load {other_load:.1f}" if other_load > 0.1 else ""))
    whole = sample(ppay, 5, 200, 10**9)
    results, peak = in_own_process(measure, "compact", checkpoint, {"ppay": whole})
    click.echo(f"compact on all {len(whole):,} of ppay: {results['ppay'].rate:.1f} sentences/s, peak {peak:,} MB")


def report_accuracy(data: Path) -> None:
    from sensicorpus.parsing import Parser

    parser, scores = Parser.load("compact"), {}
    for path in sorted((data / "treebanks" / "mctb-dev").iterdir()):
        gold = list(read_bracketings(path.read_text()))
        scores[path.stem] = bracket_f1(gold, parser.parse(tree.words for tree in gold))
    domains = ", ".join(f"{domain} {score:.1f}" for domain, score in scores.items())
    click.echo(f"compact on MCTB: F1 {mean(scores.values()):.2f} ({domains})")


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.argument("checkpoint", required=False, type=click.Path(exists=True, path_type=Path))
@click.option("--sentences", default=800, show_default=True, help="How many of ppay's to parse.")
def main(data: Path, checkpoint: Path | None, sentences: int) -> None:
    if checkpoint:
        report_speed(data, checkpoint, sentences)
    report_accuracy(data)


if __name__ == "__main__":
    main()
