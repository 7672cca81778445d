"""Append-only JSON Lines files. One record a line diffs and merges in Git, and a later record overrides an earlier."""

import json
import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

from filelock import FileLock

from sensicorpus.support.errors import SensicorpusError

Record = TypeVar("Record")


def read(path: Path, convert: Callable[[Any], Record]) -> list[Record]:
    """Each line through `convert`. A last line that a crash cut short was never acknowledged, and is passed over."""
    if not path.exists():
        return []
    content = path.read_bytes()
    records = []
    for number, line in enumerate(content[: _whole_length(content)].split(b"\n"), 1):
        if line.strip():
            try:
                records.append(convert(json.loads(line)))
            except (ValueError, KeyError, TypeError, AttributeError) as error:
                problem = f"it lacks {error}" if isinstance(error, KeyError) else str(error)
                conflict = line.startswith((b"<<<<<<<", b"=======", b">>>>>>>"))
                problem = "a Git merge conflict; keep both sides" if conflict else problem
                raise SensicorpusError(f"{path}, line {number}: {problem}.") from error
    return records


def append(path: Path, records: Iterable[dict[str, Any]]) -> None:
    """Add records, all or none, and return only once they are on disk."""
    lines = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records).encode()
    if not lines:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_name(f".{path.name}.lock")), path.open("a+b", buffering=0) as file:
        length = file.seek(0, os.SEEK_END)
        file.seek(max(length - 1, 0))
        if file.read(1) not in (b"", b"\n"):
            content = path.read_bytes()
            length = _whole_length(content)
            lines = b"\n" + lines if length == len(content) else lines
            file.truncate(length)
        try:
            while lines:
                lines = lines[file.write(lines) :]
            os.fsync(file.fileno())
        except OSError:
            file.truncate(length)
            raise


def _whole_length(content: bytes) -> int:
    last_line = content.rfind(b"\n") + 1
    try:
        json.loads(content[last_line:])
    except ValueError:
        # A line that ends as a record does was typed wrongly, not cut short: reading it names the fault.
        return len(content) if content.rstrip().endswith(b'"}') and not content.endswith(b"\n") else last_line
    return len(content)
