"""Look into, audit, publish and fetch releases."""

import json
import os
from pathlib import Path

import click

from sensicorpus import reader
from sensicorpus.cli.common import corpus_argument, echo_table, open_corpus, require_build
from sensicorpus.cli.differences import echo_changes
from sensicorpus.core.splits import SPLITS
from sensicorpus.support.errors import SensicorpusError


@click.command("list")
@click.argument("corpus", required=False)
def list_(corpus: str | None) -> None:
    """List the built corpora, or one's types and splits.

    CORPUS is a name in this project, a release folder or a doi:.
    """
    names = [corpus] if corpus else reader.corpora()
    if not names:
        raise SensicorpusError("No corpus is built here. Run `dvc repro`, or name a release folder or a doi:.")
    for name in names:
        release = reader.open_release(name)
        rows: dict[tuple[str, str], dict[str, str]] = {}
        for entry in release.manifest["sets"]:
            cells = rows.setdefault((entry["type"], entry["labels"]), dict.fromkeys(SPLITS, "n/a"))
            cells[entry["split"]] = f"{entry['sensitive']:,} / {entry['rows']:,}"
        echo_table([[name, "sensitive / all", *SPLITS], *([*key, *cells.values()] for key, cells in rows.items())])
        click.echo(f"{release.how_to_load(name)}\n")


@click.command()
@click.argument("path")
@click.option("--json", "as_json", is_flag=True, help="Print JSON, not a table.")
def audit(path: str, as_json: bool) -> None:
    """Measure leaks, contradictions, thin splits and personal data.

    PATH is a corpus's name, a release folder, a doi:, or the thesis authors' tree files.
    """
    require_build()
    from sensicorpus.release import audit as auditing
    from sensicorpus.release.personal import count_rows
    from sensicorpus.release.support import CELLS
    from sensicorpus.workflows.auditing import audit_path

    found, _ = audit_path(path)
    if as_json:
        click.echo(json.dumps(found, indent=2))
        return
    if not found:
        click.echo(f"Nothing is labelled yet, so the release of '{path}' has no rows to audit.")
        return
    rows: list[list[str]] = [["", *found]]
    for split in SPLITS:
        cells = [measured["balance"].get(split) for measured in found.values()]
        rows.append(
            [f"{split}: sensitive / all", *(f"{c['sensitive']:,} / {c['rows']:,}" if c else "n/a" for c in cells)]
        )
        behind = [measured["support"][split] for measured in found.values()]
        rows += [
            [f"  {wording}", *(cell(each) if each else "n/a" for each in behind)] for wording, cell in CELLS.items()
        ]
    for key, wording in auditing.MEASURES.items():
        rows.append([wording, *(auditing.percentage(measured[key]) for measured in found.values())])
    echo_table(rows + count_rows([measured["personal"] for measured in found.values()]))


@click.command()
@corpus_argument
@click.option("--release", "make_public", is_flag=True, help="Publish the draft. This cannot be undone.")
@click.option("--dry-run", is_flag=True, help="Show the plan and change nothing.")
@click.option("--yes", is_flag=True, help="Do not ask before publishing.")
def publish(name: str, make_public: bool, dry_run: bool, yes: bool) -> None:
    """Upload a release to Dataverse, as a draft.

    The API token is read from the environment variable DATAVERSE_API_TOKEN.
    """
    corpus = open_corpus(name)
    from sensicorpus.release.personal import count_rows
    from sensicorpus.workflows.auditing import audit_path
    from sensicorpus.workflows.comparing import differences
    from sensicorpus.workflows.publication import pin_splits_in_place, published_release, publishing

    with publishing(corpus, os.environ.get("DATAVERSE_API_TOKEN", "").strip()) as publisher:
        steps = [] if publisher.record.doi else [("create", f"a dataset in {corpus.params.publish.collection}")]
        steps += [("update", "the metadata")] if publisher.metadata_differs() else []
        steps += [(step.action, step.path + " (restricted)" * step.restrict) for step in publisher.plan()]
        echo_table(steps or [["The dataset already holds this release."]])
        if (published := published_release(publisher)) is not None:
            echo_changes(published, current := reader.open_release(name), differences(published, current))
        echo_table(count_rows([audit_path(name)[1]]))
        click.echo("Masking misses some details, and a person may be known from the facts alone. See the report.")
        if dry_run:
            return
        if make_public and not yes:
            try:
                click.confirm(f"Publish '{name}' on {publisher.record.server}? It cannot be taken back.", abort=True)
            except click.Abort:
                raise SensicorpusError("Not confirmed, so nothing was sent. --yes answers for a script.") from None
        pin_splits_in_place(corpus)
        doi = publisher.upload()
        if make_public:
            version = publisher.release(doi)
            click.echo(f"Released version {version}. Anyone can load it as {doi}@{version}")
        else:
            page = f"{publisher.record.server}/dataset.xhtml?persistentId={doi}"
            click.echo(f"{doi} holds the release, and every checksum matches. See {page}")
            click.echo("A draft becomes public when you run this again with --release.")


@click.command()
@click.argument("reference", metavar="DOI")
@click.option("--to", "folder", type=click.Path(file_okay=False, path_type=Path), help="Copy the files here too.")
@click.option("--type", help="Only this type's files.")
@click.option("--labels", help="Only silver or only golden files.")
@click.option("--split", help="Only train, dev or test files.")
@click.option("--list", "only_list", is_flag=True, help="List the files and download none.")
@click.option("--server", envvar="DATAVERSE_URL", help="The Dataverse server, if the DOI should not be looked up.")
def fetch(
    reference: str,
    folder: Path | None,
    type: str | None,
    labels: str | None,
    split: str | None,
    only_list: bool,
    server: str | None,
) -> None:
    """Download a published release, for use offline.

    DOI may end in @VERSION. In its place, monsanto-w-trees or enron-w-trees gets the thesis authors' collection.
    """
    from sensicorpus.release.dataverse import fetching

    for dataset, title, inner in fetching.datasets(reference, server):
        click.echo(f"{dataset.doi}@{dataset.version} {title}".strip())
        wanted = fetching.choose_files(dataset, type, labels, split)
        if only_list:
            echo_table(["", path] for path in wanted)
        else:
            place = fetching.download(dataset, wanted, folder and folder / inner)
            click.echo(f"{len(wanted)} files, verified, in {place}")
