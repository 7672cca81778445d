"""A filing's caption, from the court's name to the first prose, and the block in which counsel sign."""

import re

from sensicorpus.text.boilerplate.lines import Lines
from sensicorpus.text.lexicon import has_clause

_COURT = re.compile(
    r"(?:[A-Z][\w.,'’]{0,20}+\s{1,3}|of |the |for ){0,7}(?:COURT|Court)\b|BEFORE THE (?:[A-Z]{2,20}+ ?){2}"
)
_PARTY = re.compile(
    r"(?i:(?:plaintiff|defendant|appellant|appellee|petitioner|respondent|debtor)s?[,.](?:\s{2}|\t|\s?[):]|$)"
    r"|^(?:vs?\.|versus|-against-)(?:\s|$)|^in (?:re\b|the matter of))"
)
_COUNSEL = re.compile(r"(?i:(?:attorneys?|counsel) for (?:the )?(?:plaintiff|defendant|appell|petitioner|respondent))")
_LONGEST_CAPTION = 70
_LONGEST_SIGNATURE = 5


def claim_court_blocks(lines: Lines) -> None:
    end = 0
    for first in lines.holding("COURT", "Court", "BEFORE THE"):
        if first >= end and _COURT.match(lines.free[first]):
            caption = _until_prose(lines, range(first, min(first + _LONGEST_CAPTION, len(lines))))
            end = first + len(caption)
            if any(_PARTY.search(lines.free[index]) for index in caption):
                lines.claim_all(caption, "court_caption")
    for index in lines.holding("ttorney", "TTORNEY", "ounsel for", "OUNSEL FOR"):
        if _COUNSEL.match(lines.free[index]) and not _is_prose(lines, index):
            below = _until_prose(lines, range(index, min(index + _LONGEST_SIGNATURE, len(lines))))
            lines.claim_all(below[: next((n for n, at in enumerate(below) if not lines.free[at]), None)], "signature")


def _until_prose(lines: Lines, indices: range) -> list[int]:
    end = next((index for index in indices if _is_prose(lines, index)), indices.stop)
    return list(range(indices.start, end))


def _is_prose(lines: Lines, index: int) -> bool:
    """A line with a clause or many plain words, or a full one whose sentence goes on below it."""
    line, below = lines.free[index], "".join(lines.free[index + 1 : index + 2])
    words = line.split()
    is_plain = sum(word.islower() for word in words) > 4 and "\t" not in line and ")" not in words
    runs_on = len(line) > 55 and "\t" not in line and ")" not in words and not line.isupper() and len(below) > 55
    # Unnamed defendants are "DOES 1 through 10".
    return is_plain or runs_on or (len(words) > 3 and has_clause(word for word in words if word != "DOES"))
