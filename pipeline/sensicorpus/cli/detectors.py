"""Characterise a corpus, and put it to work on new documents."""

import json
import sys
from collections import Counter
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from sensicorpus.cli.common import comma_list, corpus_argument, echo_table, open_corpus
from sensicorpus.cli.serving import open_workbench, server_options
from sensicorpus.support.errors import SensicorpusError, require_detectors
from sensicorpus.support.files import atomic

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
@click.option("--detector", help="A detector's name, or a saved one's file with one type.  [default: Screen]")
@click.option(
    "--recall",
    type=click.FloatRange(0, 1, min_open=True, max_open=True),
    help="The share of the sensitive documents to find.  [default: 0.9]",
)
@click.option(
    "--threshold", type=click.FloatRange(0, 1, min_open=True), help="Flag from here up, in place of --recall."
)
@click.option("--all", "show_all", is_flag=True, help="Show the sentences that are not flagged too.")
@click.option("--json", "as_json", is_flag=True, help="Print every sentence as JSON Lines.")
@click.option(
    "--to",
    "target",
    type=NEW_FILE,
    help="Write the findings to .xlsx or .csv, or every sentence to .jsonl or .parquet.",
)
@click.option(
    "--marked",
    type=click.Path(file_okay=False, path_type=Path),
    help="Write a highlighted copy of each flagged document into this folder, in place of earlier copies.",
)
def scan(
    paths: tuple[Path, ...],
    corpus: str,
    types: list[str],
    detector: str | None,
    recall: float | None,
    threshold: float | None,
    show_all: bool,
    as_json: bool,
    target: Path | None,
    marked: Path | None,
) -> None:
    """Find sensitive documents, and the sentences in them.

    Exit status: 0 if none is found, 1 if some are, and 2 on an error or if anything could not be read or judged.
    """
    require_detectors()
    from sensicorpus.detectors import DEFAULT
    from sensicorpus.detectors.outputs.marked import MarkedCopies
    from sensicorpus.detectors.reading import shown_name
    from sensicorpus.support.progress import note, warn
    from sensicorpus.workflows import scanning

    scanner, detector = scanning.Scanner.open(corpus), detector or DEFAULT
    if not scanner.types():
        raise SensicorpusError(
            f"The release of '{corpus}' has no labels, so there is nothing to look for. "
            "Label or review some of its documents, and build it again."
        )
    if Path(detector).is_file() and len(scanner.store.release.types(types)) > 1:
        raise SensicorpusError("A saved detector knows one type. Say which with --types.")
    if recall and (threshold or detector.casefold() != DEFAULT.casefold()):
        raise SensicorpusError(f"--recall sets the threshold of {DEFAULT}. Leave out --threshold and --detector.")
    if marked and marked.exists() and any(not path.match("*.proposals.*") for path in marked.iterdir()):
        raise SensicorpusError(f"{marked} holds other files. Name a new folder for the marked copies.")
    files = {shown_name(path): path for path in scanning.files_in(paths)}
    counts: Counter[str] = Counter()
    with ExitStack() as stack:
        write = stack.enter_context(scanning.result_file(target, scanner)) if target else None
        choices = scanner.choose(types, detector, recall or scanning.RECALL, threshold)
        for type, choice in choices.items():
            note(f"{type}: {choice.promise.words}")
        copies = marked and MarkedCopies(stack.enter_context(atomic(marked.resolve())), scanner.extracting)
        for examined in scanner.scan(list(files.values()), choices):
            for document in examined:
                counts.update(documents=1, flagged=bool(document.flagged), unread=len(document.problems))
                for problem in document.problems:
                    warn(problem)
                if copies and document.flagged:
                    copies.write(document, files[document.read.file])
                if not (write or as_json) and (show_all or document.flagged):
                    _echo_findings(document, show_all)
            if write:
                write(examined)
            if as_json:
                sys.stdout.write(scanning.json_lines(scanning.sentence_rows(examined)))
    note(
        f"{counts['flagged']:,} of {counts['documents']:,} documents flagged"
        + (f"; {counts['unread']:,} files or pages could not be read or judged" * bool(counts["unread"]))
    )
    for written in filter(None, (target, marked)):
        note(f"Written: {written}")
    sys.exit(2 if counts["unread"] else int(counts["flagged"] > 0))


def _echo_findings(document: Any, show_all: bool) -> None:
    """A star marks what is flagged."""
    findings = document.findings.items()
    scores = " ".join(f"{type} {found.probability:.2f}{'*' * found.flagged}" for type, found in findings)
    echo_table([[f"{document.name} {document.read.document.name}".strip(), scores]])
    flagged = {(type, start) for type, found in findings for start, _, _ in found.passages}
    lines = []
    for at, passage in enumerate(document.read.passages):
        stars = {type: "*" * ((type, passage["start"]) in flagged) for type, _ in findings}
        if show_all or any(stars.values()):
            page, text = f"p. {passage['page']}  " if passage["page"] else "", passage["text"]
            chances = " ".join(f"{type} {found.chances[at]:.2f}{stars[type]}" for type, found in findings)
            lines.append(
                ["", f"{page}{passage['start']}-{passage['end']}", chances, text[:160] + "…" * (len(text) > 160)]
            )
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
    if not types:
        raise SensicorpusError(
            f"'{name}' has no types to rank by. Define them in annotation/{name}/types.yaml, "
            "one 'TYPE: definition' a line."
        )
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
