"""From what someone types in the search box to SQLite's full-text syntax. Words only ever become quoted strings."""

import re
from typing import NamedTuple

from sensicorpus.support.errors import SensicorpusError

MOST_TERMS = 40
_TERM = re.compile(r'(-?)(?:"([^"]*)"(\*?)|([^\s"]+))')
_WORD = re.compile(r"[^\W_]+")


class Query(NamedTuple):
    wanted: str
    unwanted: str


def parse(typed: str) -> Query:
    """All terms must be there. A term is a word, a "phrase" or a prefix*; OR joins two, and a minus rules one out."""
    typed = re.sub("[“”„]", '"', typed)
    if typed.count('"') % 2:
        raise SensicorpusError("A quote mark is never closed.")
    if len(terms := _TERM.findall(typed)) > MOST_TERMS:
        raise SensicorpusError(f"A search has up to {MOST_TERMS} terms.")
    groups: list[list[str]] = []
    unwanted, joins, after_term = [], False, False
    for minus, phrase, star, word in terms:
        if word == "OR" and not minus:
            if not after_term:
                raise SensicorpusError("OR must stand between two terms, neither with a minus.")
            joins, after_term = True, False
            continue
        if (
            word in ("AND", "NOT")
            or re.search(r"\*.|^\*|^\(|\)$", word)
            and not re.fullmatch(r"(\(\w+\))+|\w+\(\w+\)", word)
            or "*" in phrase
        ):
            raise SensicorpusError(
                f"'{word or phrase}' is not understood. Use quotes, OR, a minus, or * at a word's end."
            )
        if not (words := _WORD.findall(phrase or word)):
            continue
        term = f'"{" ".join(words)}"' + "*" * bool(star or word.endswith("*"))
        if minus and joins:
            raise SensicorpusError("OR must stand between two terms, neither with a minus.")
        if minus:
            unwanted.append(term)
        else:
            groups += [] if joins else [[]]
            groups[-1].append(term)
        joins, after_term = False, not minus
    if joins:
        raise SensicorpusError("OR must stand between two terms, neither with a minus.")
    return Query(" AND ".join(f"({' OR '.join(group)})" for group in groups), " OR ".join(unwanted))
