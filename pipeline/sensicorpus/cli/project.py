"""Start a project, and add corpora to it."""

from pathlib import Path
from typing import Any

import click

from sensicorpus.cli.common import EXISTING, EXISTING_FILE, comma_list, corpus_argument, open_corpus, require_build


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option("--examples", is_flag=True, help="Add the invented documents and labels that the tutorial uses.")
def init(folder: Path, examples: bool) -> None:
    """Start a project that is ready for `dvc repro`."""
    require_build()
    from sensicorpus.workflows.scaffold import add_examples, create_project

    create_project(folder)
    if examples:
        add_examples(folder / "examples")
    click.echo(f"Started a project in {folder}. There, `dvc repro` builds the sample and `sensicorpus add` adds yours.")


@click.command()
def upgrade() -> None:
    """Bring a project of an earlier release up to date.

    Your params, comments and everything under annotation/ are kept. It is safe to interrupt and to repeat.
    """
    require_build()
    from sensicorpus.stages.project import find_root
    from sensicorpus.workflows import upgrading

    changed = False
    for change in upgrading.upgrade(find_root()):
        click.echo(change)
        changed = True
    click.echo("The project is up to date" + (". Now run: dvc repro" if changed else " already."))


@click.command()
@corpus_argument
def confirm(name: str) -> None:
    """Go on after a stop over shifted names or pins.

    The names in the labels file and in withhold.yaml are taken to mean the documents that bear them now. A document
    that a merge pinned twice goes to test before dev, and to dev before train.
    """
    corpus = open_corpus(name)
    from sensicorpus.workflows import confirming

    for line in confirming.confirm(corpus):
        click.echo(line)
    click.echo(corpus.how_to_build)


@click.command()
@click.argument("name")
@click.option("--documents", type=EXISTING, help="A folder, a zip file, a load file or a table of texts.")
@click.option("--labels", type=EXISTING_FILE, help="A CSV, TSV or xlsx file that labels the documents.")
@click.option("--spans", type=EXISTING_FILE, help="A table of marked spans, or doccano's or Label Studio's export.")
@click.option("--redacted", type=EXISTING, help="The documents' released copies. What they lack is sensitive.")
@comma_list("--types", help="Only these types. In a load file or a table, the columns that hold the labels.")
@click.option("--id-column", help="The column of ids or Bates numbers.")
@click.option("--text-column", help="The column of texts, or of paths to text files.")
@click.option("--native-column", help="The column of paths to native files.")
@click.option("--family-column", help="The column that ties attachments to their message.")
@click.option("--label-column", help="The column that names each row's types.")
@click.option("--split-column", help="Keep the table's own splits, from this column.")
@click.option("--exclusive", is_flag=True, help="Each document has one type: draw negatives 1:1 from the others.")
@click.option("--source", help="A built-in source, to add it under another name.")
@click.option("--preset", type=click.Choice(["thesis"]), help="Follow the thesis's recipe, leaks and all.")
@click.option("--parser", help="compact, benepar_en3, benepar_en3_large or a model's folder.")
def add(name: str, exclusive: bool, source: str | None, parser: str | None, **options: Any) -> None:
    """Add your own corpus, or a built-in one.

    \b
    sensicorpus add NAME --documents FOLDER --labels labels.csv
    sensicorpus add NAME --documents VOL1.dat --types Privileged
    sensicorpus add NAME --documents FOLDER --spans spans.csv
    sensicorpus add NAME --documents ORIGINALS --redacted RELEASED
    sensicorpus add berkeley | tab | monsanto | enron | privacy-incidents | released
    """
    require_build()
    from sensicorpus.stages.project import find_root
    from sensicorpus.workflows.adding import add_corpus

    given = {key: value for key, value in sorted(options.items()) if value}
    if columns := {key.removesuffix("_column"): given.pop(key) for key in list(given) if key.endswith("_column")}:
        given["columns"] = columns
    for line in add_corpus(find_root(), name, source, given, exclusive, parser):
        click.echo(line)
