"""Scan files that are not in a corpus, with the pipeline's text handling and a corpus's detectors."""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import pyarrow as pa

from sensicorpus import reader
from sensicorpus.core import tables
from sensicorpus.core.params import Shared
from sensicorpus.core.tables import write_table
from sensicorpus.detectors import registry
from sensicorpus.detectors.base import Options
from sensicorpus.detectors.examining import Choice, Examined, Finding, as_rows, examine
from sensicorpus.detectors.outputs.listing import Listing
from sensicorpus.detectors.reading import Read, read_parts, shown_name
from sensicorpus.detectors.scanning import find_in_rows
from sensicorpus.detectors.screening.lessons import Finders, release_lessons
from sensicorpus.detectors.screening.promise import Promise
from sensicorpus.detectors.store import DetectorStore
from sensicorpus.formats.extraction import ExtractOptions
from sensicorpus.formats.parts import Part, parts_of
from sensicorpus.stages.corpus import Corpus
from sensicorpus.support.errors import SensicorpusError
from sensicorpus.support.files import atomic, cache_folder, list_files
from sensicorpus.support.workers import batched, map_batches
from sensicorpus.text.personal import KINDS
from sensicorpus.text.personal.policy import Policy
from sensicorpus.workflows.lessons import own_finders

SCHEMA = pa.schema(
    {"file": pa.string(), "page": pa.int64(), "start": pa.int64(), "end": pa.int64(), "part": pa.string()}
    | {"text": pa.string(), "type": pa.string(), "probability": pa.float64(), "flagged": pa.bool_()}
)


RECALL = 0.9
BATCH_BYTES, BYTES_OF_A_FILE = 400_000, 2000

__all__ = ["Examined", "Finding", "Scanner"]


@dataclass(frozen=True)
class Scanner:
    corpus: str
    store: DetectorStore
    finders: Finders
    extracting: ExtractOptions
    policy: Policy
    is_own: bool  # a corpus of this project, whose whole documents are at hand
    embeddings: Path | None

    @classmethod
    def open(cls, corpus: str) -> "Scanner":
        """For a corpus of this project, with its params; for a release folder or a DOI, with the defaults."""
        release, own = reader.open_release(corpus), Corpus.open(corpus) if corpus in reader.corpora() else None
        params = own.params if own else Shared()
        place = hashlib.sha256(str(release.folder.resolve()).encode()).hexdigest()[:16]
        folder, options = (
            own.processed / "detectors" if own else cache_folder("detectors", place),
            Options.from_params(params),
        )
        if own and not own.source.imported and (own.processed / tables.DOCUMENTS.file).exists():
            finders, is_own = own_finders(own, folder, options), True
        else:
            definitions = release.manifest["about"]["definitions"]
            finders = Finders(
                partial(release_lessons, release), release.manifest["files"], definitions, folder, options
            )
            is_own = False
        # Whatever the corpus was built with, a scanned page must be read.
        extracting = replace(ExtractOptions(**params.extract.model_dump()), ocr=True, keep_ocr=False)
        store, policy = DetectorStore(release, folder, options), Policy.of_release(release.manifest)
        return cls(corpus, store, finders, extracting, policy, is_own, options.embeddings)

    def types(self) -> list[str]:
        return self.store.release.types()

    def choose(
        self, types: list[str], detector: str, recall: float = RECALL, threshold: float | None = None
    ) -> dict[str, Choice]:
        """`detector` is a name or a saved one's file. It is trained if it has not been."""
        if not Path(detector).is_file():
            detector = registry.model_name(detector, registry.described())
        choices = {}
        for type in self.store.release.types(types):
            if detector == registry.DEFAULT:
                finder = self.finders.get(type)
                choices[type] = Choice(finder, finder.promise(recall, threshold))
            else:
                other = self.store.open(type, detector)
                words = f"{other.name} flags single sentences, and promises no recall."
                choices[type] = Choice(other, Promise(threshold or other.threshold, words))
        return choices

    def examine(self, name: str, data: bytes, types: list[str], detector: str, format: str = "") -> list[Examined]:
        """One file, or a pasted text with the format "text". `detector` is a name. Nothing is stored."""
        choices = self.choose(types, registry.model_name(detector, registry.described()))
        return self._examine(
            read_parts(self.extracting, self.policy.kinds, [(name, Part(name, data, format))]), choices
        )

    def scan(self, files: list[Path], choices: Mapping[str, Choice]) -> Iterator[list[Examined]]:
        """Batch by batch."""
        parts = (
            (shown_name(path), part) for path in files for part in parts_of(path, shown_name(path), self.extracting)
        )
        batches = batched(parts, BATCH_BYTES, lambda named: BYTES_OF_A_FILE + len(named[1].data or b""))
        for documents in map_batches(partial(read_parts, self.extracting, self.policy.kinds), batches):
            yield self._examine(documents, choices)

    def personal_data(self, examined: list[Examined]) -> list[list[tuple[int | None, str, str]]]:
        """For each document, the page, the kind and the words of every detail, whatever the corpus masks."""
        rows = as_rows([document.read for document in examined])
        found: list[list[tuple[int | None, str, str]]] = [[] for _ in examined]
        passages = (passage for document in examined for passage in document.read.passages)
        spans = find_in_rows(rows, replace(self.policy, public_names=()), KINDS, self.embeddings)
        for number, passage, own in zip(rows["doc_id"], passages, spans, strict=True):
            found[number] += [(passage["page"], kind, passage["original"][start:end]) for start, end, kind in own]
        return found

    def _examine(self, documents: list[Read], choices: Mapping[str, Choice]) -> list[Examined]:
        return examine(documents, choices, self.policy, self.is_own, self.embeddings)


def files_in(paths: Iterable[Path]) -> list[Path]:
    files = [file for path in paths for file in (list_files(path).values() if path.is_dir() else [path])]
    if not files:
        raise SensicorpusError(f"There are no files in {', '.join(map(str, paths))}.")
    return files


def sentence_rows(examined: Iterable[Examined]) -> pa.Table:
    """A row of SCHEMA for each passage and type."""
    rows = []
    for document in examined:
        flagged = {type: {start for start, _, _ in finding.passages} for type, finding in document.findings.items()}
        for at, passage in enumerate(document.read.passages):
            place = (document.name, *(passage[name] for name in ("page", "start", "end", "part", "text")))
            rows += [
                (*place, type, finding.chances[at], passage["start"] in flagged[type])
                for type, finding in document.findings.items()
            ]
    return pa.table(list(map(list, zip(*rows, strict=True))), schema=SCHEMA) if rows else SCHEMA.empty_table()


def json_lines(rows: pa.Table) -> str:
    return "".join(json.dumps(record) + "\n" for record in rows.to_pylist())


@contextmanager
def result_file(path: Path, scanner: Scanner) -> Iterator[Callable[[list[Examined]], object]]:
    if (ending := path.suffix.lower()) == ".parquet":
        with write_table(path, SCHEMA) as writer:
            yield lambda examined: writer.add(sentence_rows(examined))
    elif ending == ".jsonl":
        with atomic(path) as draft, draft.open("w", encoding="utf-8") as file:
            yield lambda examined: file.write(json_lines(sentence_rows(examined)))
    elif ending in (".xlsx", ".csv"):
        listing = Listing()
        yield lambda examined: listing.add(examined, scanner.personal_data(examined))
        listing.write(path)
    else:
        raise SensicorpusError(f"{path.name} must end in .xlsx, .csv, .jsonl or .parquet.")
