"""The options and the start-up that all commands with a page share."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from sensicorpus.app.server import Access
    from sensicorpus.stages.corpus import Corpus


def server_options(command: Callable[..., Any]) -> Callable[..., Any]:
    options = (
        click.option("--user", "users", multiple=True, help="Print a secret link for this person. May be repeated."),
        click.option("--port", type=click.IntRange(0, 65535), default=8765, help="0 picks a free one."),
        click.option("--host", default="127.0.0.1", help="Any address but this machine's own needs --user."),
    )
    for option in options:
        command = option(command)
    return command


def access(corpus: Corpus, page: str, host: str, users: tuple[str, ...]) -> Access:
    """Each page has its own secret, so that an annotator's link does not open the adjudication."""
    from sensicorpus.app.server import Access

    return Access.create(host, users, corpus.processed / f".{page}-secret")
