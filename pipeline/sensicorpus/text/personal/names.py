"""From the tagger's guesses to people. A word that is surely a name somewhere is one throughout."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from sensicorpus.text.lexicon import FUNCTION_WORDS, word_set
from sensicorpus.text.personal import PERSON, joined
from sensicorpus.text.personal.tagger import Guess
from sensicorpus.text.personal.words import LETTERS, WORD
from sensicorpus.text.spans import Span

# The least chance at which a word counts as of a name: a miss costs more than a false mask.
NAME = 0.3
BESIDE_A_NAME = 0.15  # for a word with a capital
IF_KNOWN = 0.01  # for a known name where it could also be a plain word
AFTER_AN_ARTICLE = 0.99  # for a word in lower case
# A name is known if it is SURE within a full name, or if it is LIKELY once and not mostly something else.
SURE, LIKELY, ON_AVERAGE = 0.9, 0.6, 0.25

_ALSO_WITH_A_CAPITAL = FUNCTION_WORDS | word_set("""
    january march april june july august sunday monday friday north south east west jr sr
""")
_ARTICLE = re.compile(r"(?i)\b(?:an?|the|this|that|my|our|your|their)\s+$")
_TITLES = word_set("mr mrs ms miss dr prof messrs mme")


class People:
    """Those of one document."""

    def __init__(self, tagged: Iterable[tuple[str, list[Guess]]], public_names: Iterable[str] = ()) -> None:
        tagged = list(tagged)
        self._known = _known_words(tagged)
        # Part of a public name stays only where the whole name stands too, and no one else has that part.
        self._public = set(map(_words, public_names))
        names = {
            _words(text[start:end]) for text, own in tagged if self._public for start, end, _ in _names(text, own, NAME)
        }
        others = {word for name in names if not any(name <= whole for whole in self._public) for word in name}
        self._public_parts = {word for name in names & self._public for word in name} - others

    def find(self, text: str, guesses: list[Guess]) -> list[Span]:
        if not (mentions := list(self._mentions(text, guesses))) and not guesses:
            return []
        names = _names(text, guesses, NAME, mentions)
        return [name for name in names if not self.may_stay(text[name.start : name.end])]

    def may_stay(self, name: str) -> bool:
        words = _words(name) if self._public else None
        return bool(words and (words in self._public or words <= self._public_parts))

    def _mentions(self, text: str, guesses: list[Guess]) -> Iterator[Span]:
        if not self._known or self._known.isdisjoint(LETTERS.findall(text.lower())):
            return
        possible = {guess.start for guess in guesses if guess.person >= IF_KNOWN}
        is_mixed = not (text.isupper() or text.istitle())
        for at, word in enumerate(WORD.finditer(text)):
            if (lower := word[0].lower()) in self._known:
                has_telling_capital = at and is_mixed and word[0][0].isupper() and lower not in _ALSO_WITH_A_CAPITAL
                if has_telling_capital or (word.start() in possible and not _is_common_noun(text, word.start())):
                    yield Span(*word.span(), PERSON)


def _names(text: str, guesses: list[Guess], least: float, mentions: Iterable[Span] = ()) -> list[Span]:
    words = [
        (Span(start, end, PERSON), person)
        for start, end, person, _ in guesses
        if person >= BESIDE_A_NAME
        and _can_be_name(text[start:end])
        and (person >= AFTER_AN_ARTICLE or not _is_common_noun(text, start))
    ]
    if not (sure := [*(word for word, person in words if person >= least), *mentions]):
        return []
    beside = [word for word, _ in words if text[word.start].isupper()]
    starts = {word.start for word in sure}
    return [name for name in joined(text, sure, beside) if not starts.isdisjoint(range(name.start, name.end))]


def _known_words(tagged: Sequence[tuple[str, list[Guess]]]) -> set[str]:
    known: set[str] = set()
    likely: set[str] = set()
    totals: dict[str, float] = defaultdict(float)
    for text, guesses in tagged:
        for start, end, person, _ in guesses:
            totals[text[start:end]] += person
            if person >= LIKELY and LETTERS.fullmatch(text, start, end):
                likely.add(text[start:end])
        if len(sure := [guess for guess in guesses if guess.person >= SURE]) > 1:
            names = (_words(text[start:end]) for start, end, _ in _names(text, sure, SURE))
            known.update(*(name for name in names if len(name) > 1))
    if likely := {word for word in likely if word.lower() not in known}:
        uses = Counter(LETTERS.findall(" ".join(text for text, _ in tagged)))
        known.update(word.lower() for word in likely if totals[word] >= ON_AVERAGE * uses[word])
    return known


def _can_be_name(word: str) -> bool:
    """Signs, placeholders, numbers and titles cannot."""
    return word[0].isalnum() and not word.isdigit() and word.lower() not in _TITLES


def _is_common_noun(text: str, start: int) -> bool:
    """Many surnames are trades and things, but a name takes no article."""
    return text[start].islower() and bool(_ARTICLE.search(text, max(0, start - 8), start))


def _words(name: str) -> frozenset[str]:
    """Without initials, case or order."""
    return frozenset(LETTERS.findall(name.lower()))
