"""Take sentences out of a release's rows, and mask terms in those that stay."""

import re
from collections.abc import Iterable, Mapping
from difflib import SequenceMatcher
from itertools import groupby
from typing import Any

import pyarrow as pa

from sensicorpus.core.ids import text_id
from sensicorpus.core.trees import bracketed, escape, read_tree
from sensicorpus.release.terms import Terms

PLACEHOLDER = "[WITHHELD]"
_ANY_PLACEHOLDER = re.compile(r"\[[A-Z][A-Z_]+\]")


class Withholder:
    """`reasons` says, by sentence id, which sentences go and why."""

    def __init__(self, terms: Iterable[str], reasons: Mapping[str, str]) -> None:
        self.reasons = dict(reasons)
        self.removed: list[dict[str, str]] = []
        self.masked = 0
        self.terms = Terms(terms) if terms else None

    def apply(self, batch: pa.Table) -> pa.Table:
        if not (self.terms or self.reasons):
            return batch
        kept = []
        for row in batch.to_pylist():
            if reason := self.reasons.get(row["sentence_id"]):
                self.removed.append({"sentence_id": row["sentence_id"], "reason": reason})
                continue
            if hidden := self._hidden(row["text"], row.get("original")):
                row |= _masked_row(row, hidden)
                self.masked += 1
            kept.append(row)
        return pa.Table.from_pylist(kept, batch.schema)

    def mask(self, text: str, original: str | None = None) -> str:
        return _hide(text, self._hidden(text, original))

    def mask_all(self, value: Any) -> Any:
        """In every text among nested values."""
        if isinstance(value, dict):
            return {key: self.mask_all(item) for key, item in value.items()}
        if isinstance(value, list):
            return list(map(self.mask_all, value))
        return self.mask(value) if isinstance(value, str) else value

    def _hidden(self, text: str, original: str | None) -> set[int]:
        """The offsets to hide. Masking may have taken a part of a term, so the original is searched too."""
        if not self.terms:
            return set()
        bare = _ANY_PLACEHOLDER.sub(lambda found: "\0" * len(found[0]), text) if original not in (None, text) else text
        hidden = {at for start, end, _ in self.terms.find(bare) for at in range(start, end)}
        if original and original != text and (spans := list(self.terms.find(original))):
            for theirs, ours, size in SequenceMatcher(None, original, bare, autojunk=False).get_matching_blocks():
                shared = (at for start, end, _ in spans for at in range(max(start, theirs), min(end, theirs + size)))
                hidden |= {at - theirs + ours for at in shared if not original[at].isspace()}
        return hidden


def _hide(text: str, hidden: set[int]) -> str:
    if not hidden:
        return text
    runs = groupby(enumerate(text), lambda pair: pair[0] in hidden)
    return "".join(PLACEHOLDER if is_hidden else "".join(c for _, c in run) for is_hidden, run in runs)


def _masked_row(row: dict[str, Any], hidden: set[int]) -> dict[str, Any]:
    """One placeholder for a whole term, so that neither its id nor its count of tokens lets anyone test a guess."""
    offsets = (at for at, character in enumerate(row["text"]) if not character.isspace())
    tokens = []
    for token in row["tokens"]:
        places = ((character, -1 if character.isspace() else next(offsets, -1)) for character in token)
        tokens.append(
            "".join(c if at not in hidden else PLACEHOLDER * (at - 1 not in hidden) for c, at in places).strip()
        )
    remaining = iter(tokens)

    def leaf(tag: str, _written: str) -> str:
        return bracketed(tag, [escape(token)]) if (token := next(remaining)) else ""

    def branch(label: str, children: list[str]) -> str:
        return bracketed(label, [*filter(None, children)]) if any(children) else ""

    text = _hide(row["text"], hidden)
    return {
        "sentence_id": text_id(text),
        "text": text,
        "tokens": [*filter(None, tokens)],
        "tree": read_tree(row["tree"], leaf, branch),
    }
