"""How stages record and sum up what they leave out."""

from collections import Counter
from typing import Any

import pyarrow as pa

from sensicorpus.support.errors import listing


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
