"""What is not language: rules, encoded or binary data, tables and link targets."""

import re
from itertools import pairwise

from sensicorpus.text.boilerplate.lines import Lines
from sensicorpus.text.lexicon import FUNCTION_WORDS
from sensicorpus.text.quality import is_garbled

_SEPARATOR = re.compile(r"(?:[-_=*~#+.|—–•/\\<>^] {0,3}){3,}+$")
_ENCODED = re.compile(
    r"[A-Za-z0-9+/]{60,}+={0,2}$|M[!-`]{60}$|begin \d{3} \S+$|--[-=_]{0,30}+(?:Next)?(?:Part|Boundary)\S*$"
)
_CONTROL = re.compile(r"[\0-\x08\x0e-\x1b\x7f-\x9f\ufffd]|\(cid:\d{1,5}\)")
_TWO_WORDS = re.compile(r"\b[A-Za-z][a-z]{1,15},? [a-z]{2,15}\b|\b[A-Z][a-z]{2,15} [A-Z][a-z]{2,15}\b")
# A bullet, or the question marks that an indent turns into when mail loses its character set.
_LIST_MARK = re.compile(r"[•·▪■●◦‣\uf000-\uf8ff](?= *[^\sa-z])|[•▪●◦‣\uf000-\uf8ff]|[*+](?=\s+[A-Z])|\?++(?=.)")
_CELL_GAP = re.compile(r"(?<=\S)(?:\t|(?<![.?!:])   | ?\|)[\s|]*+|(?<!\.)\.{5,}+")
_FIGURE = re.compile(r"[-+($]{0,3}\d[\d,./:-]*+[%)]{0,2}$")
_LINK = re.compile(r"<(?:https?://|mailto:)[^\s<>]{1,500}>|\[(?:IMAGE|(?:mailto|cid|image):[^\]]{1,200})\]")


def claim_binary(lines: Lines) -> None:
    lines.claim_all(lines.matching(_ENCODED), "binary_noise")
    noise = [index for index, line in enumerate(lines.free) if _is_binary(line)]
    lines.claim_all(noise, "binary_noise")
    # Random bytes also make lines with no odd character. They give themselves away by their company.
    for above, below in pairwise(noise):
        if below - above < 12:
            between = range(above + 1, below)
            lines.claim_all([index for index in between if not _TWO_WORDS.search(lines.free[index])], "binary_noise")


def _is_binary(line: str) -> bool:
    if line.isascii() and line.isprintable() and "(cid:" not in line:
        return False
    controls = len(line) - len(_CONTROL.sub("", line))
    return is_garbled(line) or (controls > 0.08 * len(line) and (controls > 2 or len(line) < 10))


def claim_separators(lines: Lines) -> None:
    lines.claim_all(lines.matching(_SEPARATOR), "separator")


def claim_list_marks(lines: Lines) -> None:
    for index in lines.matching(_LIST_MARK):
        if mark := _LIST_MARK.match(lines.free[index]):
            lines.claim(index, "list_mark", 0, mark.end())


def claim_tables(lines: Lines) -> None:
    """Two or more rows close together. One row alone may be a sentence with odd spacing."""
    rows = [index for index, line in enumerate(lines.free) if _is_row(line)]
    known = set(rows)
    lines.claim_all([row for row in rows if not known.isdisjoint((row - 2, row - 1, row + 1, row + 2))], "table")


def _is_row(line: str) -> bool:
    if not ("\t" in line or "   " in line or "|" in line or "....." in line or line[-1:].isdigit()):
        return False
    if line.startswith("|") and line.count("|") > 1:
        return True
    words = line.split()
    figures = sum(1 for word in words if _FIGURE.match(word))
    function_words = sum(word in FUNCTION_WORDS for word in words)
    if figures >= 3 and figures >= len(words) / 2 and not function_words:
        return True
    cells = _CELL_GAP.split(line)
    if len(cells) > 4 and figures >= 3:
        return True
    if len(cells) < 2 or function_words > 1 + len(words) // 12 or max(len(cell.split()) for cell in cells) > 7:
        return False
    return len(cells) > 2 + (len(cells[0]) < 4) or bool(_FIGURE.match(words[-1]))


def claim_links(lines: Lines) -> None:
    """What a mail program leaves in place of a hyperlink, a picture or a file."""
    for index in lines.holding("<", "["):
        lines.claim_within(_LINK, index, "link")
