"""Train a parser of your own."""

from pathlib import Path
from typing import Any

import click

from sensicorpus.support.errors import require_extra

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@click.command("train-parser")
@click.argument("treebanks", nargs=-1, required=True, type=_FOLDER)
@click.option("--output", required=True, type=click.Path(path_type=Path), help="The folder to write the model to.")
@click.option("--extra", multiple=True, type=_FOLDER, help="A large treebank of another field, to sample from.")
@click.option(
    "--text", type=_FILE, help="Text for a larger parser to teach from: a sentence a line, with spaces between tokens."
)
@click.option("--passes", default=11, type=click.IntRange(1), help="Passes over TREEBANKS.")
@click.option("--seed", default=0)
@click.option("--embeddings", type=_FOLDER, help="A folder with MiniLM's files, in place of the model hub.")
def train_parser(treebanks: tuple[Path, ...], output: Path, **options: Any) -> None:
    """Train a parser like `compact` on folders of Penn trees."""
    require_extra("benepar", "torch", purpose="Training a parser")
    from sensicorpus.parsing.training.recipe import train

    f1 = train(treebanks, output, **options)
    score = "Too few trees to hold any out." if f1 is None else f"F1 on held-out trees: {f1:.1f}."
    click.echo(f"{score} To use the model, set `parse.model` to {output}")
