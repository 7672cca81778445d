"""Show what changed between two releases."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from sensicorpus import reader
from sensicorpus.cli.common import echo_table, require_build

if TYPE_CHECKING:
    import pandas as pd

    from sensicorpus.release.manifest import Release

EXAMPLES = 10


@click.command()
@click.argument("old")
@click.argument("new")
@click.option(
    "--to", "sheet", type=click.Path(dir_okay=False, path_type=Path), help="Write every change to a CSV or xlsx file."
)
@click.option("--json", "as_json", is_flag=True, help="Print every change as JSON.")
def diff(old: str, new: str, sheet: Path | None, as_json: bool) -> None:
    """Say which rows were added, removed, relabelled or moved.

    OLD and NEW are each a corpus's name, a release folder or a doi:.
    """
    require_build()
    from sensicorpus.support.sheet_writing import write_sheet
    from sensicorpus.workflows.comparing import differences

    releases = reader.open_release(old), reader.open_release(new)
    changes = differences(*releases)
    if sheet:
        write_sheet(
            sheet, dict.fromkeys(changes, 18) | {"why": 40, "text": 90}, changes.astype(str).to_numpy().tolist()
        )
    if as_json:
        click.echo(changes.to_json(orient="records", indent=2, force_ascii=False))
        return
    echo_changes(*releases, changes)
    if len(changes) and not sheet:
        shown = changes.drop_duplicates(["change", "sentence_id"]).groupby("change", sort=False).head(EXAMPLES)
        click.echo(f"\nUp to {EXAMPLES} of each kind; --to writes them all:")
        echo_table([row.change, row.type, row.sentence_id, row.text[:80]] for row in shown.itertuples())


def echo_changes(old: Release, new: Release, changes: pd.DataFrame) -> None:
    from sensicorpus.release.differences import changed_params

    versions = (each.manifest["about"].get("version", "none") for each in (old, new))
    click.echo(
        f"From version {' to '.join(versions)}: {f'{len(changes):,} changes' if len(changes) else 'the same rows'}."
    )
    counts = changes.groupby(["type", "labels", "change", "why"], sort=False).size()
    echo_table([type, labels, f"{count:,} {change}", why] for (type, labels, change, why), count in counts.items())
    for name, (was, now) in changed_params(old, new).items():
        echo_table([[f"{name} was {was} and is {now}"]])
