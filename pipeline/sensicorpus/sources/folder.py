"""A user's own documents: every file under a folder. Those that the labels file does not judge stay unlabelled."""

from collections.abc import Iterator
from pathlib import Path

from sensicorpus.labelling.labels_file import DocumentNames, read_labels
from sensicorpus.sources.base import Job, Source, SourceFile
from sensicorpus.support.files import list_files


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
