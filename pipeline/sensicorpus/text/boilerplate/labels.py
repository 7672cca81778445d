"""Names and titles that stand alone: a chart's label, a firm, a byline. Only their place tells them from subjects."""

import re
from itertools import takewhile

from sensicorpus.text.blocks import find_blocks
from sensicorpus.text.boilerplate.lines import Lines
from sensicorpus.text.lexicon import LINKING_WORDS, has_clause, has_headline_verb

_SMALL_WORD = r"(?:an?|the|and|or|of|to|in|on|at|for|from|with|by|as|per|via|re|vs?\.?|de|van|von)"
# Every word but the small ones has a capital or a figure first. Shouted lines are left to the filter.
_TITLE = re.compile(rf"(?=.{{0,200}}?[a-z])(?:(?:[^\w\s]{{0,3}}+(?:[A-Z\d]\S*+)?+|{_SMALL_WORD})(?:\s++|$))++$")
# As a sentence does, and not in an abbreviation.
_ENDS_LIKE_PROSE = re.compile(r"""(?:[?!:…]|(?<!\.\w)(?<!Inc|Ltd)(?<!Corp)(?<!Co)\.)["'”’)]*$""")
# The paper and the day, which a press digest puts before each headline.
_SOURCE = re.compile(
    r"(?:\(?[A-Z][^\s:]{0,30}+\s{1,3}){1,6}(?:\S{1,20},)?(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]{0,6}\.?,?\s{1,3}"
    r"\d\d?/\d\d?\s?:(?=[\s?]*+[\"“A-Z\[])"
)
_NAMES = r"(?:[A-Z][\w.'-]{0,25}+,? (?:and )?){1,8}"
_DATE = r"(?:\d\d?/\d\d?/\d{2,4}|[A-Z][a-z]{2,8}\.? \d\d?, \d{4})"
# A byline, a paper and its day, a source, the time of posting, or how a letter was sent.
_CREDIT = re.compile(
    rf"""\?*+(?:(?-x:B[Yy] {_NAMES})(?:[A-Z][\w'-]{{1,25}}|[|I-]\ {_DATE}.{{0,60}})
      | (?-x:{_NAMES})(?i:staff\ (?:writer|reporter)s?)
      | (?:[A-Z(][\w.'()-]{{0,25}}+\ (?:of\ |&\ )?){{0,6}}[A-Z(][\w.'()-]{{0,25}}+,\ \d\d/\d\d/\d\d
      | (?i:sources?):\ [A-Z].{{0,100}}
      | (?i:(?:posted|published|updated)(?:\ at|:)\ )\d.{{0,50}}(?:19|20)\d\d
      | (?i:(?:sent\ )?via\ (?:e-?mail|fax|facsimile)\b)(?:\ to)?:.{{0,70}}
    )$""",
    re.VERBOSE,
)
_CAPTION = re.compile(
    r"(?:(?:COLOR )?PHOTOS?|Photos?|GRAPHIC|CHART|Chart|Caption): "
    r"|(?:Figure|Fig\.|Table|Chart) \d[\d.-]{0,4}?[.:] [A-Z]"
)
_LONGEST_CAPTION = 12
# Shorter lines include greetings and a writer's name, and the filter has a limit for those.
_FEWEST_WORDS = 5
_LINES_AROUND = 4


def claim_credits(lines: Lines) -> None:
    """Who wrote or printed a headline, which would otherwise fuse with it."""
    for index in set(lines.matching(_SOURCE)) - lines.subjects:
        lines.claim(index, "label", 0, lines.free[index].index(":") + 1)
    for index in lines.matching(_CREDIT):
        runs_on = any(line[:1].islower() for line in lines.free[index + 1 : index + 2])
        is_wrapped = index > 0 and lines.free[index - 1].rpartition(" ")[2] in LINKING_WORDS
        # OCR reads the bar before a date as "I".
        is_statement = _is_statement(re.sub(r" I (?=\d)", " ", lines.free[index]))
        if not (runs_on or is_wrapped or is_statement or index in lines.subjects):
            lines.claim(index, "label")


def claim_captions(lines: Lines) -> None:
    """What is printed under a picture, to the end of its paragraph."""
    for first in lines.matching(_CAPTION):
        paragraph = list(takewhile(lines.free.__getitem__, range(first, min(first + _LONGEST_CAPTION, len(lines)))))
        is_alone = not (first and lines.free[first - 1]) and len(paragraph) < _LONGEST_CAPTION
        if is_alone and first not in lines.subjects:
            lines.claim_all(paragraph, "label")


def claim_labels(lines: Lines) -> None:
    # Of each line, the words on it and on the lines like it just above.
    words_up_to: dict[int, int] = {}
    for index in lines.matching(_TITLE, in_lower_case=True):
        words_up_to[index] = words_up_to.get(index - 1, 0) + len(lines.free[index].split())
        if words_up_to[index] >= _FEWEST_WORDS and not _is_statement(lines.free[index]):
            _claim_if_alone(lines, index)


def _is_statement(text: str) -> bool:
    return bool(_ENDS_LIKE_PROSE.search(text[-10:])) or has_clause(words := text.split()) or has_headline_verb(words)


def _claim_if_alone(lines: Lines, index: int) -> None:
    """Claim the block that ends on this line if it is all title, as opposed to the end of a sentence."""
    first = max(0, index - _LINES_AROUND)
    nearby = "\n".join(lines.free[first : index + _LINES_AROUND])
    end = len("\n".join(lines.free[first : index + 1]))
    block_start, block_end = next(block for block in find_blocks(nearby) if block[1] >= end)
    text = nearby[block_start:block_end]
    start = index - text.count("\n")
    # A subject may wrap, or stand below its label.
    is_subject = not lines.subjects.isdisjoint(range(start - 1, index + 1))
    words = text.split()
    is_title = len(words) >= _FEWEST_WORDS and _TITLE.match(" ".join(words)) and not _is_statement(text)
    if is_title and block_end == end and not is_subject:
        lines.claim_all(range(start, index + 1), "label")
