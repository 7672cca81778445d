"""The commands. Each imports what it needs when it runs, so that `--help` is instant and works with no extra."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from sensicorpus.support.errors import require_extra

if TYPE_CHECKING:
    from sensicorpus.stages.corpus import Corpus

EXISTING = click.Path(exists=True, path_type=Path)
EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
corpus_argument = click.argument("name", metavar="CORPUS")


def comma_list(flag: str, help: str) -> Callable[..., Any]:
    """An option that takes several values, separated by commas or by repeating it."""

    def split(_context: click.Context, _option: click.Parameter, given: tuple[str, ...]) -> list[str]:
        return [value.strip() for values in given for value in values.split(",") if value.strip()]

    return click.option(flag, multiple=True, callback=split, metavar="A,B", help=help)


def require_build() -> None:
    require_extra("build", "dvc", "pydantic", "numba", "pypdfium2", purpose="This command")


def open_corpus(name: str) -> Corpus:
    require_build()
    from sensicorpus.stages.corpus import Corpus

    return Corpus.open(name)


def echo_table(rows: Iterable[Sequence[object]]) -> None:
    """Aligned columns. Control characters from users' files are blanked, so that they cannot drive the terminal."""
    cells = [["".join(c if c.isprintable() else " " for c in str(cell)) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        click.echo("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())
