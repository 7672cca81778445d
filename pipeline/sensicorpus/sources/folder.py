"""A user's own documents: every file under a folder. Those that the labels file does not judge stay unlabelled."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Self

from pydantic import model_validator

from sensicorpus.core.params import Params
from sensicorpus.labelling.labels_file import read_labels
from sensicorpus.labelling.names import DocumentNames
from sensicorpus.sources.base import Job, Source, SourceFile
from sensicorpus.support.errors import SensicorpusError, listing
from sensicorpus.support.files import file_stamp, list_files


class FolderParams(Params):
    @model_validator(mode="after")
    def _check_given(self) -> Self:
        if not (self.documents and self.labels):
            raise ValueError("a folder source needs both 'documents' and 'labels'")
        return self


def files_in(folder: Path, labels: Path, types: list[str] | None) -> Iterator[SourceFile]:
    """The labels themselves are left for `silver` to read, so that changing one reruns nothing before it."""
    paths = list_files(folder, without=labels)
    names = DocumentNames(paths)
    metadata = {(*names.matches(entry.document),): entry.metadata for entry in read_labels(labels, types).entries}
    for doc_id, path in paths.items():
        yield SourceFile(doc_id, path, metadata=metadata.get((doc_id,), {}))


def files(job: Job) -> Iterator[SourceFile]:
    return files_in(job.params.documents, job.params.labels, job.params.types)


def check(params: Params) -> list[str]:
    assert params.documents and params.labels
    labels_file, paths = read_labels(params.labels, params.types), list_files(params.documents, without=params.labels)
    names = DocumentNames(paths)
    if not any(names.matches(entry.document) for entry in labels_file.entries):
        named = listing((entry.document for entry in labels_file.entries), 3)
        raise SensicorpusError(
            f"{params.labels.name} names {named}, but {params.documents} holds {listing(paths, 3)}. None match."
        )
    return labels_file.types


def stamps(found: Iterable[SourceFile]) -> list[object]:
    return [(file.doc_id, file_stamp(file.path), file.metadata) for file in found]


SOURCE = Source(
    "folder", files, params=FolderParams, check=check, watch=lambda params: stamps(files(Job(params, Path())))
)
