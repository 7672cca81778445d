"""Read withhold.yaml. What cannot be understood is an error, since passing it over would release something."""

import re
from dataclasses import dataclass, field, fields
from pathlib import Path

from sensicorpus.core.params import read_yaml
from sensicorpus.support.errors import SensicorpusError


@dataclass(frozen=True)
class WithholdList:
    documents: list[str] = field(default_factory=list)
    sentences: list[str] = field(default_factory=list)  # each an id, or words that the sentence holds
    terms: list[str] = field(default_factory=list)


def is_id(entry: str) -> bool:
    return bool(re.fullmatch(r"[0-9a-fA-F]{16}", entry))


def read_withhold_list(path: Path) -> WithholdList:
    written = (read_yaml(path, verbatim=True) if path.exists() else None) or {}
    if not isinstance(written, dict):
        raise SensicorpusError(f"{path.name} must have lists under documents:, sentences: and terms:.")
    lists: dict[str, list[str]] = {kind.name: [] for kind in fields(WithholdList)}
    for kind, entries in written.items():
        if str(kind).lower() not in lists:
            raise SensicorpusError(f"{path.name}: unknown key '{kind}'. The keys are documents, sentences and terms.")
        entries = entries or []
        if not isinstance(entries, list) or not all(isinstance(e, str) and any(map(str.isalnum, e)) for e in entries):
            raise SensicorpusError(
                f"{path.name}: {kind} must be a list of '- text' lines. Quote any that has a colon or a #."
            )
        lists[kind.lower()] += [entry.strip() for entry in entries]
    return WithholdList(**{kind: list(dict.fromkeys(entries)) for kind, entries in lists.items()})
