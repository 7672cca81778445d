"""Split what is not boilerplate into sentences, masked and tokenised."""

from bisect import bisect_right
from functools import partial

import pyarrow as pa

from sensicorpus import tables
from sensicorpus.errors import SensicorpusError
from sensicorpus.progress import bar
from sensicorpus.project import Corpus
from sensicorpus.stages.shared.drops import drop_row
from sensicorpus.text.page_numbers import PageNumbers
from sensicorpus.text.sentences import segment
from sensicorpus.text.spans import Span
from sensicorpus.workers import map_batches

BATCH_DOCUMENTS = 64


def run(corpus: Corpus) -> str:
    batches = zip(
        corpus.batches(tables.DOCUMENTS, ["doc_id", "text", "format", "ocr_pages"], BATCH_DOCUMENTS),
        corpus.batches(tables.BOILERPLATE, rows=BATCH_DOCUMENTS),
        strict=False,
    )
    total, masked = corpus.count(tables.DOCUMENTS), 0
    if total != corpus.count(tables.BOILERPLATE):
        raise _out_of_step()
    results = map_batches(partial(_segment, corpus.params.segment.mask), batches, corpus.params.workers)
    with corpus.writer(tables.SEGMENTS) as segments, corpus.writer(tables.SEGMENT_DROPS) as drops:
        for sentences, dropped in bar(results, label="segment", unit="batches", total=-(-total // BATCH_DOCUMENTS)):
            segments.add(sentences)
            drops.add(dropped)
            masked += sum(len(chunk.flatten()) for chunk in sentences["masked"].chunks)
    return f"{segments.rows:,} sentences, {masked:,} details masked"


def _out_of_step() -> SensicorpusError:
    return SensicorpusError("The documents have changed since the clean stage ran. Run it again.")


def _segment(mask: bool, batch: tuple[pa.Table, pa.Table]) -> tuple[pa.Table, pa.Table]:
    documents, boilerplate = batch
    if documents["doc_id"] != boilerplate["doc_id"]:
        raise _out_of_step()
    rows, drops = [], []
    for document, found in zip(documents.to_pylist(), boilerplate["spans"].to_pylist(), strict=True):
        doc_id, spans = document["doc_id"], [Span(**span) for span in found]
        pages, scanned = PageNumbers(document["text"], document["format"]), set(document["ocr_pages"])
        sentences = segment(document["text"], spans, mask)
        for sentence in sentences:
            page = pages.at(sentence.start)
            ocr = bool(scanned & {page, pages.at(sentence.end - 1)})
            rows.append(sentence._asdict() | {"doc_id": doc_id, "page": page, "ocr": ocr})
        # Boilerplate within a sentence, such as a quote mark, belongs to that sentence's span.
        starts = [sentence.start for sentence in sentences]
        for span in spans:
            before = bisect_right(starts, span.start) - 1
            if before < 0 or sentences[before].end <= span.start:
                drops.append(drop_row(doc_id, span.start, span.end, "clean", span.reason, pages.at(span.start)))
    return pa.Table.from_pylist(rows, tables.SEGMENTS.schema), pa.Table.from_pylist(drops, tables.SEGMENT_DROPS.schema)
