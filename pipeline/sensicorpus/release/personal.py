"""Count the personal data in a release: what is masked, what is still found, and what may have been missed."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sensicorpus.text.personal import ADDRESS, PERSON, PLACEHOLDERS
from sensicorpus.text.personal.documents import find_in_documents
from sensicorpus.text.personal.policy import Passages, Policy
from sensicorpus.text.personal.tagger import Tag
from sensicorpus.text.spans import Span

HEADINGS = {"masked": "masked", "found": "still found"}
MOST_MISSES, LEAST_LIKELY_MISS = 300, 0.02
_KINDS = {placeholder: kind for kind, placeholder in PLACEHOLDERS.items()}
_PLACEHOLDER = re.compile("|".join(map(re.escape, _KINDS)))

Counts = dict[str, dict[str, int]]  # for each of HEADINGS, by kind


class Miss(NamedTuple):
    chance: float
    kind: str
    words: str
    text: str


class Survey:
    """Every kind is sought, whatever the release was built to mask. Each sentence is read alone, as its users will."""

    def __init__(self, tag: Tag, policy: Policy) -> None:
        self._tag, self._policy = tag, policy
        self._details: dict[int, list[tuple[str, str]]] = {}
        self._misses: dict[str, Miss] = {}

    def add(self, keys: Sequence[int], texts: Sequence[str], details: Sequence[list[Span]]) -> None:
        """Each distinct sentence once. `details` are what `find_private` gives."""
        documents = [Passages([text], [spans], [text]) for text, spans in zip(texts, details, strict=True)]
        found = find_in_documents(documents, Policy(public_names=self._policy.public_names), self._tag, readings=1)
        for key, text, (spans,), guesses in zip(keys, texts, found, self._tag(texts), strict=True):
            masked = [("masked", _KINDS[placeholder]) for placeholder in _PLACEHOLDER.findall(text)]
            if masked or spans:
                self._details[key] = masked + [("found", span.reason) for span in spans]
            for start, end, kind in spans:
                self._suspect(Miss(1.0, kind, text[start:end], text))
            for start, end, person, address in guesses:
                if not any(span.start <= start < span.end for span in spans):
                    self._suspect(Miss(*max((person, PERSON), (address, ADDRESS)), text[start:end], text))

    def counts(self, keys: Iterable[int] | None = None) -> Counts:
        """In those sentences, or in all."""
        keys = self._details if keys is None else keys
        totals = sorted(Counter(detail for key in keys for detail in self._details.get(key, ())).items())
        return {state: {kind: count for (own, kind), count in totals if own == state} for state in HEADINGS}

    def likeliest_misses(self) -> list[Miss]:
        """Of the kinds that were meant to be masked, with one sentence for each word."""
        return sorted(self._misses.values(), key=lambda miss: (-miss.chance, miss))[:MOST_MISSES]

    def _suspect(self, miss: Miss) -> None:
        is_word = len(miss.words) > 1 and miss.words not in _KINDS
        if is_word and miss.chance >= LEAST_LIKELY_MISS and miss.kind in self._policy.kinds:
            is_public = any(miss.words in name.split() for name in self._policy.public_names)
            if not is_public:
                self._misses[miss.words] = max(miss, self._misses.get(miss.words, miss))


def count_rows(columns: Sequence[Counts]) -> list[list[str]]:
    """For each of HEADINGS a total, and below it each kind that any column has."""
    rows = []
    for state, heading in HEADINGS.items():
        rows.append([f"personal data {heading}", *(f"{sum(counts[state].values()):,}" for counts in columns)])
        for kind in sorted({kind for counts in columns for kind in counts[state]}):
            rows.append([f"  {kind}", *(f"{counts[state].get(kind, 0):,}" for counts in columns)])
    return rows
