"""The marks of a spans file or of the source itself, in the offsets of the corpus's documents."""

import os
from collections import defaultdict
from collections.abc import Collection

from sensicorpus.annotation.folder import AnnotationFolder
from sensicorpus.annotation.meanings import Meanings
from sensicorpus.annotation.sightings import short_hash
from sensicorpus.core import tables
from sensicorpus.core.ids import text_id
from sensicorpus.labelling.anchoring import anchor
from sensicorpus.labelling.marks import READ, Mark
from sensicorpus.labelling.spans_file import Drawn, Reading, read_spans
from sensicorpus.stages.corpus import Corpus
from sensicorpus.stages.shared.entries import Finder
from sensicorpus.support.decoding import decode
from sensicorpus.support.errors import SensicorpusError, listing

SPANS, MARKED_WORDS = "spans", "marked words"


def span_marks(corpus: Corpus, finder: Finder) -> tuple[list[Mark], list[str], list[str]]:
    """The marks, their types, and the readings that match no document."""
    readings = _from_source(corpus)
    types, unmatched = [], []
    if path := corpus.params.spans:
        file = read_spans(path, corpus.params.types)
        types = file.types
        for reading, doc_ids in zip(
            file.readings, _documents_of(file.readings, corpus, finder, path.name), strict=True
        ):
            unmatched += [] if doc_ids else [reading.document or reading.where]
            for doc_id in doc_ids:
                readings[doc_id].append(reading)
        if len(unmatched) == len(file.readings):
            raise SensicorpusError(f"None of the documents of {path.name} is in this corpus: {listing(unmatched, 3)}.")
    marks, words = [], {}
    files = _plain_files(corpus, readings)
    for batch in corpus.batches(tables.DOCUMENTS, ["doc_id", "text"]) if readings else ():
        for doc_id, text in zip(*batch.to_pydict().values(), strict=True):
            for reading in readings.get(doc_id, ()):
                own = [files[doc_id], files[doc_id].replace("\r\n", "\n")] if doc_id in files else []
                places = anchor(reading.spans, text, [*own, text] if reading.text is None else [reading.text or own[0]])
                found = [
                    Mark(doc_id, *at, span.type, reading.annotator)
                    for span, each in zip(reading.spans, places, strict=True)
                    for at in each
                ]
                marks += [Mark(doc_id, 0, 0, READ, reading.annotator), *found]
                if reading.text is None and any(span.offsets and not span.quote for span in reading.spans):
                    marked = text_id(" ".join(text[mark.start : mark.end] for mark in found))
                    words[f"{reading.document} {reading.annotator}".strip()] = {
                        "spans": _digest([reading]),
                        "words": marked,
                    }
    _require_same_words(corpus, words, finder.as_typed)
    return marks, types, unmatched


def _from_source(corpus: Corpus) -> dict[str, list[Reading]]:
    readings: dict[tuple[str, str], Reading] = {}
    for mark in map(Mark._make, corpus.frame(tables.SOURCE_MARKS).itertuples(index=False)):
        reading = readings.setdefault(
            (mark.doc_id, mark.annotator), Reading(mark.doc_id, mark.annotator, mark.doc_id, "")
        )
        reading.spans += [Drawn(mark.doc_id, mark.type, (mark.start, mark.end))] if mark.type != READ else []
    by_document = defaultdict(list)
    for reading in readings.values():
        by_document[reading.document].append(reading)
    return by_document


def _documents_of(readings: list[Reading], corpus: Corpus, finder: Finder, file_name: str) -> list[list[str]]:
    """By its text where an export gives that, and otherwise by its name."""
    by_text: dict[str, list[str]] = defaultdict(list)
    if any(reading.text for reading in readings):
        for batch in corpus.batches(tables.DOCUMENTS, ["doc_id", "text"]):
            for doc_id, text in zip(*batch.to_pydict().values(), strict=True):
                by_text[text_id(text)].append(doc_id)
    same_text = [by_text.get(text_id(reading.text), []) if reading.text else [] for reading in readings]
    named: dict[str, list[Reading]] = defaultdict(list)
    for reading, same in zip(readings, same_text, strict=True):
        if reading.document and not same:
            named[reading.document].append(reading)
    found = finder.find(SPANS, file_name, {name: _digest(each) for name, each in named.items()})
    if whole := [name for name, doc_id in found.items() if doc_id and doc_id not in finder.files]:
        raise SensicorpusError(f"{file_name}: {listing(whole)} holds many documents. Name one, as in inbox.mbox#3.")
    return [same or [*filter(None, [found.get(r.document)])] for r, same in zip(readings, same_text, strict=True)]


def _digest(readings: list[Reading]) -> str:
    return short_hash(repr([(span.type, span.offsets, span.quote) for reading in readings for span in reading.spans]))


def _plain_files(corpus: Corpus, wanted: Collection[str]) -> dict[str, str]:
    """The characters of the files that are text as they stand."""
    formats = corpus.select(tables.DOCUMENTS, "doc_id", wanted, ["doc_id", "format"])
    plain = formats["doc_id"][formats["format"].isin(["text", "mail"])]
    files = corpus.select(tables.FILES, "doc_id", plain, ["doc_id", "path", "content"])
    return {
        doc_id: decode((corpus.root / os.fsdecode(path)).read_bytes() if path else content)
        for doc_id, path, content in files.itertuples(index=False)
    }


def _require_same_words(corpus: Corpus, words: dict[str, dict[str, str]], as_typed: bool) -> None:
    """Bare offsets would slide onto other words unnoticed when a document is edited."""
    meanings = Meanings(AnnotationFolder(corpus.annotation).meanings, MARKED_WORDS)
    was = {name: meanings.records.get(name, now) for name, now in words.items()}
    slid = [name for name, now in words.items() if was[name]["spans"] == now["spans"] and was[name] != now]
    if slid and not as_typed:
        raise SensicorpusError(
            f"The text of {listing(slid)} has changed, so its spans now mark other words. Correct their offsets. "
            f"If they are right as they stand, run: sensicorpus confirm {corpus.name}"
        )
    meanings.store(words)
