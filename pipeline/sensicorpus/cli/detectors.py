"""Characterise a corpus, and put it to work on new documents."""

import json
import sys
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from sensicorpus.cli.common import comma_list, corpus_argument, echo_table, open_corpus
from sensicorpus.cli.serving import open_workbench, server_options
from sensicorpus.support.errors import SensicorpusError, require_detectors

NEW_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command()
@corpus_argument
@comma_list("--types", help="Only these types.")
@comma_list("--models", help="Only these detectors.")
@comma_list("--parts", help="Only these of sentences, documents and ranking.")
@click.option("--folds", type=click.IntRange(3), help="Cross-validate by document group, in place of the splits.")
@click.option("--samples", type=click.IntRange(1), help="Balanced samples of the documents to average over.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON, not tables.")
@click.option("--if-enabled", is_flag=True, help="Run only if params switch the stage on, as `dvc repro` does.")
def benchmark(name: str, as_json: bool, if_enabled: bool, **chosen: Any) -> None:
    """Score every detector from the papers, and ours.

    Options override the benchmark section of params.yaml.
    """
    corpus = open_corpus(name)
    from sensicorpus.core.params import override
    from sensicorpus.detectors.evaluation.printing import tables
    from sensicorpus.stages.benchmark import RESULTS
    from sensicorpus.stages.runner import run_stage

    changes = {key: value for key, value in chosen.items() if value} | ({} if if_enabled else {"enabled": True})
    corpus = replace(
        corpus, params=corpus.params.model_copy(update={"benchmark": override(corpus.params.benchmark, changes)})
    )
    outcome = run_stage("benchmark", corpus)
    results = json.loads((corpus.processed / RESULTS).read_bytes())
    if as_json:
        click.echo(json.dumps(results, indent=2))
        return
    for table in tables(results, corpus.source.benchmarked_in) if corpus.params.benchmark.enabled else ():
        click.echo(table.title)
        echo_table(table.rows)
        click.echo("".join(f"{note}\n" for note in table.notes))
    click.echo(f"benchmark@{name}: {outcome}")


@click.command()
@click.argument(
    "paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(exists=True, readable=False, path_type=Path)
)
@click.option("--corpus", required=True, help="The corpus whose types to look for: a name, a release folder or a doi:.")
@comma_list("--types", help="Only these types.")
@click.option("--detector", help="A detector's name, or a saved one's file with one type.  [default: MiniLM]")
@click.option(
    "--threshold", type=click.FloatRange(0, 1, min_open=True), help="Flag from here up.  [default: set on dev]"
)
@click.option("--all", "show_all", is_flag=True, help="Show the sentences that are not flagged too.")
@click.option("--json", "as_json", is_flag=True, help="Print every sentence as JSON Lines.")
@click.option("--to", "target", type=NEW_FILE, help="Write every sentence to a .jsonl or .parquet file.")
def scan(
    paths: tuple[Path, ...],
    corpus: str,
    types: list[str],
    detector: str | None,
    threshold: float | None,
    show_all: bool,
    as_json: bool,
    target: Path | None,
) -> None:
    """Find sensitive sentences in files and folders.

    Exit status: 0 if none is found, 1 if some are, and 2 on an error or if anything could not be read.
    """
    require_detectors()
    from sensicorpus.detectors import DEFAULT
    from sensicorpus.support.progress import note, warn
    from sensicorpus.workflows import scanning

    scanner = scanning.Scanner.open(corpus)
    types, detector = scanner.store.release.types(types), detector or DEFAULT
    if Path(detector).is_file() and len(types) > 1:
        raise SensicorpusError("A saved detector knows one type. Say which with --types.")
    with ExitStack() as stack:
        write = stack.enter_context(scanning.result_file(target)) if target else None
        chosen = {type: scanner.store.open(type, detector) for type in types}
        passages, flagged, unread = 0, 0, 0
        for rows, problems in scanner.scan(list(paths), chosen, threshold):
            passages, unread = passages + len(rows) // len(types), unread + len(problems)
            flagged += len(rows[rows["flagged"]].drop_duplicates(["file", "start", "end"]))
            for problem in problems:
                warn(problem)
            if write:
                write(rows)
            if as_json:
                sys.stdout.write(scanning.json_lines(rows))
            elif not write:
                _echo_findings(rows if show_all else rows[rows["flagged"]])
    note(
        f"{flagged:,} of {passages:,} sentences flagged"
        + (f"; {unread:,} files or pages could not be read" * bool(unread))
    )
    sys.exit(2 if unread else int(flagged > 0))


def _echo_findings(rows: Any) -> None:
    for file, found in rows.groupby("file", sort=False):
        echo_table([[file]])
        lines = []
        for (start, end), scores in found.groupby(["start", "end"], sort=False):
            first = scores.iloc[0]
            page = f"p. {first['page']:.0f}  " if first["page"] and first["page"] > 0 else ""
            chances = " ".join(f"{row.type} {row.probability:.2f}{'*' * row.flagged}" for row in scores.itertuples())
            lines.append(["", f"{page}{start}-{end}", chances, first["text"][:160] + "…" * (len(first["text"]) > 160)])
        echo_table(lines)


@click.command()
@corpus_argument
@click.option("--list", "only_list", is_flag=True, help="Print the ranking; serve no page.")
@click.option(
    "--predictions", type=NEW_FILE, help="Write the unreviewed sentences, model-labelled, to this Parquet file."
)
@click.option(
    "--order",
    type=click.Choice(["likeliest", "doubtful"]),
    default="doubtful",
    help="Which documents come first: those most likely to be sensitive, or those whose review should gain most.",
)
@click.option(
    "--recall",
    type=click.FloatRange(0, 1, min_open=True, max_open=True),
    default=0.9,
    help="The recall at which the review may stop.",
)
@server_options
def review(name: str, only_list: bool, predictions: Path | None, order: str, recall: float, **server: Any) -> None:
    """Review unlabelled documents, the most useful first."""
    corpus = open_corpus(name)
    if not (only_list or predictions):
        open_workbench(corpus, "review", "reviewer", **server, order=order, recall=recall)
        return
    require_detectors()
    from sensicorpus.workflows import model_labelled, reviewing, workbench

    if predictions:
        counts = model_labelled.export_predictions(corpus, predictions)
        click.echo(f"Wrote {counts.total():,} model-labelled rows to {predictions}. They are for training only.")
        return
    build = workbench.Build(corpus)
    types, reviewed = build.definitions(), build.reviewed()
    ranking = reviewing.Ranker(corpus).rank(types, build.built_labels | reviewed, list(reviewed), recall)
    if not (queue := ranking.queue(order)):
        raise SensicorpusError(
            f"Every document of '{name}' has its labels. Put new ones in its documents folder. {corpus.how_to_build}"
        )
    scores = ((doc_id, ranking.probabilities(doc_id)) for doc_id in queue)
    cells = ([doc_id, *(f"{own[type]:.2f}" if type in own else "" for type in types)] for doc_id, own in scores)
    echo_table([["rank", "document", *types], *([rank, *row] for rank, row in enumerate(cells, 1))])
    for type, estimate in ranking.estimates().items():
        click.echo(f"{type}: {estimate}", err=True)
