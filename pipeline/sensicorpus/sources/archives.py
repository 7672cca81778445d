"""Stream chosen members out of a compressed tar archive, without unpacking it."""

import gzip
import tarfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO

from sensicorpus.support.errors import SensicorpusError
from sensicorpus.support.files import stays_inside
from sensicorpus.support.progress import bar
from sensicorpus.support.workers import core_count


def members(path: Path, wanted: Callable[[str], bool]) -> Iterator[tuple[str, bytes]]:
    """The name and content of each wanted file."""
    try:
        with _decompressed(path) as stream, tarfile.open(fileobj=stream, mode="r|", bufsize=1 << 16) as archive:
            for member in bar(iter(archive.next, None), label=path.name, unit="members"):
                archive.members.clear()  # type: ignore[attr-defined]  # tarfile would keep every header
                if not stays_inside(member.name) or member.issym() or member.islnk():
                    raise SensicorpusError(f"{path.name} is refused: its member '{member.name}' points outside it.")
                if member.isfile() and wanted(member.name) and (file := archive.extractfile(member)):
                    yield member.name, file.read()
    except (tarfile.TarError, EOFError, zlib.error, gzip.BadGzipFile, RuntimeError, ValueError) as error:
        raise SensicorpusError(f"{path} is damaged ({error}). Move it away to download a new copy.") from error


def _decompressed(path: Path) -> IO[bytes]:
    if path.suffix == ".bz2":
        import indexed_bzip2

        return indexed_bzip2.open(str(path), parallelization=core_count())
    return gzip.open(path)  # type: ignore[return-value]
