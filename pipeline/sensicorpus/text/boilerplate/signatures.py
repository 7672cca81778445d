"""Signature blocks and letterheads: runs of short lines with a name, a post and ways to reach it."""

import re
from collections import defaultdict
from itertools import takewhile

from sensicorpus.text.boilerplate.lines import Lines
from sensicorpus.text.lexicon import FUNCTION_WORDS, has_headline_verb, word_set

_CONTACT = re.compile(
    r"""\d{3}\)?[-. /]{1,2}\d{3,4}[-. ]\d{4}\b | \+\d\d[\d ()-]{7} | \w@[\w-]{1,40}\.\w | \bwww\.\w
    | ,\ {0,2}(?:[A-Z]{2}|[A-Z][a-z]{3,12})\.?,?\ {1,3}\d{5}\b | \bP\.?\ ?O\.?\ Box
    | ^\d{1,5}\ (?:[\w.]{1,20}\ ){1,4}(?:Street|St|Avenue|Ave|Road|Rd|Blvd|Boulevard|Drive|Plaza|Way|Lane)\b
    | ^(?i:tel|phone|fax|ph|mobile|cell|ext)\b[.:\ ]{1,4}[\d(+]""",
    re.VERBOSE,
)
_MAY_HOLD_CONTACT = re.compile(r"[\d@w](?:\d\d|(?<=@)|ww|(?<=\d) [A-Z])")
_CLOSING = re.compile(
    r"(?i:(?:(?:best|kind|kindest|warm|warmest) )?regards|(?:yours )?sincerely(?: yours)?|(?:very )?truly yours"
    r"|yours (?:truly|faithfully)|respectfully(?: submitted| yours)?|best(?: wishes)?|cheers|thanks|thank you),?$|--$"
)
_NAME_WORDS = frozenset({"of", "and", "for", "the", "at", "&", "in"})
_LABELS = word_set("phone fax tel cell mobile office direct email e-mail pager home voice ph ext work main toll free")
_WORD = re.compile(r"(?<![\w@./-])[^\W\d_][\w'-]*+(?![@/]|\.\w|:/)")
_LONGEST_LINE = 90
_MOST_LINES = 8
_LONGEST_MOTTO = 5
_LONGEST_MESSAGE = 30


def claim_signatures(lines: Lines) -> None:
    cards = []
    for index, line in enumerate(lines.free):
        if not line or len(line) > _LONGEST_LINE:
            continue
        if len(line) < 25 and _CLOSING.match(line):
            if below := _card_lines(lines, index, 1):
                lines.claim_all([index, *below], "signature")
        elif (
            " the " not in line
            and _MAY_HOLD_CONTACT.search(line)
            and _CONTACT.search(line)
            and _is_card_line(lines, index)
        ):
            cards.append([*_card_lines(lines, index, -1), index, *_card_lines(lines, index, 1)])
            lines.claim_all(cards[-1], "signature")
    if len(cards) > 1:
        _claim_mottoes(lines, cards)


def _claim_mottoes(lines: Lines, cards: list[list[int]]) -> None:
    """What follows the signature of several messages. A postscript ends only one, however often that is quoted."""
    signed = {index for card in cards for index in card}
    places, messages = defaultdict(list), defaultdict(set)
    for card in cards:
        above = _within_message(lines, signed, range(min(card) - 1, -1, -1)[:_LONGEST_MESSAGE])
        below = _within_message(lines, set(), range(max(card) + 1, len(lines))[:_LONGEST_MESSAGE])
        tail = [index for index in below if lines.free[index]]
        # Below a letterhead comes a closing, where below a motto comes a header or a notice.
        is_letter = any(map(_CLOSING.match, lines.contents[max(card) + 1 : max(card) + len(below) + 2]))
        if len(tail) <= _LONGEST_MOTTO and not is_letter:
            message = "".join(word for index in reversed(above) for word in lines.free[index].split())
            for index in tail:
                places[lines.free[index]].append(index)
                messages[lines.free[index]].add(message)
    for line, indices in places.items():
        if len(messages[line] - {""}) > 1:
            lines.claim_all(indices, "signature")


def _within_message(lines: Lines, passed_over: set[int], indices: range) -> list[int]:
    """The lines up to the first that a rule has claimed, such as a header's."""
    return list(takewhile(lambda index: index in passed_over or lines.free[index] == lines.contents[index], indices))


def _card_lines(lines: Lines, origin: int, step: int) -> list[int]:
    """The lines next to `origin` that could stand on a business card. A blank line or two may follow a closing."""
    found: list[int] = []
    blanks = 2 * bool(_CLOSING.match(lines.free[origin]))
    index = origin + step
    while 0 <= index < len(lines) and len(found) < _MOST_LINES:
        if lines.free[index]:
            if not _is_card_line(lines, index):
                break
            found.append(index)
        elif found or lines.contents[index] or (blanks := blanks - 1) < 0:
            break
        index += step
    return found


def _is_card_line(lines: Lines, index: int) -> bool:
    line = lines.free[index]
    if len(line) > _LONGEST_LINE or line[-1] in "?!" or line != lines.contents[index]:
        return False
    words = _WORD.findall(line)
    lower = [word for word in words if word.islower() and word not in _NAME_WORDS and word not in _LABELS]
    if len(lower) > 1 or any(word.lower() in FUNCTION_WORDS - _NAME_WORDS for word in words if len(word) > 2):
        return False
    is_headline = len(words) > 6 and has_headline_verb(words)
    is_sentence = is_headline or (line[-1] == "." and (bool(lower) or "at" in words))
    # The end of a wrapped sentence, as in "call me on / 555-0100."
    above = lines.free[index - 1] if index else ""
    last_words = above.split()[-6:]
    is_wrapped = last_words and above[-1] not in ".?!:" and sum(word in FUNCTION_WORDS for word in last_words) > 0
    return not is_sentence and not (is_wrapped and (len(above) > 32 or last_words[-1] in FUNCTION_WORDS))
