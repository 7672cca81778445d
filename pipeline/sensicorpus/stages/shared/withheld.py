"""From the withhold list to the sentences that it means. Whatever matches nothing stops the export."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from difflib import get_close_matches

from sensicorpus.annotation.folder import AnnotationFolder
from sensicorpus.annotation.meanings import Meanings
from sensicorpus.annotation.refinding import Reference, find_again
from sensicorpus.core import tables
from sensicorpus.core.ids import text_id
from sensicorpus.release.passages import check_terms, find_passages
from sensicorpus.release.withhold_list import WithholdList, is_id, read_withhold_list
from sensicorpus.release.withholding import Withholder
from sensicorpus.stages.corpus import Corpus
from sensicorpus.stages.shared.ballots import places
from sensicorpus.stages.shared.entries import WITHHELD, Finder
from sensicorpus.stages.shared.identity import track
from sensicorpus.stages.shared.summary import about
from sensicorpus.support.errors import SensicorpusError, listing

SENTENCES = "withheld sentences"


def withhold_list(corpus: Corpus) -> WithholdList:
    annotation = AnnotationFolder(corpus.annotation)
    return read_withhold_list(annotation.sole(annotation.withhold))


def described(corpus: Corpus, types: list[str]) -> str:
    """What a release says besides its sentences. A term may stand there alone."""
    return json.dumps(list(about(corpus, types).values()), ensure_ascii=False)


def withholder_for(corpus: Corpus) -> Withholder:
    listed = withhold_list(corpus)

    def texts() -> Iterator[str]:
        yield described(corpus, corpus.types())
        for batch in corpus.batches(tables.DOCUMENTS, ["text"]):
            yield from batch["text"].to_pylist()

    def sentences() -> Iterator[tuple[str, set[str]]]:
        for batch in corpus.batches(tables.SEGMENTS, ["sentence_id", "text", "shown", "original"]):
            yield from ((id, set(forms)) for id, *forms in zip(*batch.to_pydict().values(), strict=True))

    check_terms(listed.terms, texts)
    documents = withheld_documents(corpus, Finder(corpus, track(corpus)), listed.documents)
    by_words = find_passages([entry for entry in listed.sentences if not is_id(entry)], sentences)
    by_id = _sentences_by_id(corpus, [entry.lower() for entry in listed.sentences if is_id(entry)])
    of_documents = corpus.select(tables.OCCURRENCES, "doc_id", documents)["sentence_id"]
    return Withholder(
        listed.terms, dict.fromkeys(by_words | by_id, "sentence") | dict.fromkeys(of_documents, "document")
    )


def withheld_documents(corpus: Corpus, finder: Finder, entries: list[str]) -> list[str]:
    """The listed documents, by name or by their id in a release, each with all that is inside it."""
    ids = _release_ids(corpus, {entry.lower() for entry in entries if is_id(entry)})
    found = finder.find(WITHHELD, "withhold.yaml", dict.fromkeys(entries, True), ids)
    if unknown := [entry for entry, name in found.items() if not name]:
        hints = (
            f"'{entry}' (the nearest is '{_nearest_id(entry, ids) if is_id(entry) else finder.names.nearest(entry)}')"
            for entry in unknown
        )
        raise SensicorpusError(f"withhold.yaml lists documents that are not in this corpus: {listing(hints, 5)}")
    chosen = set(found.values())
    return [
        doc_id
        for doc_id, file_id in finder.files.items()
        if doc_id in chosen
        or any(doc_id[at] in ".#/" and doc_id[:at] in chosen for at in range(len(file_id), len(doc_id)))
    ]


def _release_ids(corpus: Corpus, wanted: set[str]) -> dict[str, str]:
    if not wanted:
        return {}
    ids = corpus.frame(tables.DOCUMENTS, ["public_id", "doc_id"]).set_index("public_id")["doc_id"].to_dict()
    # The releases of 0.3.0 hashed a document's name and text.
    for batch in corpus.batches(tables.DOCUMENTS, ["doc_id", "text"]) if wanted - ids.keys() else ():
        for doc_id, text in zip(*batch.to_pydict().values(), strict=True):
            ids.setdefault(hashlib.sha256(f"{doc_id}\n{' '.join(text.split())}".encode()).hexdigest()[:16], doc_id)
    return ids


def _sentences_by_id(corpus: Corpus, entries: list[str]) -> set[str]:
    """An id changes with the masking, so the sentences that it first meant are noted."""
    meanings = Meanings(AnnotationFolder(corpus.annotation).meanings, SENTENCES)
    noted = {entry: meanings.records.get(entry, {}) for entry in entries}
    references = {
        entry: [Reference(entry, original, record.get("text", "")) for original in record.get("originals") or [""]]
        for entry, record in noted.items()
    }
    found = find_again((reference for each in references.values() for reference in each), places(corpus))
    meant = {entry: [place for reference in each for place in found[reference]] for entry, each in references.items()}
    if unknown := [entry for entry in entries if not meant[entry]]:
        ids = dict.fromkeys(place.sentence_id for place in places(corpus))
        hints = (
            f"{e} (it was: {noted[e]['text']})" if noted[e] else f"{e} (the nearest is {_nearest_id(e, ids)})"
            for e in unknown
        )
        raise SensicorpusError(f"withhold.yaml lists ids that are no sentence's: {listing(hints, 5)}")
    for entry, fitting in meant.items():
        originals = {*noted[entry].get("originals", ()), *(text_id(place.original) for place in fitting)}
        noted[entry] = {"originals": sorted(originals), "text": noted[entry].get("text") or fitting[0].shown}
    meanings.store(noted)
    return {place.sentence_id for fitting in meant.values() for place in fitting}


def _nearest_id(entry: str, ids: Mapping[str, object]) -> str:
    halves = [id for id in ids if id[:8] == entry[:8] or id[8:] == entry[8:]]
    return next(iter(get_close_matches(entry, halves or list(ids)[:10_000], 1, 0)), "none")
