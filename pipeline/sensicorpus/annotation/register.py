"""The register of a corpus's documents: under which names and with which contents each has been seen.

People's work names a document as it was seen at the time. The register says where that document is now.
"""

from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from sensicorpus.annotation import journal
from sensicorpus.annotation.sightings import Sighting, is_position, match, short_hash


@dataclass(frozen=True)
class _Line:
    key: str  # the same for a document for good
    public_id: str
    seen: Sighting
    gone: bool = False

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> "_Line":
        return cls(record.pop("key"), record.pop("public_id"), gone=record.pop("gone", False), seen=Sighting(**record))

    def record(self) -> dict[str, Any]:
        return {"key": self.key, "public_id": self.public_id, **asdict(self.seen)} | (
            {"gone": True} if self.gone else {}
        )


@dataclass
class Register:
    """Without a `path` the documents' names are permanent, and nothing is stored."""

    path: Path | None
    salt: str
    contents: dict[str, str] = field(default_factory=dict)  # of today's documents, by doc_id

    def __post_init__(self) -> None:
        self._lines: list[_Line] = []
        self._latest: dict[str, _Line] = {}
        self._keys: dict[tuple[str, str | None], str] = {}
        self._first_names: dict[str, str] = {}
        self._take_in(journal.read(self.path, _Line.from_record) if self.path else [])

    def __len__(self) -> int:
        return len(self._lines)

    def update(self, contents: dict[str, str], look_at: Callable[[set[str]], Iterable[Sighting]]) -> None:
        """Enter today's documents. `look_at` is asked only about those that were never seen as they are."""
        self.contents = contents
        if not self.path:
            return
        known = {(line.seen.doc_id, line.seen.content): line.seen for line in self._lines}
        if unknown := {doc_id for doc_id, content in contents.items() if (doc_id, content) not in known}:
            known |= {(seen.doc_id, seen.content): seen for seen in look_at(unknown)}
        now = [known[pair] for pair in contents.items()]
        # Those that are still here choose first.
        earlier = sorted(self._latest.values(), key=lambda line: line.gone)
        found = match({line.key: line.seen for line in earlier}, {line.key for line in earlier if line.gone}, now)
        claimed = {seen.doc_id for seen in found.values()}
        for seen in now:
            if seen.doc_id not in claimed:
                key = short_hash(f"{seen.doc_id}\n{seen.content}")
                while key in self._latest:
                    key = short_hash(key)
                found[key] = seen
        changes = [line for line in self._lines_for(found) if line != self._latest.get(line.key)]
        journal.append(self.path, (line.record() for line in changes))
        self._take_in(changes)

    def follow(self, doc_id: str, content: str | None) -> str | None:
        """Today's name of a document that was seen so. Without `content`, it is the first that bore the name."""
        if key := self._keys.get((doc_id, content)):
            return None if self._latest[key].gone else self._latest[key].seen.doc_id
        if self.path and content:  # from a clone whose register has not come along
            if same := [name for name, own in self.contents.items() if own == content]:
                return doc_id if doc_id in same else same[0]
            if is_position(doc_id):
                return None
        return doc_id if doc_id in self.contents else None

    def knows(self, doc_id: str, content: str | None) -> bool:
        """Whether a document that is not found is known to be gone."""
        return not self.path or (doc_id, content) in self._keys

    def public_ids(self) -> dict[str, str]:
        """By doc_id. They are made from serial numbers, and so tell nothing of a document's name or text."""
        if not self.path:
            return {doc_id: self._serial(number, len(self.contents)) for number, doc_id in enumerate(self.contents)}
        return {line.seen.doc_id: line.public_id for line in reversed(self._latest.values()) if not line.gone}

    def first_names(self) -> dict[str, str]:
        """By doc_id, the name that each document was first seen under."""
        present = (line for line in reversed(self._latest.values()) if not line.gone)
        return {doc_id: doc_id for doc_id in self.contents} | {
            line.seen.doc_id: self._first_names[line.key] for line in present
        }

    def oldest_first(self) -> dict[str, str]:
        """By doc_id, in the order of their arrival, a name for each document that never changes and that is public."""
        if not self.path:
            return {doc_id: doc_id for doc_id in self.contents}
        public_ids = self.public_ids()
        return {line.seen.doc_id: public_ids[line.seen.doc_id] for line in self._latest.values() if not line.gone}

    def names_lost(self, since: int) -> dict[str, str]:
        """The names that documents have lost since the register had so many lines, each with the content it had."""
        lost: dict[str, str] = {}
        before: dict[str, _Line] = {}
        for number, line in enumerate(self._lines):
            was = before.get(line.key)
            if number >= since and was and not was.gone and (line.gone or line.seen.doc_id != was.seen.doc_id):
                lost.setdefault(was.seen.doc_id, was.seen.content)
            before[line.key] = line
        return lost

    def _lines_for(self, found: dict[str, Sighting]) -> Iterable[_Line]:
        holders: dict[str, str] = {}
        keys = list(self._latest | found)
        for number, key in enumerate(keys):
            if key not in found:
                yield _Line(key, self._latest[key].public_id, self._latest[key].seen, gone=True)
                continue
            public_id = self._latest[key].public_id if key in self._latest else self._serial(number, len(keys))
            # Two clones may have given one id to different documents.
            while holders.setdefault(public_id, found[key].doc_id) != found[key].doc_id:
                public_id = short_hash(public_id)
            yield _Line(key, public_id, found[key])

    def _serial(self, number: int, total: int) -> str:
        return short_hash(f"{self.salt}: {number} of {total}")

    def _take_in(self, lines: list[_Line]) -> None:
        self._lines += lines
        for line in lines:
            self._latest[line.key] = line
            self._keys[line.seen.doc_id, line.seen.content] = line.key
            self._keys.setdefault((line.seen.doc_id, None), line.key)
            self._first_names.setdefault(line.key, line.seen.doc_id)
