"""The marks that a folder of released copies implies for a corpus of originals."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from sensicorpus.core import tables
from sensicorpus.formats.cache import extract_once
from sensicorpus.formats.documents import HIDDEN_TEXT, NOTHING_TO_READ
from sensicorpus.formats.extraction import ExtractOptions, read_file
from sensicorpus.labelling.marks import READ, UNSURE, Mark
from sensicorpus.labelling.pairing import Originals
from sensicorpus.labelling.redactions import NO_EXEMPTION, Copy, find_holes
from sensicorpus.stages.corpus import Corpus
from sensicorpus.support.errors import SensicorpusError, listing
from sensicorpus.support.files import list_files
from sensicorpus.support.progress import bar
from sensicorpus.support.workers import batched, map_batches
from sensicorpus.text.boilerplate import find_boilerplate
from sensicorpus.text.reasons import TRANSPARENT

REDACTOR = "redactions"  # in place of an annotator
COPIES_AT_ONCE = 500


def released_files(location: Path) -> dict[str, Path]:
    return {location.name: location} if location.is_file() else list_files(location)


def redaction_marks(corpus: Corpus) -> tuple[list[Mark], list[str], dict[str, Any]]:
    """The marks, their types, and what could not be settled."""
    if not corpus.params.redacted:
        return [], [], {}
    batches = corpus.batches(tables.DOCUMENTS, ["doc_id", "text"])
    originals = Originals(pair for batch in batches for pair in zip(*batch.to_pydict().values(), strict=True))
    found: dict[str, list[list[Mark]]] = defaultdict(list)
    unpaired = []
    for copies in batched(_copies(corpus, corpus.params.redacted), COPIES_AT_ONCE):
        candidates = {name: list(dict.fromkeys(originals.candidates(name, copy.text))) for name, copy in copies}
        wanted = {doc_id for each in candidates.values() for doc_id in each}
        texts = dict(corpus.select(tables.DOCUMENTS, "doc_id", wanted, ["doc_id", "text"]).to_numpy().tolist())
        for name, copy in copies:
            for doc_id in candidates[name]:
                if (holes := find_holes(texts[doc_id], copy)) is not None:
                    found[doc_id].append([Mark(doc_id, *hole, REDACTOR) for hole in holes])
                    break
            else:
                unpaired.append(name)
    if not found:
        raise SensicorpusError(f"No file in {corpus.params.redacted} is a copy of a document: {listing(unpaired, 3)}.")
    # Two copies of one original may be its parts, and each would then seem to lack the other.
    split_up = [doc_id for doc_id, copies in found.items() if any(marks != copies[0] for marks in copies)]
    paired = {doc_id: copies[0] for doc_id, copies in found.items() if doc_id not in split_up}
    marks = _in_sentences(corpus, [mark for marks in paired.values() for mark in marks])
    facts = {
        "copies_without_original": unpaired,
        "originals_with_several_copies": split_up,
        "unsure_alignments": list(dict.fromkeys(mark.doc_id for mark in marks if mark.type == UNSURE)),
    }
    types = sorted({mark.type for mark in marks} - {UNSURE}) or [NO_EXEMPTION]
    return [*(Mark(doc_id, 0, 0, READ, REDACTOR) for doc_id in paired), *marks], types, facts


def _copies(corpus: Corpus, location: Path) -> Iterator[tuple[str, Copy]]:
    options, files = replace(ExtractOptions(**corpus.params.extract.model_dump()), ocr=True), released_files(location)
    with closing(map_batches(partial(_read, options), files.items(), corpus.params.workers, threads=True)) as read:
        for copies in bar(read, label="released copies", unit="files", total=len(files)):
            yield from copies


def _read(options: ExtractOptions, file: tuple[str, Path]) -> list[tuple[str, Copy]]:
    name, path = file
    copies = []
    for document in extract_once(name, read_file(path, options), options):
        stamps = [(span.start, span.end) for span in find_boilerplate(document.text) if span.reason in TRANSPARENT]
        is_whole = all(drop.reason in NOTHING_TO_READ | HIDDEN_TEXT for drop in document.drops)
        # A PDF's own text may come from OCR too.
        copy = Copy(document.text, stamps, bool(document.ocr_pages) or document.format == "pdf", is_whole)
        copies.append((name + document.suffix, copy))
    return copies


def _in_sentences(corpus: Corpus, marks: list[Mark]) -> list[Mark]:
    """A printed copy lays out headers and signatures in its own way, so what it lacks of those means nothing."""
    sentences = corpus.select(tables.SEGMENTS, "doc_id", {mark.doc_id for mark in marks}, ["doc_id", "start", "end"])
    spans = {doc_id: rows[["start", "end"]].to_numpy().T for doc_id, rows in sentences.groupby("doc_id")}
    return [
        m for m in marks if m.doc_id in spans and ((spans[m.doc_id][0] < m.end) & (m.start < spans[m.doc_id][1])).any()
    ]
