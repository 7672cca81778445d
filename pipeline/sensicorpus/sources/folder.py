"""A user's own documents: every file under a folder or in a zip file. Those that nothing judges stay unlabelled."""

import shutil
import zipfile
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from sensicorpus.core.params import Params
from sensicorpus.labelling.labels_file import read_labels
from sensicorpus.labelling.names import DocumentNames
from sensicorpus.sources.base import Job, Source, SourceFile
from sensicorpus.sources.own import OwnParams, listed_types
from sensicorpus.support.errors import SensicorpusError
from sensicorpus.support.files import file_stamp, list_files

# A zip file may unpack to this many times its size, or to this many bytes if that is more.
MOST_EXPANSION, ALWAYS_UNPACKED = 100, 400 << 20


def files_in(paths: dict[str, Path | None], labels: Path | None, types: list[str] | None) -> Iterator[SourceFile]:
    """The labels themselves are left for `silver` to read, so that changing one reruns nothing before it."""
    names, entries = DocumentNames(paths), read_labels(labels, types).entries if labels else []
    metadata = {(*names.matches(entry.document),): entry.metadata for entry in entries if entry.metadata}
    for doc_id, path in paths.items():
        yield SourceFile(doc_id, path, metadata=metadata.get((doc_id,), {}))


def files(job: Job) -> Iterator[SourceFile]:
    params = job.params
    return files_in(_unpacked(job) if _is_zip(params) else _listing(params), params.labels, params.types)


def _is_zip(params: OwnParams) -> bool:
    return params.documents.is_file() and params.documents.suffix.lower() == ".zip"


def _listing(params: OwnParams) -> dict[str, Path | None]:
    if _is_zip(params):
        with _open_zip(params.documents) as archive:
            return dict.fromkeys(_members(archive), params.documents)
    if params.documents.is_file():
        return {params.documents.name: params.documents}
    return dict(list_files(params.documents, without=[params.labels, params.spans, params.redacted]))


def _open_zip(path: Path) -> zipfile.ZipFile:
    try:
        archive = zipfile.ZipFile(path)
    except zipfile.BadZipFile as error:
        raise SensicorpusError(f"{path.name} is damaged: {error}") from error
    if (size := sum(member.file_size for member in archive.infolist())) > max(
        MOST_EXPANSION * path.stat().st_size, ALWAYS_UNPACKED
    ):
        raise SensicorpusError(
            f"{path.name} is refused: it would expand to {size >> 20:,} MB, over {MOST_EXPANSION} times its size."
        )
    return archive


def _members(archive: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    members: dict[str, zipfile.ZipInfo] = {}
    for member in archive.infolist():
        name = member.filename.replace("\\", "/")
        if not name.endswith("/") and not name.startswith("__MACOSX/"):
            while name in members:
                name += "~"
            members[name] = member
    return dict(sorted(members.items()))


def _unpacked(job: Job) -> dict[str, Path | None]:
    def unpack(member: zipfile.ZipInfo, target: Path) -> None:
        with archive.open(member) as packed, target.open("wb") as file:
            shutil.copyfileobj(packed, file)

    with _open_zip(job.params.documents) as archive:
        members = _members(archive).items()
        return {name: job.derived([name, m.CRC, m.file_size], "", partial(unpack, m)) for name, m in members}


def stamps(paths: dict[str, Path | None], labels: Path | None, params: Params) -> Iterable[object]:
    return ((file.doc_id, file_stamp(file.path), file.metadata) for file in files_in(paths, labels, params.types))


SOURCE = Source(
    "folder",
    files,
    params=OwnParams,
    check=lambda params: listed_types(params, _listing(params)),
    watch=lambda params: stamps(_listing(params), params.labels, params),
)
