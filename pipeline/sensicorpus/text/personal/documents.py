"""Find all the personal data in documents: by patterns within each sentence, and then by the tagger across them."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby, pairwise
from operator import attrgetter

from sensicorpus.text.personal import (
    ADDRESS,
    PERSON,
    find_private,
    in_original,
    joined,
    with_placeholders,
)
from sensicorpus.text.personal.addresses import address_blocks, addresses, as_one
from sensicorpus.text.personal.names import People
from sensicorpus.text.personal.policy import Passages, Policy
from sensicorpus.text.personal.tagger import Guess, Tag
from sensicorpus.text.spans import Span

# A placeholder changes how its neighbours read, so a sentence is read again until nothing more is found.
MOST_READINGS = 5
LABEL_CHARACTERS = 60
_FIRST_TO_LAST_WORD = re.compile(r"\w(?:.*\w)?", re.DOTALL)


def find_in_documents(
    documents: Sequence[Passages], policy: Policy, tag: Tag, readings: int = MOST_READINGS
) -> list[list[list[Span]]]:
    """For each sentence of each document, all that is to be masked."""
    found = [list(map(list, document.found)) for document in documents]
    for document, own_spans in zip(documents, found, strict=True):
        _add_labelled(document.sentences, policy.kinds, own_spans)
    if not policy.needs_tagger:
        return found
    texts = list(dict.fromkeys(text for own in documents for text in (*own.sentences, *own.evidence)))
    guesses = dict(zip(texts, tag(texts), strict=True))
    if ADDRESS in policy.kinds:
        _add_address_blocks(documents, guesses, tag, found)
    people = [
        People(((text, guesses[text]) for text in document.evidence), policy.public_names)
        if PERSON in policy.kinds
        else None
        for document in documents
    ]
    # The first reading is of the sentences as they are written, and later ones of those that have changed.
    waiting = [(number, at, text) for number, own in enumerate(documents) for at, text in enumerate(own.sentences)]
    for reading in range(readings):
        if reading:
            texts = list(dict.fromkeys(text for _, _, text in waiting))
            guesses = dict(zip(texts, tag(texts), strict=True))
        changed = []
        for number, at, text in waiting:
            original, spans = documents[number].sentences[at], found[number][at]
            more = _tagged(text, guesses[text], people[number], policy)
            if reading:
                more = in_original(more + find_private(text, policy.kinds), spans)
            if more or spans:
                found[number][at] = spans = with_more(original, spans, more)
                if (masked := with_placeholders(original, spans)) != text:
                    changed.append((number, at, masked))
        if not (waiting := changed):
            break
    return found


class Copies:
    """What is masked in one copy of a sentence is masked in all. Otherwise one would give the other away."""

    def __init__(self) -> None:
        self._masked: dict[str, frozenset[tuple[str, str]]] = {}
        self._alike: dict[frozenset[tuple[str, str]], frozenset[tuple[str, str]]] = {}  # most name the same few people

    def note(self, key: str, text: str, spans: list[Span]) -> None:
        """Copies have the same `key`, though they may differ in case, spacing and punctuation."""
        if pieces := _tagged_pieces(text, spans):
            known = self._masked.get(key, frozenset()) | pieces
            self._masked[key] = self._alike.setdefault(known, known)

    def everywhere(self, key: str, text: str, spans: list[Span]) -> list[Span]:
        if key in self._masked:
            for kind, letters in sorted(self._masked[key] - _tagged_pieces(text, spans)):
                pattern = r"(?i)(?<![^\W_])" + r"[\W_]{0,5}".join(letters) + r"(?![^\W_])"
                spans = with_more(text, spans, (Span(*match.span(), kind) for match in re.finditer(pattern, text)))
        return spans


def _tagged_pieces(text: str, spans: list[Span]) -> set[tuple[str, str]]:
    tagged = (span for span in spans if span.reason in (PERSON, ADDRESS))
    return {(kind, "".join(filter(str.isalnum, text[start:end].lower()))) for start, end, kind in tagged}


def with_more(text: str, spans: list[Span], more: Iterable[Span]) -> list[Span]:
    """A span of another kind keeps its words, so a name within an e-mail address is no span of its own."""
    for _, of_a_kind in groupby(more, attrgetter("reason")):
        spans = joined(text, spans, (part for span in of_a_kind for part in _outside(text, span, spans)))
    return spans


def _outside(text: str, span: Span, others: list[Span]) -> Iterator[Span]:
    start, end, kind = span
    overlapping = others[bisect_right(others, start, key=attrgetter("end")) : bisect_left(others, (end,))]
    if not (in_the_way := [other for other in overlapping if other.reason != kind]):
        yield span
        return
    for other in [*in_the_way, Span(end, end)]:
        yield from _words_between(text, start, other.start, kind)
        start = other.end


def _add_labelled(sentences: Sequence[str], kinds: frozenset[str], found: list[list[Span]]) -> None:
    """In a form, the word that says what a number is may stand on the line above it."""
    for at, (label, text) in enumerate(pairwise(sentences), 1):
        if label.endswith(":"):
            offset = len(label := label[-LABEL_CHARACTERS:]) + 1
            spans = find_private(f"{label} {text}", kinds)
            own = [Span(start - offset, end - offset, kind) for start, end, kind in spans if start >= offset]
            found[at] = with_more(text, found[at], own)


def _add_address_blocks(
    documents: Sequence[Passages], guesses: Mapping[str, list[Guess]], tag: Tag, found: list[list[list[Span]]]
) -> None:
    blocks = [
        (own.sentences, spans, block)
        for own, spans in zip(documents, found, strict=True)
        for block in address_blocks(own.sentences, guesses)
    ]
    texts = [as_one(sentences[block.start : block.stop]) for sentences, _, block in blocks]
    for (sentences, spans, block), text, own in zip(blocks, texts, tag(texts), strict=True):
        whole, offset = addresses(text, own), 0
        for at in block:
            parts = (
                part
                for start, end, _ in whole
                for part in _words_between(sentences[at], start - offset, end - offset, ADDRESS)
            )
            spans[at] = with_more(sentences[at], spans[at], parts)
            offset += len(sentences[at]) + 1


def _words_between(text: str, start: int, end: int, kind: str) -> list[Span]:
    found = _FIRST_TO_LAST_WORD.search(text, max(start, 0), max(end, 0))
    return [Span(*found.span(), kind)] if found else []


def _tagged(text: str, guesses: list[Guess], people: People | None, policy: Policy) -> list[Span]:
    found = addresses(text, guesses) if guesses and ADDRESS in policy.kinds else []
    return found + (people.find(text, guesses) if people else [])
