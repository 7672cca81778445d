"""Collect votes, settle disagreements, and measure agreement."""

import json
from pathlib import Path
from typing import Any

import click

from sensicorpus.cli.common import EXISTING, comma_list, corpus_argument, echo_table, open_corpus, require_build
from sensicorpus.cli.serving import open_workbench, server_options
from sensicorpus.support.errors import SensicorpusError

sheet_option = click.option(
    "--to", "sheet", type=click.Path(dir_okay=False, path_type=Path), help="Write an xlsx or CSV; serve no page."
)


@click.command()
@corpus_argument
@click.option("--per-type", type=click.IntRange(1), help="Draw until each type has this many.  [first time: 250]")
@click.option(
    "--run", "run_length", type=click.IntRange(1), default=1, help="Draw runs of so many consecutive sentences."
)
@sheet_option
@click.option(
    "--clean",
    type=click.FloatRange(0, 1),
    default=0,
    metavar="SHARE",
    help="Draw this share from documents that are not of the type, to measure false alarms.",
)
@click.option("--ranked", is_flag=True, help="Draw the train sentences whose votes should gain most.")
@server_options
def annotate(
    name: str, per_type: int | None, run_length: int, ranked: bool, clean: float, sheet: Path | None, **server: Any
) -> None:
    """Draw sentences, and open the page for voting on them."""
    corpus = open_corpus(name)
    from sensicorpus.annotation import sheets
    from sensicorpus.annotation.folder import AnnotationFolder
    from sensicorpus.stages.shared.ballots import Ballots
    from sensicorpus.workflows import annotating

    _require_new(sheet)
    if ranked and (run_length > 1 or not per_type):
        raise SensicorpusError("--ranked draws single sentences, and needs --per-type to say how many tasks to reach.")
    if per_type or clean or not AnnotationFolder(corpus.annotation).tasks.exists():
        drawn = annotating.draw_tasks(corpus, per_type or annotating.DEFAULT_PER_TYPE, run_length, ranked, clean)
        click.echo(f"Drew {drawn:,} new tasks.")
    if not (cards := annotating.cards(corpus, Ballots(corpus).tasks())):
        raise SensicorpusError(f"'{name}' has no tasks: no sentence comes from a document that is labelled sensitive.")
    if not sheet:
        open_workbench(corpus, "annotate", "annotator", **server)
        return
    sheets.write_tasks(sheet, cards)
    click.echo(f"Wrote {len(cards):,} tasks to {sheet}. Fill in 'sensitive' with yes, no or skip, then run:")
    click.echo(f"sensicorpus import-votes {name} FILE --user NAME")


@click.command()
@corpus_argument
@sheet_option
@server_options
def adjudicate(name: str, sheet: Path | None, **server: Any) -> None:
    """Open the page for settling ties and disagreements."""
    corpus = open_corpus(name)
    if not sheet:
        open_workbench(corpus, "adjudicate", "adjudicator", **server)
        return
    from sensicorpus.annotation import sheets
    from sensicorpus.workflows.workbench import Build

    _require_new(sheet)
    build = Build(corpus)
    if not (cards := build.cards(build.disputes())):
        click.echo("Nobody disagrees, so there is nothing to adjudicate.")
        return
    sheets.write_disputes(sheet, cards, build.votes())
    disputes = f"{len(cards):,} dispute{'s' * (len(cards) > 1)}"
    click.echo(f"Wrote {disputes} to {sheet}. Fill in 'decision' with yes or no, then run:")
    click.echo(f"sensicorpus import-votes {name} FILE --user NAME")


def _require_new(sheet: Path | None) -> None:
    if sheet and sheet.exists():
        raise SensicorpusError(f"{sheet} exists, and may hold someone's votes. Choose another name.")


@click.command("import-votes")
@corpus_argument
@click.argument("path", type=EXISTING)
@click.option("--user", help="Whose votes the file holds.")
@click.option("--type", help="The type that the votes are for, where the file does not say.")
@click.option("--unmarked", type=click.Choice(["not-sensitive", "unseen"]), help="What no mark means in a save file.")
def import_votes(name: str, path: Path, user: str | None, type: str | None, unmarked: str | None) -> None:
    """Take in votes from a spreadsheet or another tool.

    PATH is a filled-in sheet, Label Studio's JSON export, or the thesis authors' save file or vote-share trees.
    """
    corpus = open_corpus(name)
    from sensicorpus.workflows import vote_import

    for annotator, count in vote_import.import_votes(corpus, path, user, type, unmarked).items():
        click.echo(f"{annotator}: {count:,} new or changed votes")


@click.command()
@click.argument("subject", metavar="CORPUS|TABLE")
@comma_list("--raters", help="Only these columns of a table.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON, not tables.")
def agreement(subject: str, raters: list[str], as_json: bool) -> None:
    """Measure how far annotators agree.

    TABLE is a CSV, TSV or xlsx file with a row for each item and a column for each rater.
    """
    require_build()
    from sensicorpus.annotation import agreement as measuring

    if Path(subject).is_file() or Path(subject).suffix:
        from sensicorpus.annotation.ratings_table import read_ratings

        measured = {"overall": measuring.measure(read_ratings(Path(subject), raters)), "types": {}}
    else:
        from sensicorpus.stages.golden import current_votes
        from sensicorpus.stages.shared.ballots import Ballots

        corpus = open_corpus(subject)
        if not (measured := measuring.measure_votes(current_votes(corpus, Ballots(corpus))[0], corpus.params.seed)):
            raise SensicorpusError(f"'{subject}' has no votes. Collect some with: sensicorpus annotate {subject}")
    if as_json:
        click.echo(json.dumps(measured, indent=2))
        return
    for heading, part in {"overall": measured["overall"], **measured["types"]}.items():
        click.echo(f"{heading}: {part['items']:,} items with two or more ratings, {part['raters']} raters")
        echo_table(_rows(part))
        click.echo()
    click.echo("In brackets: 95% bootstrap intervals. The wording is that of Landis and Koch.")


def _rows(part: dict[str, Any]) -> list[list[str]]:
    from sensicorpus.annotation.agreement import NAMES, describe

    rows = [["", NAMES[name], describe(figure)] for name, figure in part["figures"].items()]
    rows += [
        ["", f"Cohen's kappa, {' and '.join(pair['raters'])}", describe(pair["cohen_kappa"])] for pair in part["pairs"]
    ]
    return rows + [
        ["", f"{rater} differs from another in", f"{share:.1%}"] for rater, share in part["distances"].items()
    ]
