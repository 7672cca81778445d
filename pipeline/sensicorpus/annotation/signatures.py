"""Who decided something and when, and whose decisions still stand."""

import datetime
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, TypeVar


@dataclass(frozen=True, kw_only=True)
class Signed:
    by: str = ""  # blank in the records of 0.3.0
    at: str = ""
    overrules: tuple[str, ...] = ()  # the people whose decisions on the item were in view, and are set aside

    def signature(self) -> dict[str, Any]:
        """For a new record."""
        at = self.at or datetime.datetime.now(datetime.UTC).isoformat(timespec="milliseconds")
        return {"by": self.by, "at": at} | ({"overrules": self.overrules} if self.overrules else {})


def signature_in(record: dict[str, Any]) -> dict[str, Any]:
    return {"by": record.get("by", ""), "at": record.get("at", ""), "overrules": tuple(record.get("overrules", ()))}


Decision = TypeVar("Decision", bound=Signed)


def standing(decisions: Iterable[Decision]) -> list[Decision]:
    """Of the decisions on one item, each person's latest that nobody overruled. A merge may have mixed their order."""
    latest: dict[str, Decision] = {}
    for decision in sorted(decisions, key=lambda decision: decision.at):
        for name in ("", decision.by, *decision.overrules):
            latest.pop(name, None)
        latest[decision.by] = decision
    return list(latest.values())
