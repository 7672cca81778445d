"""The first half of the segment stage, which workers run: split a batch of documents, and mask what patterns find."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import pyarrow as pa

from sensicorpus.core import tables
from sensicorpus.stages.shared.drops import drop_row
from sensicorpus.support.errors import SensicorpusError
from sensicorpus.text.page_numbers import PageNumbers
from sensicorpus.text.personal.headers import name_lines
from sensicorpus.text.personal.policy import Passages, Policy
from sensicorpus.text.sentences import Sentence, segment
from sensicorpus.text.spans import Span


class Split(NamedTuple):
    sentences: pa.Table
    drops: pa.Table
    documents: list[Passages]


def out_of_step() -> SensicorpusError:
    return SensicorpusError("The documents have changed since the clean stage ran. Run it again.")


def split_documents(policy: Policy, batch: tuple[pa.Table, pa.Table]) -> Split:
    documents, boilerplate = batch
    if documents["doc_id"] != boilerplate["doc_id"]:
        raise out_of_step()
    columns: dict[str, list[Any]] = {name: [] for name in tables.SEGMENTS.columns}
    drops: list[dict[str, Any]] = []
    passages = []
    for document, rows in zip(documents.to_pylist(), boilerplate["spans"].to_pylist(), strict=True):
        doc_id, spans = document["doc_id"], [Span(row["start"], row["end"], row["reason"]) for row in rows]
        page_at, scanned = PageNumbers(document["text"], document["format"]).at, set(document["ocr_pages"])
        sentences = segment(document["text"], spans, kinds=policy.kinds)
        found = dict(zip(Sentence._fields, zip(*sentences, strict=True), strict=False))
        starts, ends = found.get("start", ()), found.get("end", ())
        originals = found.get("original", ())
        evidence = (*originals, *name_lines(document["text"], spans, originals))
        passages.append(Passages(originals, found.pop("details", ()), evidence))
        for name, values in found.items():
            columns[name] += values
        columns["doc_id"] += [doc_id] * len(starts)
        columns["page"] += map(page_at, starts)
        columns["ocr"] += [
            bool(scanned and scanned & {page_at(start), page_at(end - 1)})
            for start, end in zip(starts, ends, strict=True)
        ]
        drops += [
            drop_row(doc_id, start, end, "clean", reason, page_at(start))
            for start, end, reason in _between(starts, ends, spans)
        ]
    columns["shown"] = columns["text"]
    return Split(
        pa.table(columns, tables.SEGMENTS.schema), pa.Table.from_pylist(drops, tables.SEGMENT_DROPS.schema), passages
    )


def _between(starts: Sequence[int], ends: Sequence[int], boilerplate: list[Span]) -> Iterator[Span]:
    """Boilerplate within a sentence, such as a quote mark, belongs to that sentence's span."""
    for span in boilerplate:
        before = bisect_right(starts, span.start) - 1
        if before < 0 or ends[before] <= span.start:
            yield span
