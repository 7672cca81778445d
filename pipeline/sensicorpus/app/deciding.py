"""What every decision goes through: it names the state that it answers, and a repeated or stale one is refused."""

import time
from collections.abc import Hashable, Iterable
from typing import Any

from flask import abort, current_app, flash, g, request

from sensicorpus.annotation.sightings import short_hash
from sensicorpus.annotation.signatures import Signed
from sensicorpus.workflows.workbench import Workbench

CLAIM_SECONDS = 30 * 60


def workbench() -> Workbench:
    return current_app.extensions["workbench"]


def state_of(*parts: Any) -> str:
    return short_hash(repr(parts))


def require_state(state: str, standing: Iterable[Signed] = ()) -> None:
    """To be called with the workbench's `deciding` lock held."""
    if not g.user:
        abort(409, "Nothing was saved. Give your name first, with the link at the top of the page.")
    if request.form["user"] != g.user:
        abort(409, f"Nothing was saved. That page was {request.form['user']}'s, and this browser is now {g.user}'s.")
    if request.form["state"] != state:
        latest = max(standing, key=lambda decision: decision.at, default=None)
        if latest and latest.by == g.user:
            abort(
                409,
                "Your earlier decision on this is saved. This one came from a page that did not show it, and was not.",
            )
        who = f"{latest.by or 'Someone'} decided on this" if latest else "This changed"
        abort(409, f"Nothing was saved. {who} after your page was loaded.")


def saved(what: str, address: str) -> None:
    flash(f"{address} {what}", "saved")


class Claims:
    """Gives different people different items. A skip is remembered only while the server runs, and decides nothing."""

    def __init__(self) -> None:
        self._holders: dict[Hashable, tuple[str, float]] = {}
        self._skipped: dict[str, set[Hashable]] = {}

    def next(self, items: Iterable[Hashable]) -> Any:
        skipped = self._skipped.get(g.user, set())
        found = next((item for item in items if item not in skipped and self.holder(item) in ("", g.user)), None)
        self._holders = {item: claim for item, claim in self._holders.items() if claim[0] != g.user}
        if found is not None:
            self._holders[found] = g.user, time.monotonic()
        return found

    def holder(self, item: Hashable) -> str:
        name, since = self._holders.get(item, ("", 0))
        return name if time.monotonic() - since < CLAIM_SECONDS else ""

    def skip(self, item: Hashable) -> None:
        self._skipped.setdefault(g.user, set()).add(item)

    def skipped(self) -> int:
        return len(self._skipped.get(g.user, ()))

    def forget_skips(self) -> None:
        self._skipped.pop(g.user, None)
