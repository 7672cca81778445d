"""What is not language: rules, encoded or binary data, tables and link targets."""

import re

from sensicorpus.text.boilerplate.lines import Lines
from sensicorpus.text.lexicon import FUNCTION_WORDS

_SEPARATOR = re.compile(r"(?:[-_=*~#+.|—–•/\\<>^] {0,3}){3,}+$")
_ENCODED = re.compile(
    r"[A-Za-z0-9+/]{60,}+={0,2}$|M[!-`]{60}$|begin \d{3} \S+$|--[-=_]{0,30}+(?:Next)?(?:Part|Boundary)\S*$"
)
_UNREADABLE = re.compile("[\0-\x08\x0e-\x1b\x7f-\x9f\ufffd]|\\(cid:\\d{1,5}\\)")
_CELL_GAP = re.compile(r"(?<=\S)(?:\t|(?<![.?!:])   | ?\|)[\s|]*+|(?<!\.)\.{5,}+")
_FIGURE = re.compile(r"[-+($]{0,3}\d[\d,./:-]*+[%)]{0,2}$")
_LINK = re.compile(
    r"<(?:https?://|mailto:)[^\s<>]{1,500}>|\[(?:IMAGE|(?:mailto|cid):[^\s\]]{1,200})\]"
    r"|(?P<attachment><<[^<>]{1,200}>>|\(See attached file:[^)]{1,200}\))"
)
_BARE_LINK = re.compile(r"(?:URL=|<)?(?:https?://|www\.)\S+$")


def claim_noise(lines: Lines) -> None:
    lines.claim_all(lines.matching(_SEPARATOR), "separator")
    lines.claim_all(lines.matching(_ENCODED), "binary_noise")
    for index, line in enumerate(lines.free):
        if not line.isprintable() or "\ufffd" in line or "(cid:" in line:
            unreadable = len(line) - len(_UNREADABLE.sub("", line))
            if unreadable > 0.08 * len(line) and (unreadable > 2 or len(line) < 10):
                lines.claim(index, "binary_noise")


def claim_tables(lines: Lines) -> None:
    """Two or more rows close together. One row alone may be a sentence with odd spacing."""
    rows = [index for index, line in enumerate(lines.free) if _is_row(line)]
    known = set(rows)
    lines.claim_all([row for row in rows if not known.isdisjoint((row - 2, row - 1, row + 1, row + 2))], "table")


def _is_row(line: str) -> bool:
    if not ("\t" in line or "   " in line or "|" in line or "....." in line or line[-1:].isdigit()):
        return False
    words = line.split()
    figures = sum(1 for word in words if _FIGURE.match(word))
    function_words = sum(word in FUNCTION_WORDS for word in words)
    if figures >= 3 and figures >= len(words) / 2 and not function_words:
        return True
    cells = _CELL_GAP.split(line)
    if len(cells) < 2 or function_words > 1 + len(words) // 12 or max(len(cell.split()) for cell in cells) > 7:
        return False
    return len(cells) > 2 + (len(cells[0]) < 4) or bool(_FIGURE.match(words[-1]))


def claim_links(lines: Lines) -> None:
    """What a mail program leaves in place of a hyperlink, a picture or a file."""
    for index, line in enumerate(lines.free):
        if "<" in line or "[" in line or "(See" in line:
            lines.claim_within(_LINK, index, "link")
