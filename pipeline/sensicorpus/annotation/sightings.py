"""Tell which of today's documents are the ones that an earlier build saw."""

import hashlib
import heapq
import os
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass

SKETCH_SIZE = 24  # the smallest hashes of a text's runs of three words
LEAST_LIKENESS = 0.5  # of an edited document's runs of words, to those that it had
_POSITION = re.compile(r"#\d+|\.\d+~*(?:$|/)")  # of a message in a mailbox, a row in a table, or an attachment


@dataclass(frozen=True)
class Sighting:
    """A document as one build saw it."""

    doc_id: str
    content: str  # a hash of its bytes
    text: str = ""  # a hash of its words
    heading: str = ""  # a hash of its title and date
    sketch: str = ""

    @classmethod
    def of(cls, doc_id: str, content: str, text: str, heading: str) -> "Sighting":
        words = text.casefold().split()
        runs = {zlib.crc32(" ".join(run).encode()) for run in zip(words, words[1:], words[2:], strict=False)}
        sketch = "".join(f"{run:08x}" for run in heapq.nsmallest(SKETCH_SIZE, runs))
        return cls(doc_id, content, short_hash(" ".join(words)) if words else "", short_hash(heading)[:8], sketch)

    @property
    def runs(self) -> set[str]:
        return {self.sketch[at : at + 8] for at in range(0, len(self.sketch), 8)}


def short_hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]


def is_position(doc_id: str) -> bool:
    """Whether the name only says where a document stands, so that another may come to bear it unnoticed."""
    return bool(_POSITION.search(doc_id))


def match(earlier: dict[str, Sighting], gone: set[str], now: list[Sighting]) -> dict[str, Sighting]:
    """For each key of `earlier`, the document that it is now. Those that were `gone` have lost the claim to a name."""
    matcher = _Matcher(earlier, now)
    matcher.pair(lambda seen: (seen.doc_id, seen.content))
    matcher.pair(lambda seen: seen.content)
    matcher.pair(lambda seen: seen.text and (seen.doc_id, seen.text))
    matcher.pair(lambda seen: seen.text)
    matcher.pair_edited_in_place(gone, needs_likeness=True)
    matcher.pair_edited_and_moved()
    matcher.pair_with_only_copy()
    matcher.pair_edited_in_place(gone, needs_likeness=False)
    return matcher.found


class _Matcher:
    """Pairs the surest first. Two clones may each have given one document a key, so several can share it."""

    def __init__(self, earlier: dict[str, Sighting], now: list[Sighting]) -> None:
        self.found: dict[str, Sighting] = {}
        self._lost = dict(earlier)
        self._now = {seen.doc_id: seen for seen in now}
        self._free = dict(self._now)
        self._moved_to: set[str] = set()

    def pair(self, by: Callable[[Sighting], Hashable]) -> None:
        """Among equal candidates, each takes the one whose path ends most like its own."""
        candidates: dict[Hashable, dict[str, Sighting]] = defaultdict(dict)
        for seen in self._free.values():
            if value := by(seen):
                candidates[value][seen.doc_id] = seen
        taken: dict[tuple[str, str], Sighting] = {}
        for key, was in list(self._lost.items()):
            if (was.doc_id, was.content) not in taken and (equal := candidates.get(by(was))):
                name = max(equal, key=lambda name: len(os.path.commonprefix([name[::-1], was.doc_id[::-1]])))
                taken[was.doc_id, was.content] = equal.pop(name)
            if (was.doc_id, was.content) in taken:
                self._take(key, taken[was.doc_id, was.content])

    def pair_edited_in_place(self, gone: set[str], needs_likeness: bool) -> None:
        for key, was in list(self._lost.items()):
            if not (seen := self._now.get(was.doc_id)) or seen.doc_id in self._moved_to:
                continue
            if needs_likeness:
                fits = _is_edit(was, seen) and (seen.doc_id in self._free or key not in gone)
            else:
                fits = seen.doc_id in self._free and key not in gone and not is_position(was.doc_id)
            if fits:
                self._take(key, seen)

    def pair_edited_and_moved(self) -> None:
        holders: dict[str, list[str]] = defaultdict(list)
        for seen in self._free.values() if self._lost else ():
            for run in seen.runs:
                holders[run].append(seen.doc_id)
        for key, was in list(self._lost.items()):
            shared = Counter(name for run in was.runs for name in holders.get(run, ()) if name in self._free)
            alike = [name for name, _ in shared.most_common(2) if _is_edit(was, self._now[name])]
            if len(alike) == 1:
                self._take(key, self._now[alike[0]])

    def pair_with_only_copy(self) -> None:
        copies: dict[str, list[Sighting]] = defaultdict(list)
        for seen in self._now.values() if self._lost else ():
            copies[seen.content].append(seen)
        for key, was in list(self._lost.items()):
            if was.text and len(copies[was.content]) == 1:
                self._take(key, copies[was.content][0])

    def _take(self, key: str, seen: Sighting) -> None:
        if self._lost.pop(key).doc_id != seen.doc_id:
            self._moved_to.add(seen.doc_id)
        self._free.pop(seen.doc_id, None)
        self.found[key] = seen


def _is_edit(was: Sighting, seen: Sighting) -> bool:
    """A reply is much like the message that it quotes, so a message must also keep its subject and date."""
    one, other = was.runs, seen.runs
    sample = sorted(one | other)[:SKETCH_SIZE]
    is_alike = bool(sample) and sum(run in one and run in other for run in sample) >= LEAST_LIKENESS * len(sample)
    return is_alike and (was.heading == seen.heading or not is_position(was.doc_id))
