"""Split what is not boilerplate into sentences, masked and tokenised."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import pyarrow as pa

from sensicorpus.core import tables
from sensicorpus.stages.corpus import Corpus
from sensicorpus.stages.shared.drops import drop_row
from sensicorpus.stages.shared.text_batches import batch_documents
from sensicorpus.support.errors import SensicorpusError
from sensicorpus.support.progress import bar
from sensicorpus.support.workers import map_batches
from sensicorpus.text.page_numbers import PageNumbers
from sensicorpus.text.sentences import Sentence, segment
from sensicorpus.text.spans import Span


def run(corpus: Corpus) -> str:
    rows = batch_documents(corpus)
    batches = zip(
        corpus.batches(tables.DOCUMENTS, ["doc_id", "text", "format", "ocr_pages"], rows),
        corpus.batches(tables.BOILERPLATE, rows=rows),
        strict=False,
    )
    total, masked = corpus.count(tables.DOCUMENTS), 0
    if total != corpus.count(tables.BOILERPLATE):
        raise _out_of_step()
    results = map_batches(partial(_segment, corpus.params.segment.mask), batches, corpus.params.workers)
    with corpus.writer(tables.SEGMENTS) as segments, corpus.writer(tables.SEGMENT_DROPS) as drops:
        for sentences, dropped in bar(results, label="segment", unit="batches", total=-(-total // rows)):
            segments.add(sentences)
            drops.add(dropped)
            masked += sum(len(chunk.values) for chunk in sentences["masked"].chunks)
    return f"{segments.rows:,} sentences, {masked:,} details masked"


def _out_of_step() -> SensicorpusError:
    return SensicorpusError("The documents have changed since the clean stage ran. Run it again.")


def _segment(mask: bool, batch: tuple[pa.Table, pa.Table]) -> tuple[pa.Table, pa.Table]:
    documents, boilerplate = batch
    if documents["doc_id"] != boilerplate["doc_id"]:
        raise _out_of_step()
    columns: dict[str, list[Any]] = {name: [] for name in tables.SEGMENTS.columns}
    drops: list[dict[str, Any]] = []
    for document, rows in zip(documents.to_pylist(), boilerplate["spans"].to_pylist(), strict=True):
        doc_id, spans = document["doc_id"], [Span(row["start"], row["end"], row["reason"]) for row in rows]
        page_at, scanned = PageNumbers(document["text"], document["format"]).at, set(document["ocr_pages"])
        sentences = segment(document["text"], spans, mask)
        found = dict(zip(Sentence._fields, zip(*sentences, strict=True), strict=False))
        starts, ends = found.get("start", ()), found.get("end", ())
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
    return pa.table(columns, tables.SEGMENTS.schema), pa.Table.from_pylist(drops, tables.SEGMENT_DROPS.schema)


def _between(starts: Sequence[int], ends: Sequence[int], boilerplate: list[Span]) -> Iterator[Span]:
    """Boilerplate within a sentence, such as a quote mark, belongs to that sentence's span."""
    for span in boilerplate:
        before = bisect_right(starts, span.start) - 1
        if before < 0 or ends[before] <= span.start:
            yield span
