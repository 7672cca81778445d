"""Scan files that are not in a corpus, with the pipeline's text handling and a corpus's detectors."""

import hashlib
import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import pandas as pd
import pyarrow as pa

from sensicorpus import reader
from sensicorpus.core.params import Shared
from sensicorpus.core.tables import write_table
from sensicorpus.detectors.base import Detector, Options
from sensicorpus.detectors.reading import read_files
from sensicorpus.detectors.scanning import COLUMNS, score
from sensicorpus.detectors.store import DetectorStore
from sensicorpus.formats.extraction import ExtractOptions
from sensicorpus.stages.corpus import Corpus
from sensicorpus.support.errors import SensicorpusError
from sensicorpus.support.files import atomic, cache_folder, list_files
from sensicorpus.support.workers import batched, map_batches
from sensicorpus.text.personal.policy import Policy

SCHEMA = pa.schema(
    {"file": pa.string(), "page": pa.int64(), "start": pa.int64(), "end": pa.int64(), "part": pa.string()}
    | {"text": pa.string(), "type": pa.string(), "probability": pa.float64(), "flagged": pa.bool_()}
)


@dataclass(frozen=True)
class Scanner:
    corpus: str
    store: DetectorStore
    extracting: ExtractOptions
    policy: Policy

    @classmethod
    def open(cls, corpus: str) -> "Scanner":
        """For a corpus of this project, with its params; for a release folder or a DOI, with the defaults."""
        release = reader.open_release(corpus)
        if corpus in reader.corpora():
            own = Corpus.open(corpus)
            params: Shared = own.params
            folder = own.processed / "detectors"
        else:
            place = str(release.folder.resolve())
            params, folder = Shared(), cache_folder("detectors", hashlib.sha256(place.encode()).hexdigest()[:16])
        store = DetectorStore(release, folder, Options.from_params(params))
        # Whatever the corpus was built with, a scanned page must be read.
        extracting = replace(ExtractOptions(**params.extract.model_dump()), ocr=True, keep_ocr=False)
        return cls(corpus, store, extracting, Policy.of_release(release.manifest))

    def scan(
        self, paths: list[Path], detectors: Mapping[str, Detector], threshold: float | None
    ) -> Iterator[tuple[pd.DataFrame, list[str]]]:
        """For each batch of files: a row of SCHEMA for each passage and type, and what could not be read."""
        files = [file for path in paths for file in (list_files(path).values() if path.is_dir() else [path])]
        if not files:
            raise SensicorpusError(f"There are no files in {', '.join(map(str, paths))}.")
        batches = batched(files, 400_000, lambda path: 2000 + (path.stat().st_size if path.is_file() else 0))
        for found, unread in map_batches(partial(read_files, self.extracting, self.policy.kinds), batches):
            rows = pd.DataFrame(found, columns=COLUMNS)
            scored = [
                rows.assign(
                    type=type, probability=values, flagged=pd.Series(values) >= (threshold or detectors[type].threshold)
                )
                for type, values in score(rows, detectors, self.policy).items()
            ]
            yield pd.concat(scored).sort_index(kind="stable").rename(columns={"doc_id": "file"})[SCHEMA.names], unread


def json_lines(rows: pd.DataFrame) -> str:
    records = pa.Table.from_pandas(rows, SCHEMA, preserve_index=False).to_pylist()
    return "".join(json.dumps(record) + "\n" for record in records)


@contextmanager
def result_file(path: Path) -> Iterator[Callable[[pd.DataFrame], object]]:
    if path.suffix.lower() == ".parquet":
        with write_table(path, SCHEMA) as writer:
            yield writer.add_frame
    elif path.suffix.lower() == ".jsonl":
        with atomic(path) as draft, draft.open("w", encoding="utf-8") as file:
            yield lambda rows: file.write(json_lines(rows))
    else:
        raise SensicorpusError(f"{path.name} must end in .jsonl or .parquet.")
