"""What is not language: rules, encoded or binary data, list marks and link targets."""

import re

from sensicorpus.text.boilerplate.lines import Lines

_SEPARATOR = re.compile(r"(?:[-_=*~#+.|—–•/\\<>^] {0,3}){3,}+$")
_ENCODED = re.compile(
    r"[A-Za-z0-9+/]{60,}+={0,2}$|M[!-`]{60}$|begin \d{3} \S+$|--[-=_]{0,30}+(?:Next)?(?:Part|Boundary)\S*$"
)
_CONTROL = re.compile(r"[\0-\x08\x0e-\x1b\x7f-\x9f\ufffd]|\(cid:\d{1,5}\)")
# A bullet, or the question marks that an indent turns into when mail loses its character set.
_LIST_MARK = re.compile(r"[•·▪■●◦‣\uf000-\uf8ff](?=[ \t\xa0]*[^\sa-z])|[•▪●◦‣\uf000-\uf8ff]|[*+](?=\s+[A-Z])|\?++(?=.)")
# No question mark has a space before it and a word right after, or follows the full stop after a whole word.
_LOST_SPACE = re.compile(r"(?<= )\?++(?=[\"'(]{0,2}[^\W\d_])|(?<=[a-z\d]{4}\.)\?++")
_LINK = re.compile(r"<(?:https?://|mailto:)[^\s<>]{1,500}>|\[(?:IMAGE|(?:mailto|cid|image):[^\]]{1,200})\]")
_ATTACHMENT = re.compile(
    r"[(<](?:(?:See\s{1,4}attached\s{1,4}file:|Embedded\s{1,4}image\s)(?:[^()\f]|\([^()\f]{0,30}\)){1,200}+\)"
    r"|(?<=<)<[^<>\f]{1,300}+>>|Embedded [^<>\f]{1,60}>)"
)
_MOST_CONTROLS = 0.08  # as a share of the line
_STRAY_CONTROLS = 2  # which prose may have, unless it is very short
# In characters.
_SHORT_LINE = 10
_FULL_LINE = 60


def claim_binary(lines: Lines) -> None:
    lines.claim_all(lines.matching(_ENCODED, in_lower_case=True), "binary_noise")
    lines.claim_all([index for index, line in enumerate(lines.free) if line and _is_binary(line)], "binary_noise")


def _is_binary(line: str) -> bool:
    if line.isascii() and line.isprintable() and "(cid:" not in line:
        return False
    controls = len(line) - len(_CONTROL.sub("", line))
    return controls > _MOST_CONTROLS * len(line) and (controls > _STRAY_CONTROLS or len(line) < _SHORT_LINE)


def claim_attachments(lines: Lines) -> None:
    lines.claim_anywhere(_ATTACHMENT, "attachment")


def claim_separators(lines: Lines) -> None:
    lines.claim_all(lines.matching(_SEPARATOR), "separator")


def claim_list_marks(lines: Lines) -> None:
    for index in lines.matching(_LIST_MARK):
        if mark := _LIST_MARK.match(lines.free[index]):
            above = lines.contents[index - 1] if index else ""
            is_hanging = (
                mark[0][0] == "?" and len(above) > _FULL_LINE and not above.rstrip("\"'").endswith((".", "?", "!"))
            )
            is_bullet = lines.free[index][mark.end() :].startswith(" ") and len(mark[0]) == 1
            lines.claim(index, "lost_space" if is_hanging and not is_bullet else "list_mark", 0, mark.end())


def claim_lost_spaces(lines: Lines) -> None:
    for index in lines.holding(" ?", ".?"):
        lines.claim_within(_LOST_SPACE, index, "lost_space")


def claim_links(lines: Lines) -> None:
    """What a mail program leaves in place of a hyperlink, a picture or a file."""
    for index in lines.holding("<", "["):
        lines.claim_within(_LINK, index, "link")
