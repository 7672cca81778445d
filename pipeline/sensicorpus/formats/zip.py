"""Zip archives. Their files are known by their paths."""

from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO
from itertools import accumulate
from zipfile import ZipFile, ZipInfo

from sensicorpus.formats.documents import Document, Drop, ExtractOptions, Format, Member, Reading, Sample, Unreadable
from sensicorpus.support.isolation import describe

# Each file counts as this many bytes at least, which also limits their number.
_LEAST_BYTES = 4096
# These mark a program's own format, whose parts are no documents.
_PACKAGE_PARTS = {"[Content_Types].xml", "mimetype"}
_IS_ENCRYPTED = 0x1
_DEEPEST_LOOK = 10


def _recognises(sample: Sample) -> bool:
    return sample.is_zip and _PACKAGE_PARTS.isdisjoint(sample.entries)


def _read(data: bytes, options: ExtractOptions) -> Reading:
    with ZipFile(BytesIO(data)) as archive:
        if any(total > options.most_expanded_bytes for total in accumulate(_sizes(archive, _DEEPEST_LOOK))):
            raise Unreadable("expands_too_far")
        return Reading(Document(), [_member(archive, entry, options) for entry in _files(archive)], holds="files")


def _files(archive: ZipFile) -> list[ZipInfo]:
    """Without the icons and window positions that macOS packs beside each file."""
    files = [entry for entry in archive.infolist() if not entry.is_dir() and not entry.filename.startswith("__MACOSX/")]
    return sorted(files, key=lambda entry: entry.filename)


def _sizes(archive: ZipFile, depth: int) -> Iterator[int]:
    """The declared sizes, also within inner archives. No more is ever unpacked than was declared."""
    yield from (max(entry.file_size, _LEAST_BYTES) for entry in archive.infolist())
    for entry in archive.infolist():
        if depth and entry.filename.lower().endswith(".zip"):
            with suppress(Exception), ZipFile(BytesIO(_unpack(archive, entry))) as inner:  # Told when it is read.
                yield from _sizes(inner, depth - 1)


def _member(archive: ZipFile, entry: ZipInfo, options: ExtractOptions) -> Member:
    path = entry.filename.replace("\\", "/").lstrip("/")
    if entry.flag_bits & _IS_ENCRYPTED:
        return Member(path, b"", drops=(Drop(None, "password"),))
    if entry.file_size > options.most_bytes:
        return Member(path, b"", drops=(Drop(None, "file_too_large"),))
    try:
        return Member(path, _unpack(archive, entry))
    except MemoryError:
        raise
    except Exception as error:  # Each kind of compression fails with a class of its own.
        return Member(path, b"", drops=(Drop(None, "unreadable", describe(error)),))


def _unpack(archive: ZipFile, entry: ZipInfo) -> bytes:
    with archive.open(entry) as file:
        return file.read(entry.file_size)


FORMAT = Format("zip", _read, _recognises, is_general=True)
