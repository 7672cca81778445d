"""How stages record and sum up what they leave out."""

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import PurePosixPath
from typing import Any

import pyarrow as pa

from sensicorpus.formats.documents import HIDDEN_TEXT, NOTHING_TO_READ
from sensicorpus.support.errors import listing

_ENDING = re.compile(r"\.(?!\d+$)[a-z0-9]{1,8}")


def drop_row(
    doc_id: str, start: int, end: int, stage: str, reason: str, page: int | None, detail: str = ""
) -> dict[str, Any]:
    span = {"doc_id": doc_id, "start": start, "end": end}
    return span | {"stage": stage, "reason": reason, "page": page, "detail": detail or None}


def as_drops(sentences: pa.Table, stage: str, reasons: list[str]) -> pa.Table:
    """The sentences that have a reason, as rows of a drop table."""
    rows = sentences.select(["doc_id", "start", "end", "page"])
    rows = rows.append_column("stage", pa.repeat(stage, len(rows))).append_column(
        "reason", pa.array(reasons, pa.string())
    )
    rows = rows.append_column("detail", pa.nulls(len(rows), pa.string()))
    return rows.filter(pa.array([bool(reason) for reason in reasons], pa.bool_()))


def tally(counts: Counter[str]) -> str:
    return listing((f"{count:,} {name}" for name, count in counts.most_common() if name), 6)


def is_unread(text: str, reasons: Iterable[str]) -> bool:
    """Whether a document gave no text, although it may show some."""
    return not text.strip() and not (NOTHING_TO_READ | HIDDEN_TEXT).issuperset(reasons)


def file_type(name: str, format: str) -> str:
    """As a user knows it: by its ending, if it has one."""
    ending = PurePosixPath(name).suffix.lower()
    return ending if _ENDING.fullmatch(ending) else format


def unread_note(types: Counter[str]) -> str:
    total = types.total()
    return f"could not read {total:,} file{'s' * (total != 1)} ({tally(types)})" if total else ""
