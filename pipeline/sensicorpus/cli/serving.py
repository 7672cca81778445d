"""The workbench in the browser, and what the commands that open it share."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from sensicorpus import reader
from sensicorpus.cli.common import open_corpus
from sensicorpus.support.errors import SensicorpusError

if TYPE_CHECKING:
    from sensicorpus.stages.corpus import Corpus


def server_options(command: Callable[..., Any]) -> Callable[..., Any]:
    options = (
        click.option("--no-browser", is_flag=True, help="Print the link without opening it."),
        click.option(
            "--user",
            "users",
            multiple=True,
            metavar="NAME[:ROLE]",
            help="Print a secret link for this person. May be repeated.",
        ),
        click.option("--port", type=click.IntRange(0, 65535), default=8765, help="0 picks a free one."),
        click.option("--host", default="127.0.0.1", help="Any address but this machine's own needs --user."),
    )
    for option in options:
        command = option(command)
    return command


def open_workbench(
    corpus: Corpus, page: str, role: str, host: str, port: int, users: tuple[str, ...], no_browser: bool, **review: Any
) -> None:
    """Serve every page, with links that begin at `page` and give `role` unless a user names another."""
    from sensicorpus.app import server
    from sensicorpus.app.access import Access
    from sensicorpus.workflows.workbench import Workbench

    access = Access.create(corpus.root, corpus.name, host, users, role)
    app = server.create_app(Workbench(corpus), access, **review)
    server.serve(app, access, port, page, not no_browser, click.echo)


@click.command()
@click.argument("name", metavar="[CORPUS]", required=False)
@server_options
def serve(name: str | None, **server: Any) -> None:
    """Open the workbench in a browser.

    Without CORPUS, it is the project's only built corpus besides the sample. Your own link is a curator's, and opens
    every page. Each --user is a reviewer, unless it names the role annotator, adjudicator or curator.
    """
    built = reader.corpora()
    if not name and len(own := [corpus for corpus in built if corpus != "sample"] or built) != 1:
        raise SensicorpusError(f"Name a corpus. Built in this project: {', '.join(built) or 'none'}.")
    open_workbench(open_corpus(name or own[0]), "overview", "reviewer" if server["users"] else "curator", **server)
