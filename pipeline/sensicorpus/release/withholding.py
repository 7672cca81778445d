"""Keep listed documents, sentences and terms out of a release, with every copy."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Any

import pyarrow as pa

from sensicorpus.core.params import read_yaml
from sensicorpus.core.trees import replace_leaves
from sensicorpus.support.errors import SensicorpusError, listing
from sensicorpus.text.identity import sentence_id
from sensicorpus.text.sentences import segment

PLACEHOLDER = "[WITHHELD]"
_WORD = re.compile(r"[^\W_]+")


@dataclass(frozen=True)
class WithholdList:
    documents: list[str] = field(default_factory=list)
    sentences: list[str] = field(default_factory=list)  # each an id, or words that the sentence holds
    terms: list[str] = field(default_factory=list)


def read_withhold_list(path: Path) -> WithholdList:
    written = (read_yaml(path, verbatim=True) if path.exists() else None) or {}
    if not isinstance(written, dict):
        raise SensicorpusError(f"{path.name} must have lists under documents:, sentences: and terms:.")
    lists = {}
    for kind, entries in written.items():
        if kind.lower() not in ("documents", "sentences", "terms"):
            raise SensicorpusError(f"{path.name}: unknown key '{kind}'. The keys are documents, sentences and terms.")
        entries = entries or []
        if not isinstance(entries, list) or not all(isinstance(entry, str) and _words(entry) for entry in entries):
            raise SensicorpusError(f"{path.name}: {kind} must be a list of '- text' lines. Quote any that has a colon.")
        lists[kind.lower()] = entries
    return WithholdList(**lists)


class Withholder:
    """Applies a list to batches of sentences. `removed_ids` are the sentences of the withheld documents."""

    def __init__(self, listed: WithholdList, removed_ids: Iterable[str] = (), known_ids: Iterable[str] | None = None):
        self.removed: list[dict[str, str]] = []
        self.masked = 0
        self._listed = listed
        self._removed_ids = set(removed_ids)
        self._known_ids = None if known_ids is None else set(known_ids)  # None lets repeats through
        self._matches: Counter[str] = Counter()
        self._terms = {term: _pattern(term) for term in listed.terms}
        self._any_term = re.compile("|".join(pattern.pattern for pattern in self._terms.values()) or "(?!)")
        self._passages = [(entry, passage) for entry in listed.sentences for passage in _passages(entry)]

    def apply(self, batch: pa.Table) -> pa.Table:
        if self._listed == WithholdList():
            return batch
        kept = []
        for row in batch.to_pylist():
            original_id = row["sentence_id"]
            if reason := self._reason_to_remove(row) or self._mask_row(row):
                self.removed.append({"sentence_id": original_id, "reason": reason})
            else:
                kept.append(row)
        return pa.Table.from_pylist(kept, batch.schema)

    def mask(self, text: str) -> str:
        return _hide([text], self._letters_to_hide(text))[0]

    def unmatched(self, entries: list[str]) -> list[str]:
        return [entry for entry in entries if not self._matches[entry]]

    def require_matches(self) -> None:
        """A listed sentence that matches nothing may be a slip, which would release the very text that was meant."""
        if unmatched := self.unmatched(self._listed.sentences):
            raise SensicorpusError(
                f"withhold.yaml lists sentences that match none here: {listing(map(repr, unmatched))}"
            )

    def _reason_to_remove(self, row: dict[str, Any]) -> str:
        words = _words(row["text"]) if self._passages else ""
        entries = [entry for entry, passage in self._passages if passage in words or entry == row["sentence_id"]]
        self._matches.update(entries)
        return "document" if row["sentence_id"] in self._removed_ids else "sentence" if entries else ""

    def _mask_row(self, row: dict[str, Any]) -> str:
        if not (letters := self._letters_to_hide(row["text"])):
            return ""
        row["text"] = _hide([row["text"]], letters)[0]
        row["tokens"] = _hide(row["tokens"], letters)
        row["tree"] = replace_leaves(row["tree"], dict(enumerate(row["tokens"])))
        # The old id would let anyone confirm a guess at the term.
        row["sentence_id"] = sentence_id(row["text"])
        if self._known_ids is not None:
            if row["sentence_id"] in self._known_ids:
                return "repeat_once_masked"
            self._known_ids.add(row["sentence_id"])
        self.masked += 1
        return ""

    def _letters_to_hide(self, text: str) -> set[int]:
        """Counted in letters and digits alone, which a text and its tokens have in common."""
        plain = _plain(text)
        hidden: set[int] = set()
        for term, pattern in self._terms.items() if self._any_term.search(plain) else ():
            for match in pattern.finditer(plain):
                self._matches[term] += 1
                hidden.update(range(*(sum(map(str.isalnum, text[:end])) for end in match.span())))
        return hidden


@cache
def _base_letter(character: str) -> str:
    return unicodedata.normalize("NFD", character.lower())[0]


def _plain(text: str) -> str:
    """Lower case and without accents, character for character."""
    return text.lower() if text.isascii() else "".join(map(_base_letter, text))


def _words(text: str) -> str:
    """The words of a text, each between spaces."""
    words = _WORD.findall(_plain(unicodedata.normalize("NFKC", text)))
    return f" {' '.join(words)} " if words else ""


def _passages(entry: str) -> list[str]:
    """An entry's words as the corpus would have them, masked or not, and sentence by sentence if it has several."""
    pieces = [sentence.text for mask in (True, False) for sentence in segment(entry, [], mask)]
    whole = pieces if len(pieces) == 2 else [entry]
    return list({_words(piece) for piece in pieces if len(piece.split()) > 3} | set(map(_words, whole)))


def _pattern(term: str) -> re.Pattern[str]:
    """Whole words, with any spacing or punctuation between them, and in the plural too."""
    words = r"[\W_]{0,3}".join(map(re.escape, _words(term).split()))
    return re.compile(rf"(?<![^\W_]){words}s?(?![^\W_])")


def _hide(pieces: list[str], letters: set[int]) -> list[str]:
    position = -1

    def is_hidden(character: str) -> bool:
        nonlocal position
        position += character.isalnum()
        return character.isalnum() and position in letters

    return [
        "".join(PLACEHOLDER if hidden else "".join(run) for hidden, run in groupby(piece, is_hidden))
        for piece in pieces
    ]
