"""Check the withhold list's words against a corpus's text, and find the sentences that hold them."""

import difflib
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import pairwise

from sensicorpus.release.terms import Terms, skeleton
from sensicorpus.support.errors import SensicorpusError, listing
from sensicorpus.text.boundaries import sentence_ends

SHORTEST_PART = 4  # words of one sentence of a longer entry, for it to be withheld wherever it stands
_WORD = re.compile(r"[^\W_]+")
# A sentence's id, and its text in each form that someone may have read.
Sentences = Callable[[], Iterable[tuple[str, set[str]]]]


def find_passages(entries: list[str], sentences: Sentences) -> set[str]:
    """The ids of the sentences that hold an entry's words or, where it has several sentences, one of those."""
    parts = {entry: _sentences_in(entry) for entry in entries}
    passages = {_words(text): text for entry in entries for text in (entry, *parts[entry])}
    short = {
        _words(part) for each in parts.values() if len(each) > 1 for part in each if len(part.split()) < SHORTEST_PART
    }
    found, matched = set(), set()
    for sentence_id, forms in sentences() if entries else ():
        for words in map(_words, forms):
            if here := [p for p in passages if p and (p == words if p in short else p in words)]:
                found.add(sentence_id)
                matched.update(here)
    for entry in entries:
        missed = [] if _words(entry) in matched else [part for part in parts[entry] if _words(part) not in matched]
        if missed:
            wanted = set(_words(missed[0]).split())
            texts = (text for _, forms in sentences() for text in sorted(forms))
            nearest = max(texts, key=lambda text: len(wanted.intersection(_words(text).split())), default="")
            raise SensicorpusError(f"withhold.yaml: no sentence holds '{missed[0]}'. The nearest is: {nearest}")
    return found


def check_terms(terms: list[str], texts: Callable[[], Iterable[str]]) -> None:
    """A term that stands nowhere may be a slip, which would release the very word that was meant."""
    parts = {term: [part.strip() for part in re.split("[,;]", term) if skeleton(part)] for term in terms}
    finder = Terms({*terms, *(part for each in parts.values() for part in each)})
    counts = Counter(span.reason for text in (texts() if terms else ()) for span in set(finder.find(text)))
    for term in terms:
        if len(parts[term]) > 1 and (not counts[term] or any(counts[part] > counts[term] for part in parts[term])):
            raise SensicorpusError(
                f"withhold.yaml: '{term}' may be several terms. Give each a line of its own or, if it is one, "
                "leave out its punctuation."
            )
    if unmatched := [term for term in terms if not counts[term]]:
        vocabulary = sorted({word for text in texts() for word in _WORD.findall(text)})
        hints = (f"'{term}' (the nearest is '{_nearest(term, vocabulary)}')" for term in unmatched)
        raise SensicorpusError(f"withhold.yaml lists terms that stand nowhere in this corpus: {listing(hints, 5)}")


def _sentences_in(entry: str) -> list[str]:
    starts = [0, *(start for _, start in sentence_ends(entry)), len(entry)]
    return [entry[start:end].strip() for start, end in pairwise(starts)]


def _nearest(term: str, vocabulary: list[str]) -> str:
    return " ".join(
        found for word in _WORD.findall(term) for found in difflib.get_close_matches(word, vocabulary, 1, 0)
    )


def _words(text: str) -> str:
    """The words of a text, each between spaces."""
    words = (
        _WORD.findall(text.lower())
        if text.isascii()
        else map(skeleton, _WORD.findall(unicodedata.normalize("NFC", text)))
    )
    return f" {joined} " if (joined := " ".join(words)) else ""
