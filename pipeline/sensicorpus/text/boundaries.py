"""Where sentences end within a block: at a stop, unless the words around it show that the sentence goes on."""

import re
from collections.abc import Iterator

from sensicorpus.text.lexicon import (
    ABBREVIATIONS,
    BEFORE_LETTERS,
    BEFORE_NUMBERS,
    LINKING_WORDS,
    NUMBERED_THINGS,
    SENTENCE_STARTERS,
    TITLES,
)
from sensicorpus.text.personal import cuts_private

_CANDIDATE = re.compile(
    r"""[.?!…。！？](?:
        (?<=[。！？])[。！？」』”]*+\s*+(?=\S)
      | (?<![.?!…]{2})[.?!…]*+(?:\ [.?!](?=\s)){0,20}+(?P<closers>["'”’)\]*]{0,4}+)
        (?P<footnote>[⁰¹²³⁴-⁹]{1,3}|(?:(?<=[a-z)][.])|(?<=["”]))\d\d?(?=\s{1,3}[A-Z]))?
        (?:\s++(?=\S)|(?<=[a-z]{2}[.?!])(?=[A-Z][a-z]*+[ '’]))
    )""",
    re.VERBOSE,
)
_OPENERS = "\"'“‘([{<*"
_NEXT_WORD = re.compile(r"""["'“‘(\[*]{0,3}(\w{0,30})(\.?)""")
_DOTTED = re.compile(r"(?:[^\W\d_]{1,2}\.){1,5}[^\W\d_]|\d[\d:]*[ap]\.m")
_ACCENT = re.compile("[\u0300-\u036f]")  # as a character of its own, which İ has once it is in lower case
_ENUMERATOR = re.compile(r"\d{1,2}(?:\.\d{1,2}){0,3}|[a-z]|[ivx]{1,4}")
_ITEM = re.compile(r"(?<!\S)(?P<open>\(?)(?P<count>\d{1,2}|[a-z])(?P<close>\.\)|[.)])\s++(?=[\"“]?[A-Z])")
_SHORTENED = TITLES | ABBREVIATIONS | BEFORE_NUMBERS
# A number, or a case's, as in "III SPP 113/04".
_NUMBER = re.compile(r"[#§(+]|[A-Z]?\d|(?:[A-Z]{1,5}[a-z]{0,2}[-/ ]){1,3}\d{1,6}[/-]|[A-Z]{1,5}[-/]?\d|[IVX]{2,5}\b")
_FIGURE = re.compile(r"-?[.,]?\d[\d,.-]*")
# In characters.
_CONTEXT = 40
_LONGEST_ABBREVIATION = 4
_LONGEST_LETTERING = 2  # of an exhibit
_YEAR = 4
_VOWELS = frozenset("aeiouy")


def sentence_ends(block: str) -> Iterator[tuple[int, int]]:
    """For each boundary, where one sentence stops and where the next starts."""
    start = 0
    for match in _CANDIDATE.finditer(block):
        stop, next_start = match.span()
        end = stop + len(match[0].rstrip())
        is_boundary = _is_plain_stop(block, stop, next_start, start) or _is_boundary(block, match, start)
        if is_boundary and not cuts_private(block, end, next_start):
            yield end, next_start
            start = next_start


def inline_items(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """The items of a block that opens with a list's number and counts on within its lines. Any other is one item."""
    if last := _ITEM.match(text, start, end):
        for mark in _ITEM.finditer(text, last.end(), end):
            count = str(int(last["count"]) + 1) if last["count"].isdigit() else chr(ord(last["count"]) + 1)
            if mark.group("open", "count", "close") == (last["open"], count, last["close"]):
                near = max(start, mark.start() - _CONTEXT)
                item_end = near + len(text[near : mark.start()].rstrip())
                before = "".join(text[near:item_end].split()[-1:]).lower()
                refers = before in LINKING_WORDS or before in NUMBERED_THINGS or before.rstrip(".") in BEFORE_NUMBERS
                if before and not refers and not cuts_private(text, item_end, mark.start()):
                    yield start, item_end
                    start, last = mark.start(), mark
    yield start, end


def _is_plain_stop(block: str, stop: int, next_start: int, sentence_start: int) -> bool:
    """A quick answer for most boundaries: a word that abbreviates nothing, a full stop, a space and a capital."""
    word = block[max(sentence_start, stop - _CONTEXT) : stop].rpartition(" ")[2]
    is_whole = len(word) > _LONGEST_ABBREVIATION and word.isalpha() and word.lower() not in _SHORTENED
    return is_whole and block[stop] == "." and block[stop + 1 : next_start].isspace() and block[next_start].isupper()


def _is_boundary(block: str, match: re.Match[str], sentence_start: int) -> bool:
    if match["closers"] is None:
        return True
    before = block[max(sentence_start, match.start() - _CONTEXT) : match.start()]
    words = before.split()
    last = words[-1].lstrip(_OPENERS) if words and not before[-1].isspace() else ""
    next_word = _NEXT_WORD.match(block, match.end())
    assert next_word is not None  # The pattern also matches nothing.
    following, first = next_word[1], block[match.end()]
    starts_sentence = following[:1].isupper() and following.lower() in SENTENCE_STARTERS
    starts_sentence &= not (len(following) == 1 and next_word[2] == ".")
    marks = match[0].rstrip().removesuffix(match["footnote"] or "").removesuffix(match["closers"])

    if not words or first in ",;" or (first in ")]" and not following):
        return False
    if marks == "?" and (first == "?" or before[-1] in ",:;"):
        return False  # A character that was lost on the way, not a question.
    if match["footnote"]:
        if not match["footnote"].isascii():  # raised, so no part of a number
            return following[:1].isupper() and last.lower() not in TITLES
        return starts_sentence and last.lower() not in BEFORE_NUMBERS
    if not match[0][-1].isspace():
        return starts_sentence and last.isalpha() and last.lower() not in TITLES
    if marks.startswith(("..", "…", ". .")) and marks[-1] not in "?!":
        return following[:1].isupper() and (starts_sentence or len(marks) != len("...")) and following != "I"
    if marks != ".":
        return not (
            following[:1].islower() and (match["closers"] or (marks == "!" and last.istitle() and len(words) > 1))
        )
    if match["closers"] and following[:1].islower():
        return False

    if (first.islower() and block[sentence_start].isupper() and _cannot_end(last)) or (
        not starts_sentence and _is_in_brackets(block, match, last)
    ):
        return False

    word = _ACCENT.sub("", last.lower()).rpartition("/")[2].rpartition("-")[2]
    if word in TITLES and not (word in ("ms", "rep", "gen", "ft", "gov", "v") and starts_sentence):
        return False
    if _ENUMERATOR.fullmatch(last.lower()) and (len(words) == 1 or words[-2].endswith(":")):
        return False
    if word in BEFORE_NUMBERS and (_NUMBER.match(block, match.end()) or last == "Id" and following == "at"):
        return False
    if word in BEFORE_LETTERS and last[0].isupper() and following.isupper() and len(following) <= _LONGEST_LETTERING:
        return False
    if (
        word in ABBREVIATIONS
        or (word in ("sat", "sun", "wed") and following.lower() in ABBREVIATIONS)
        or _DOTTED.fullmatch(word)
        or (len(word) == 1 and word.isalpha())
    ):
        return starts_sentence or bool(match["closers"]) and following[:1].isupper()
    # A figure before a small letter is an ordinal or an item's number, unless it is a year.
    return not (first.islower() and _FIGURE.fullmatch(last) and not last[-_YEAR:].isdigit())


def _cannot_end(last: str) -> bool:
    """OCR reads a speck after "in" or "because" as a stop, and a word without a vowel is an abbreviation."""
    return last in LINKING_WORDS or (
        len(last) > 2 and last.isalpha() and last.isascii() and _VOWELS.isdisjoint(last.lower()) and not last.isupper()
    )


def _is_in_brackets(block: str, match: re.Match[str], last: str) -> bool:
    """A stop after a short name within short brackets abbreviates it, as in "(Ct. App. Dist. 2012)"."""
    before, after = (
        block[max(0, match.start() - _CONTEXT) : match.start()],
        block[match.start() : match.end() + _CONTEXT],
    )
    is_open = before.rfind("(") > before.rfind(")") and not match["closers"] and ")" in after.partition("(")[0]
    return is_open and not last[-_LONGEST_ABBREVIATION - 1 :].islower()
