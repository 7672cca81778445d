"""What its place says of a sentence. Subjects and headings are prose, though they read like labels."""

import re
from collections.abc import Sequence

SUBJECT = "subject"
HEADING = "heading"
# A question, an answer or another turn of speech in a transcript.
TESTIMONY = "testimony"

_RUNNING_PROSE = re.compile(r"(?=.{0,300}? [a-z]{2,20},?\s{1,9}[a-z]{2,20}\b).{40,600}?[a-z)][.?!]", re.DOTALL)
_LONGEST_HEADING = 200
# A headline may have a second one, or the name of a place, between it and the text.
_MOST_HEADINGS = 2


def block_roles(text: str, blocks: Sequence[tuple[int, int]], first_role: str, is_credited: bool) -> list[str]:
    """Each block's role, or "". A heading stands above prose, or above the credit that may follow the text."""
    roles = [first_role] + [""] * (len(blocks) - 1)
    for index, (start, end) in enumerate(blocks):
        if text[end - 1] not in ".,:" and not roles[index] and text[start] != "(" and end - start < _LONGEST_HEADING:
            below = blocks[index + 1 : index + 1 + _MOST_HEADINGS]
            is_above_credit = is_credited and len(below) < _MOST_HEADINGS
            if is_above_credit or any(_RUNNING_PROSE.match(text, *block) for block in below):
                roles[index] = HEADING
    return roles
