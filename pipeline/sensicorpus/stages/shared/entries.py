"""Find the documents that a labels file or the withhold list names, and stop where a name has changed hands."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from sensicorpus.annotation.folder import AnnotationFolder
from sensicorpus.annotation.meanings import Documents, Meanings, Shifted, resolve_entries
from sensicorpus.annotation.register import Register
from sensicorpus.core import tables
from sensicorpus.labelling.labels_file import Entry, read_labels
from sensicorpus.labelling.names import DocumentNames
from sensicorpus.stages.corpus import Corpus
from sensicorpus.support.errors import SensicorpusError

LABELS, WITHHELD = "labels", "withheld documents"


class Finder:
    def __init__(self, corpus: Corpus, register: Register, as_typed: bool = False) -> None:
        documents = corpus.frame(tables.DOCUMENTS, ["doc_id", "file_id"])
        self.files = dict(zip(documents["doc_id"].tolist(), documents["file_id"].tolist(), strict=True))
        self.names = DocumentNames([*self.files, *self.files.values()])
        self._corpus, self._register, self.as_typed = corpus, register, as_typed

    def find(
        self, list_name: str, file_name: str, entries: dict[str, Any], ids: Mapping[str, str] | None = None
    ) -> dict[str, str | None]:
        """The document or whole file of each entry. `ids` has other ways to name one."""

        def matches(entry: str) -> list[str]:
            return [ids[entry.lower()]] if ids and entry.lower() in ids else self.names.matches(entry)

        meanings = Meanings(AnnotationFolder(self._corpus.annotation).meanings, list_name)
        documents = Documents(self._register, self.files, matches)
        try:
            return resolve_entries(
                meanings, entries, documents, must_cover=list_name == WITHHELD, as_typed=self.as_typed
            )
        except Shifted as shifted:
            raise SensicorpusError(
                f"{file_name} has names that are now those of other documents: {shifted}. Correct them. If they are "
                f"right as they stand, run: sensicorpus confirm {self._corpus.name}"
            ) from None


@dataclass
class ListedLabels:
    types: list[str] = field(default_factory=list)
    entries: dict[str, Entry] = field(default_factory=dict)  # by the document or whole file that each is about
    unmatched: list[str] = field(default_factory=list)
    followed: list[str] = field(default_factory=list)  # rows whose document has another name now


def listed_labels(corpus: Corpus, finder: Finder) -> ListedLabels:
    if not (path := corpus.params.labels or corpus.source.labels):
        return ListedLabels()
    file = read_labels(path, corpus.params.types)
    found = finder.find(LABELS, path.name, {entry.document: entry.labels for entry in file.entries})
    listed = ListedLabels(file.types)
    moved: dict[str, Entry] = {}
    for entry in file.entries:
        if not (doc_id := found[entry.document]):
            listed.unmatched.append(entry.document)
            continue
        is_followed = doc_id not in finder.names.matches(entry.document)
        listed.followed += [f"{entry.document} (now {doc_id})"] if is_followed else []
        merged = (moved if is_followed else listed.entries).setdefault(doc_id, Entry(doc_id))
        merged.metadata |= entry.metadata
        for type, label in entry.labels.items():
            if merged.labels.setdefault(type, label) != label:
                raise SensicorpusError(f"Two rows of {path.name} are about {doc_id}, and disagree on {type}.")
    listed.entries = moved | listed.entries  # a row under today's name is the later word
    return listed
