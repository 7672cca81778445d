"""A user's own documents: every file under a folder. Those that the labels file does not judge stay unlabelled."""

import os
from collections.abc import Iterator
from pathlib import Path

from sensicorpus.errors import SensicorpusError
from sensicorpus.labelling.labels_file import DocumentNames, read_labels
from sensicorpus.sources.base import Job, Source, SourceFile


def list_files(folder: Path, without: Path | None = None) -> dict[str, Path]:
    """Every file by its document id: its path within the folder. Links are followed, each folder once."""
    if not folder.is_dir():
        raise SensicorpusError(f"The documents folder {folder} does not exist.")
    found, seen = {}, set()
    for parent, folders, names in os.walk(folder, onerror=_stop, followlinks=True):
        real = Path(parent).resolve()
        folders[:] = [] if real in seen else sorted(name for name in folders if name != ".git")
        for name in [] if real in seen else names:
            path = Path(parent, name)
            if not (without and name == without.name and path.resolve() == without.resolve()):
                found[os.fsencode(path.relative_to(folder).as_posix()).decode(errors="backslashreplace")] = path
        seen.add(real)
    return dict(sorted(found.items()))


def _stop(error: OSError) -> None:
    raise error


def files_in(folder: Path, labels: Path, types: list[str] | None) -> Iterator[SourceFile]:
    """The labels themselves are left for `silver` to read, so that changing one reruns nothing before it."""
    paths = list_files(folder, without=labels)
    names = DocumentNames(paths)
    metadata = {names.find(entry.document): entry.metadata for entry in read_labels(labels, types).entries}
    for doc_id, path in paths.items():
        yield SourceFile(doc_id, path, metadata=metadata.get(doc_id, {}))


def files(job: Job) -> Iterator[SourceFile]:
    assert job.params.documents and job.params.labels
    return files_in(job.params.documents, job.params.labels, job.params.types)


SOURCE = Source(files)
