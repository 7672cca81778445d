"""Patches. Their lines may read like prose, so they are known by the hunk that they stand in."""

import re

from sensicorpus.text.boilerplate.lines import Lines

_HUNK = re.compile(r"@@ -\d+(?:,(?P<old>\d{1,7}))? \+\d+(?:,(?P<new>\d{1,7}))? @@|(?:\*{3}|-{3}) \d+,\d+ [*-]{4}$")
# What stands above the hunks: the files' names, their versions, and the count of changes.
_HEAD = re.compile(
    r"diff (?:-\S+ ){1,9}\S|index [\da-f]{6,40}\.\.|(?:Index:|---|\+\+\+) \S{0,200}[/.]\w\S*+(?:$|\t| +[(\d])"
    r"|(?:new file|deleted file|old|new|create|delete) mode \d{6}|\S+ +\| +\d+ [-+]+$|\d+ files? changed, \d"
)
_SIGNS = ("@@ -", "+++ ", " changed, ", " ****")
_MARKS = ("+", "-", "!", "\\")
# Mail programs wrap a patch's lines and strip their first space, so a few without a mark may lie between those with.
_MOST_UNMARKED = 3


def claim_diffs(lines: Lines) -> None:
    if not any(sign in lines.text for sign in _SIGNS):
        return
    lines.claim_all(lines.matching(_HEAD, in_lower_case=True), "patch")
    for index in lines.matching(_HUNK):
        if hunk := _HUNK.match(lines.free[index]):
            lines.claim(index, "patch")
            is_counted = hunk[0][0] == "@"
            old, new = (int(count or 1) if is_counted else len(lines) for count in hunk.group("old", "new"))
            _claim_hunk(lines, index, old, new)


def _claim_hunk(lines: Lines, head: int, old: int, new: int) -> None:
    """`old` and `new` count the hunk's lines in each version. A reviewer's remarks are quoted less deeply, and stay."""
    for index in range(head + 1, len(lines)):
        line = lines.free[index]
        if _HUNK.match(line) or lines.reasons.get(index) == "patch" or lines.depths[index] > lines.depths[head]:
            return
        if lines.depths[index] < lines.depths[head]:
            continue
        is_marked = line.startswith(_MARKS) and not lines.indents[index]
        if old <= 0 and new <= 0 and not (is_marked and line != "--"):
            return
        if is_marked or lines.indents[index] or not line:
            old, new = old - (not is_marked or line[0] == "-"), new - (not is_marked or line[0] == "+")
        elif not any(
            below.startswith(("+", "-", "@@")) for below in lines.free[index + 1 : index + 1 + _MOST_UNMARKED]
        ):
            return
        lines.claim(index, "patch")
