"""Atomic writes, file hashes, folder listings and the user's cache folder."""

import hashlib
import json
import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath

from sensicorpus.support.errors import SensicorpusError


def cache_folder(*parts: str) -> Path:
    """A folder in the cache that all of a user's projects share."""
    default = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "sensicorpus"
    folder = Path(os.environ.get("SENSICORPUS_CACHE") or default).joinpath(*parts)
    folder.mkdir(parents=True, exist_ok=True)
    return folder


@contextmanager
def atomic(target: Path) -> Iterator[Path]:
    """Yield a path to write a file or a folder at. It becomes `target` only if the block succeeds."""
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{target.name[:100]}.{secrets.token_hex(4)}.tmp")
    try:
        yield draft
        if draft.is_dir() and target.is_dir():
            # A folder cannot be renamed over another, and deleting in place would show half of the old one.
            old = target.rename(draft.with_suffix(".old.tmp"))
            draft.rename(target)
            shutil.rmtree(old)
        else:
            draft.replace(target)
    finally:
        remove(draft)


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    elif path.exists():
        path.unlink()


def write_text(target: Path, text: str) -> None:
    with atomic(target) as draft:
        draft.write_text(text, encoding="utf-8", newline="\n")


def write_json(target: Path, value: object) -> None:
    write_text(target, json.dumps(value, indent=2, ensure_ascii=False) + "\n")


def file_hash(path: Path, algorithm: str = "sha256") -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, algorithm).hexdigest()


def list_files(folder: Path, without: Iterable[Path | None] = ()) -> dict[str, Path]:
    """Every file by its path within the folder, but for those in `without`. Links are followed, each folder once."""
    if not folder.is_dir():
        raise SensicorpusError(f"The documents folder {folder} does not exist.")
    left_out = {path.resolve() for path in without if path} - {folder.resolve()}
    found, seen, names_left_out = {}, set(left_out), {path.name for path in left_out}
    for parent, folders, names in os.walk(folder, onerror=_stop, followlinks=True):
        real = Path(parent).resolve()
        folders[:] = [] if real in seen else sorted(name for name in folders if name != ".git")
        for name in [] if real in seen else names:
            path = Path(parent, name)
            if not (name in names_left_out and path.resolve() in left_out):
                found[os.fsencode(path.relative_to(folder).as_posix()).decode(errors="backslashreplace")] = path
        seen.add(real)
    return dict(sorted(found.items()))


def _stop(error: OSError) -> None:
    raise error


def stays_inside(name: str) -> bool:
    """Whether a path from an archive, a server or a manifest stays in the folder that it is joined to."""
    path = PurePosixPath(name.replace("\\", "/"))
    return not path.is_absolute() and ".." not in path.parts and name[1:3] not in (":/", ":\\")


def file_stamp(path: Path | None) -> object:
    """Enough to tell that a file may have changed."""
    try:
        status = path.stat() if path else None
    except OSError:
        return None
    return status and (str(path), status.st_size, status.st_mtime_ns, status.st_ctime_ns)
