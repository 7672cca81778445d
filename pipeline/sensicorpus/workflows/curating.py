"""Edit the two files that curators write by hand, keeping their comments."""

import datetime
from pathlib import Path
from typing import Any

from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.scalarstring import DoubleQuotedScalarString, LiteralScalarString

from sensicorpus.core.ids import type_key
from sensicorpus.core.params import read_yaml
from sensicorpus.release.withhold_list import read_withhold_list
from sensicorpus.support.decoding import decode
from sensicorpus.workflows.scaffold import round_trip_yaml, save_yaml


def define(path: Path, type: str, definition: str) -> None:
    content = _load(path)
    key = next((key for key in content if type_key(str(key)) == type_key(type)), type)
    content[key] = LiteralScalarString(definition) if "\n" in definition else DoubleQuotedScalarString(definition)
    save_yaml(path, content)


def withhold(path: Path, kind: str, entry: str, by: str) -> None:
    if entry in getattr(read_withhold_list(path), kind):
        return
    content = _load(path)
    key = next((key for key in content if key.lower() == kind), kind)
    entries = content[key] = content.get(key) or CommentedSeq()
    entries.fa.set_block_style()
    entries.append(DoubleQuotedScalarString(entry))
    entries.yaml_add_eol_comment(f"{by}, {datetime.date.today()}", len(entries) - 1, column=0)
    save_yaml(path, content)


def stop_withholding(path: Path, kind: str, entry: str) -> None:
    content = _load(path)
    for key, entries in (read_yaml(path, verbatim=True) or {}).items():  # as typed: an id may look like a number
        for at in reversed(range(len(entries or ()))):
            if key.lower() == kind and entries[at].strip() == entry:
                del content[key][at]
    save_yaml(path, content)


def _load(path: Path) -> Any:
    text = decode(path.read_bytes()) if path.exists() else ""
    if (content := round_trip_yaml().load(text)) is None:  # nothing but comments
        content = CommentedMap()
        if text.strip():
            content.yaml_set_start_comment(text.strip())
    return content
