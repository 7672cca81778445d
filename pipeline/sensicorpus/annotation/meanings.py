"""What the names and ids that people typed meant when a build first read them.

A labels row or a withheld entry is only a name. After a move or a renumbering, that name may be another document's.
"""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sensicorpus.annotation import journal
from sensicorpus.annotation.register import Register
from sensicorpus.labelling.names import DocumentNames
from sensicorpus.support.errors import SensicorpusError, listing

_CHECKED = ""  # in place of an entry: how long the register was when the list was last found to be right


class Meanings:
    """The latest record on each entry of one list."""

    def __init__(self, path: Path, list_name: str) -> None:
        self._path, self._list = path, list_name
        lines = journal.read(path, lambda record: (record.pop("list"), record.pop("entry"), record))
        latest = {entry: record for name, entry, record in lines if name == list_name}
        self.records: dict[str, dict[str, Any]] = {entry: record for entry, record in latest.items() if record}

    def store(self, records: dict[str, dict[str, Any]]) -> None:
        """An entry that has left the list is forgotten, so that it can be typed anew."""
        after: dict[str, dict[str, Any]] = {entry: {} for entry in self.records} | records
        changed = {entry: record for entry, record in after.items() if record != self.records.get(entry)}
        journal.append(self._path, ({"list": self._list, "entry": entry} | record for entry, record in changed.items()))
        self.records = records


@dataclass(frozen=True)
class Documents:
    register: Register
    files: dict[str, str]  # each document's file, by doc_id
    matches: Callable[[str], list[str]]  # the documents or whole files that an entry names today


class Shifted(SensicorpusError):
    """Entries now name other documents than they did."""


def resolve_entries(
    meanings: Meanings,
    entries: dict[str, Any],
    documents: Documents,
    *,
    must_cover: bool = False,
    as_typed: bool = False,
) -> dict[str, str | None]:
    """The document or whole file that each entry means, or None. `entries` has what each says of its document.

    With `must_cover`, a document may not slip off the list. With `as_typed`, today's names are taken to be right.
    """
    register = documents.register
    named = {entry: documents.matches(entry) for entry in entries}
    checked = meanings.records.get(_CHECKED, {}).get("lines", 0)
    lost = register.names_lost(checked)
    stored = _typed_before_the_change(named, lost) | {e: r for e, r in meanings.records.items() if e != _CHECKED}
    meant = {entry: _follow(record, documents) for entry, record in stored.items()}
    said = {meant[entry]: record["says"] for entry, record in stored.items() if "says" in record}

    found: dict[str, str | None] = {}
    for entry, names in named.items():
        if len(names) > 1 and meant.get(entry) not in names:
            raise SensicorpusError(f"'{entry}' could mean {listing(names)}. Give its whole path and ending.")
        found[entry] = names[0] if len(names) == 1 else meant.get(entry)
    covered, given_up = set(found.values()), {meant[entry] for entry in stored if entry not in entries}

    def is_harmless(entry: str, now: str | None) -> bool:
        if not meant[entry] and now not in documents.files:  # a mailbox that lost its first message
            return True
        is_retyped = "says" not in stored[entry] and now in given_up
        if must_cover and meant[entry] and meant[entry] not in covered and not is_retyped:
            return False
        is_rewritten = stored[entry].get("says", entries[entry]) != entries[entry]
        return said[now] == entries[entry] if now in said else is_rewritten

    shifted = [e for e, now in found.items() if e in stored and now != meant[e] and not is_harmless(e, now)]
    checked_now = {_CHECKED: {"lines": len(register) if lost else checked}} if lost or checked else {}
    if shifted and not as_typed:
        meanings.store(stored | checked_now)  # what is typed after this message means today's documents
        lines = (f"'{entry}' meant the document that is now {meant[entry] or 'gone'}" for entry in shifted)
        raise Shifted(listing(lines, 8))

    firsts = {file: doc_id for doc_id, file in reversed(documents.files.items())}
    records = {entry: stored[entry] for entry in entries if entry in stored}
    for entry, now in found.items():
        if now and (now != meant.get(entry) or stored[entry].get("says") != entries[entry]):
            doc_id = now if now in documents.files else firsts[now]
            records[entry] = {"doc_id": doc_id, "content": register.contents[doc_id], "says": entries[entry]}
            records[entry] |= {"whole_file": True} if doc_id != now else {}
    if register.path:
        meanings.store(records | checked_now)
    return found


def _typed_before_the_change(named: dict[str, list[str]], lost: dict[str, str]) -> dict[str, dict[str, Any]]:
    """An entry that no build has read may be as old as the last one, and so mean who bore the name then."""
    old_names = DocumentNames(lost)
    was = {entry: names or old_names.matches(entry) for entry, names in named.items()}
    return {
        e: {"doc_id": names[0], "content": lost[names[0]]}
        for e, names in was.items()
        if len(names) == 1 and names[0] in lost
    }


def _follow(record: dict[str, Any], documents: Documents) -> str | None:
    doc_id = documents.register.follow(record["doc_id"], record["content"])
    return documents.files[doc_id] if doc_id and record.get("whole_file") else doc_id
