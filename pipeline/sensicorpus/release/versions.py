"""A release's version. Unless params give one, it counts the releases that have been published."""

import json
from pathlib import Path
from typing import Any

from sensicorpus.release.manifest import file_names
from sensicorpus.support.code import digest
from sensicorpus.support.errors import SensicorpusError
from sensicorpus.support.files import file_hash


def rows_digest(folder: Path) -> str:
    return digest((name, file_hash(folder / name)) for name in file_names(folder) if name.endswith(".parquet"))


def version_of(folder: Path, record_path: Path) -> str:
    """That of the last published release if the rows are the same, and otherwise the next major one."""
    try:
        record: dict[str, Any] = json.loads(record_path.read_bytes()) if record_path.exists() else {}
    except ValueError as error:
        raise SensicorpusError(f"{record_path} cannot be read: {error}") from error
    if not (last := record.get("released")):
        return "1.0.0"
    return (
        last["version"] if last["rows"] == rows_digest(folder) else f"{int(last['version'].partition('.')[0]) + 1}.0.0"
    )
