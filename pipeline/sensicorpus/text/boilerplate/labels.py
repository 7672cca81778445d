"""What stands around an article and is no part of it: bylines, dates, sources and the captions of pictures."""

import re
from itertools import takewhile

from sensicorpus.text.boilerplate.lines import Lines
from sensicorpus.text.lexicon import LINKING_WORDS, has_clause, has_headline_verb
from sensicorpus.text.reasons import CREDIT

# As a sentence does, and not in an abbreviation.
_ENDS_LIKE_PROSE = re.compile(r"""(?:[?!:…]|(?<!\.\w)(?<!Inc|Ltd)(?<!Corp)(?<!Co)\.)["'”’)]*$""")
# What leads into a title: the paper and the day in a press digest, or the "Re:" of a letter.
_SOURCE = re.compile(
    r"(?:(?:[(A-Z-][^\s:]{0,30}+\s{1,3}){2,7}\d\d?/\d\d?\s?|HEADLINE|R[Ee]):(?=[\s?]*+(?:[\"“A-Z\[]|$))"
)
_NAMES = r"(?:[A-Z][\w.'-]{0,25}+(?: ?, ?| )(?:and )?){1,8}"
_WEEKDAY = r"(?i:(?:mon|tues|wednes|thurs|fri|satur|sun)day)"
_DATE = r"(?:\d\d?/\d\d?/\d{2,4}|[A-Z][A-Za-z]{2,8}\.? \d\d?, \d{4})"
# A byline, a paper and its day, a date alone, a source, the time of posting, or how a letter was sent.
_CREDIT = re.compile(
    rf"""(?:(?-x:-{{0,2}}B[Yy] {_NAMES})(?:[A-Z][\w'-]{{1,25}}|[|I-]\ {_DATE}.{{0,60}})
      | (?-x:{_NAMES})(?:(?i:staff\ (?:writer|reporter))|Writer|Correspondent)s?
      | (?:[A-Z(][\w.'()-]{{0,25}}+\ (?:of\ |&\ )?){{0,6}}[A-Z(][\w.'()-]{{0,25}}+,\ \d\d/\d\d/\d\d
      | (?-x:(?:{_WEEKDAY},? )?{_DATE}(?:[,;]? {_WEEKDAY}.{{0,30}})?)
      | (?:(?i:sources?)|BYLINE|DATELINE|SECTION):\ [A-Z].{{0,100}}
      | (?i:(?:posted|published|updated)(?:\ at|:)?\ )(?:\d|{_WEEKDAY}).{{0,50}}(?:19|20)\d\d(?:,\ in\ the\ .{{0,40}})?
      | (?i:(?:sent\ )?via\ (?:e-?mail|fax|facsimile)\b)(?:\ to)?:.{{0,70}}
    )$""",
    re.VERBOSE,
)
_CAPTION = re.compile(
    r"(?:(?:COLOR )?PHOTOS?|Photos?|GRAPHIC|CHART|Chart|Caption): "
    r"|(?:Figure|Fig\.|Table|Chart) \d[\d.-]{0,4}?[.:] [A-Z]"
)
_LONGEST_CAPTION = 12


def claim_credits(lines: Lines) -> None:
    """Who wrote or printed a headline, and when, which would otherwise fuse with it."""
    for index in set(lines.matching(_SOURCE)) - lines.subjects:
        lines.claim(index, CREDIT, 0, lines.free[index].index(":") + 1)
    for index in lines.matching(_CREDIT):
        runs_on = any(line[:1].islower() for line in lines.free[index + 1 : index + 2])
        is_wrapped = index > 0 and lines.free[index - 1].rpartition(" ")[2] in LINKING_WORDS
        # OCR reads the bar before a date as "I".
        is_statement = _is_statement(re.sub(r" I (?=\d)", " ", lines.free[index]))
        if not (runs_on or is_wrapped or is_statement or index in lines.subjects):
            lines.claim(index, CREDIT)


def claim_captions(lines: Lines) -> None:
    """What is printed under a picture, to the end of its paragraph."""
    for first in lines.matching(_CAPTION):
        paragraph = list(takewhile(lines.free.__getitem__, range(first, min(first + _LONGEST_CAPTION, len(lines)))))
        is_alone = not (first and lines.free[first - 1]) and len(paragraph) < _LONGEST_CAPTION
        if is_alone and first not in lines.subjects:
            lines.claim_all(paragraph, CREDIT)


def _is_statement(text: str) -> bool:
    return bool(_ENDS_LIKE_PROSE.search(text[-10:])) or has_clause(words := text.split()) or has_headline_verb(words)
