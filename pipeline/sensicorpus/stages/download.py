"""List a corpus's files, after downloading those that its source fetches."""

import hashlib
import os
from typing import Any

from sensicorpus.core import tables
from sensicorpus.sources.base import DERIVED, Job, SourceFile
from sensicorpus.stages.corpus import Corpus
from sensicorpus.support.errors import SensicorpusError, listing
from sensicorpus.support.files import file_hash, write_text
from sensicorpus.support.progress import counted, warn
from sensicorpus.support.workers import batched


def run(corpus: Corpus) -> str:
    corpus.raw.mkdir(parents=True, exist_ok=True)
    job = Job(corpus.params, corpus.raw)
    found = batched(corpus.source.files(job), 256)
    with (
        corpus.writer(tables.FILES) as files,
        corpus.writer(tables.SOURCE_LABELS) as labels,
        corpus.writer(tables.SOURCE_SPLITS) as splits,
        corpus.writer(tables.SOURCE_MARKS) as marks,
    ):
        for batch in counted(found, label="download", unit="files"):
            files.add_rows(_row(file, corpus) for file in batch)
            labels.add_rows(
                {"doc_id": file.doc_id, "type": type, "label": label}
                for file in batch
                for type, label in file.labels.items()
            )
            splits.add_rows({"doc_id": file.doc_id, "split": file.split} for file in batch if file.split)
            marks.add_rows(mark._asdict() for file in batch for mark in file.marks)
        if not files.rows:
            raise SensicorpusError(f"'{corpus.name}' has no files in {corpus.params.documents or corpus.raw}.")
    for outdated in set(corpus.raw.glob(f"{DERIVED}/*")) - job.derived_files:
        outdated.unlink()
    if not any(corpus.raw.iterdir()):  # DVC warns of an empty output
        write_text(corpus.raw / "README", "This corpus has nothing to download.\n")
    corpus.write_facts("download", {"missing": job.missing, **job.facts})
    if job.missing:
        warn(f"Building without {listing(job.missing)}. The release will say so.")
    return f"{files.rows:,} files" + (f", {len(job.missing):,} missing" if job.missing else "")


def _row(file: SourceFile, corpus: Corpus) -> dict[str, Any]:
    row = (
        dict.fromkeys(tables.METADATA, "")
        | file.metadata
        | {"doc_id": file.doc_id, "format": file.format, "name": file.name}
    )
    if file.path is None:
        return row | {
            "content": file.content,
            "sha256": None if file.content is None else hashlib.sha256(file.content).hexdigest(),
        }
    try:
        digest = file_hash(file.path) if file.path.is_file() else None
    except OSError:
        digest = None  # `extract` records the drop
    path = file.path.relative_to(corpus.root) if file.path.is_relative_to(corpus.root) else file.path
    return row | {"path": os.fsencode(path), "sha256": digest}
