"""Mail headers, at the top of a message or inside its body: Internet, Outlook and Lotus Notes."""

import re

from sensicorpus.text.boilerplate.lines import Lines
from sensicorpus.text.boilerplate.words import FIELDS, REPLY_PREFIXES
from sensicorpus.text.lexicon import FUNCTION_WORDS, has_clause
from sensicorpus.text.reasons import SUBJECT_LABEL

_FIELD = re.compile(
    r"(?:[*•.'‘|>_] ?){0,3}(?:"
    + "|".join(f"(?P<{kind}>{names})" for kind, names in FIELDS.items())
    + r")\*?\s{0,9}:\*?",
    re.IGNORECASE,
)
_DAMAGED_FIELD = re.compile(
    r"[•.'‘| ]{0,3}(?:(?P<sender>From)|(?P<to>To)|(?P<copy>Cc)|(?P<date>Sent|Date)|(?P<subject>Sub[ji]ect)"
    r"|(?P<other>Attachments|Importance|Please respond to))(?:[;.,•'-]|\s|$)"
)
_SUBJECT_PREFIXES = re.compile(
    rf"(?:\s|=09|=20|(?:{REPLY_PREFIXES})(?:\[\d\])? ?:|\[ext(?:ernal)?\]){{0,60}}", re.IGNORECASE
)
_FIELD_WITHIN = re.compile(r"(?<=[\s9])(?:To|[Cc]c|Subject|Sent):")
_DATE = (
    r"(?:\d\d?[/.-]\d\d?[/.-]\d{2,4}|\d{4}-\d\d-\d\d|[A-Z][a-z]{2,8}\.? \d\d?, ?\d{4}|\d\d? [A-Z][a-z]{2,8},? \d{4})"
)
_TIME = r"\d\d?[:.]\d\d(?::\d\d)?(?: ?[AaPp][Mm]?)?(?: [A-Z]{2,4})?"
_SENT_AT = re.compile(
    rf"(?:{_DATE},?\s{{1,3}}(?:at )?{_TIME}|^{_TIME}|^{_DATE}|^[AP]M| on(?: {_DATE})?)(?:\s|=20|=09|=){{0,9}}$"
)
_ADDRESS = re.compile(r"@|\w/\w{1,20}/\w|\(E-?mail\)|[</](?i:o|ou|cn)=|\[\w{1,20}/\w{1,20}\]")
_ASIDE = re.compile(r"\([^()]*\)")
_OPENERS = ("From", "Sent", "Subj")
_RULES = ("-----", "_____")
# In lines.
_MOST_BLANKS = 4
_MOST_STRAYS = 4
_HIGHEST_SENDER = 12
_NAME_ABOVE_TIME = 2
# In characters.
_LONGEST_TIME = 25
_LONGEST_STAMP = 50
_LONGEST_NAME = 100
_LONGEST_SENDER = 120
_LONGEST_SENDER_AND_TIME = 200
_FULL_LINE = 60
_LONGEST_LEFTOVER = 30
_START_OF_LINE = 300
# In words.
_FUNCTION_WORDS_OF_PROSE = 2
_PLAIN_WORDS_OF_PROSE = 4
_PLAIN_WORDS_OF_A_SENTENCE = 3
_LABEL_AND_ADDRESS = 4
# Without a colon, labels are ordinary words, and it takes more of them to make a header.
_FEWEST_DAMAGED_FIELDS = 3


def claim_headers(lines: Lines) -> None:
    end = 0
    with_colon = [index for index, line in enumerate(lines.free) if ":" in line or line.startswith(_OPENERS)]
    for index in with_colon:
        if index < end:
            continue
        line = lines.free[index]
        if (_FIELD.match(line) or _DAMAGED_FIELD.match(line) or _is_run_together(line)) and not _is_sentence(line):
            end = _claim_header(lines, index)


def _claim_header(lines: Lines, first: int) -> int:
    """Claim the header whose first field is at line `first`, if it is one. Returns the line to go on from."""
    fields, end = _read_fields(lines, first)
    start = _sender_start(lines, first)
    kinds = set(fields.values())
    sure = sum(1 for index in fields if _FIELD.match(lines.free[index]) or _is_run_together(lines.free[index]))
    line = lines.free[first]
    if len(kinds) > 1 or (kinds == {"other"} and sure > 1):
        is_header = (sure > 0 or len(kinds) >= _FEWEST_DAMAGED_FIELDS) and not kinds <= {"date", "memo"}
    else:
        is_addressed = kinds.isdisjoint(("date", "subject")) and (_ADDRESS.search(line) or not _is_prose(line))
        is_header = sure > 0 and kinds != {"memo"} and bool(start < first or is_addressed or kinds == {"subject"})
    # The last word of a sentence that leads into a list: "... is barred / from:".
    is_header &= not (
        len(fields) == 1
        and line.islower()
        and line.endswith(":")
        and start == first
        and _is_prose(lines.free[first - 1])
    )
    if not (is_header or _is_run_together(line)):
        return end
    in_subject = False
    for index in range(start, end):
        label_end = _subject_label_end(lines.free[index])
        in_subject = label_end is not None or (
            in_subject and index not in fields and not _is_sent_at(lines.free[index])
        )
        if in_subject:
            lines.subjects.add(index)
        if label_end is not None:
            lines.claim(index, SUBJECT_LABEL, 0, label_end)
        elif not in_subject:
            lines.claim(index, "header")
            lines.claim_quoted_blank(index, "header")
    return end


def _read_fields(lines: Lines, first: int) -> tuple[dict[int, str], int]:
    """The kind of field that each line begins, and the end of the header."""
    fields = {first: _kind(lines.free[first]) or "to"}
    kinds, kind = set(fields.values()), fields[first]
    end, blanks, unsure = first + 1, 0, 0
    for index in range(first + 1, len(lines)):
        line = lines.free[index]
        if not line:
            blanks += 1
            if blanks > _MOST_BLANKS or lines.contents[index].startswith("-"):
                break
            continue
        if found := _kind(line):
            is_sure = _FIELD.match(line) or _is_run_together(line)
            is_repeat = found in kinds and found not in ("other", "copy", "memo")
            is_after_header = "subject" in kinds and (blanks > 0 and found == "memo" or blanks > 1)
            if is_repeat and (blanks or not is_sure or "subject" in kinds) or is_after_header:
                break
            may_be_body = "subject" in kinds and blanks > 0
            is_prose = found != "subject" and _is_prose(line) and not _ADDRESS.search(line)
            if (may_be_body and not is_sure) or (is_prose and (may_be_body or not is_sure)) or _is_sentence(line):
                break
            fields[index] = kind = found
            kinds.add(found)
            end, unsure = index + 1, 0
        elif (not blanks and not unsure and _continues(kind, lines.free[index - 1], line)) or (
            "subject" not in kinds and _lists_addresses(line)
        ):
            end, unsure = index + 1, 0
        else:
            # A stray line belongs to the header only if another field follows.
            unsure += 1
            is_raw = kind in ("other", "subject") and not blanks
            if unsure > _MOST_STRAYS or (
                not is_raw and ("subject" in kinds or _is_prose(line) and not _ADDRESS.search(line))
            ):
                break
        blanks = 0
    return fields, end


def _kind(line: str) -> str | None:
    if _is_run_together(line):
        return "subject" if "Subject:" in line else "to"
    match = _FIELD.match(line) or _DAMAGED_FIELD.match(line)
    return match.lastgroup if match else None


def _is_run_together(line: str) -> bool:
    """Several fields on one line, or a field to the right of the sender, as Lotus Notes prints it."""
    if "To:" not in line and "c:" not in line and "Subject:" not in line:
        return False
    found = list(_FIELD_WITHIN.finditer(line))
    if not found:
        return False
    before = line[: found[0].start()]
    if before.lower().endswith((" the ", " a ", " your ")):
        return False  # Talk about a field: "check the To: line".
    is_beside = len(before) < _LONGEST_SENDER and before.endswith(("  ", "\t", "=09")) and not _is_prose(before)
    if found[0][0] == "To:" and line[found[0].end() :].lstrip()[:1].isdigit():
        return False  # A span of time: "From: 9:00 To: 10:00".
    return is_beside or bool(_FIELD.match(line)) or (len(found) > 1 and not _is_prose(before))


def _continues(kind: str, previous: str, line: str) -> bool:
    """Whether the line carries on the field above it."""
    if kind in ("subject", "memo"):
        return _is_sent_at(line) and len(line) < _LONGEST_TIME
    if previous.endswith("=") or _lists_addresses(line):
        return True
    is_list = line.count(";") + line.count(",") > 1 or previous.endswith((";", ",")) or _is_sent_at(line)
    is_leftover = len(previous) > _FULL_LINE and len(line) < _LONGEST_LEFTOVER and line[-1] not in ",:.-"
    return (is_list or is_leftover) and not _is_prose(line)


def _is_prose(line: str) -> bool:
    words = line[:_START_OF_LINE].split()
    return (
        sum(word in FUNCTION_WORDS for word in words) >= _FUNCTION_WORDS_OF_PROSE
        or sum(word.isalpha() and word.islower() for word in words) >= _PLAIN_WORDS_OF_PROSE
    )


def _is_sentence(line: str) -> bool:
    """Prose that only begins like a field: "From: what I hear, it is off." A subject may be a sentence too."""
    words = _ASIDE.sub("", line[:_START_OF_LINE]).split()
    plain = sum(word.rstrip(",.?!").isalpha() and word.islower() for word in words)
    if FUNCTION_WORDS.isdisjoint(words) or plain < _PLAIN_WORDS_OF_A_SENTENCE:
        return False
    is_statement = has_clause(words) or (line[-1] in ".?!" and _is_prose(line))
    return is_statement and "@" not in "".join(words[:_LABEL_AND_ADDRESS]) and _subject_label_end(line) is None


def _lists_addresses(line: str) -> bool:
    return bool(_ADDRESS.search(line)) and not _is_prose(line)


def _is_sent_at(line: str) -> bool:
    return (
        len(line) < _LONGEST_SENDER_AND_TIME
        and bool(_SENT_AT.search(line[-_LONGEST_STAMP:]))
        and not _is_prose(line.replace(" on ", " "))
    )


def _sender_start(lines: Lines, first: int) -> int:
    """Lotus Notes puts the sender and the time above the fields, with no labels."""
    above = [index for index in range(first - 1, -1, -1)[:_HIGHEST_SENDER] if lines.contents[index]]
    if _kind(lines.free[first]) == "sender":
        return (
            first - 1
            if first and lines.free[first - 1].startswith(_RULES) and not lines.free[first - 1].strip("-_")
            else first
        )
    start, needs_name = first, lines.free[first].startswith("Sent by") or _is_sent_at(lines.free[first][:_LONGEST_TIME])
    is_run_together = _is_run_together(lines.free[first])
    for index in above:
        line = lines.free[index]
        if not line:
            break
        if _is_sent_at(line):
            needs_name = line[0].isdigit() or line.startswith(("AM", "PM", "on ", "<"))
        elif line.startswith(("Please respond to", "Sent by")):
            needs_name = True
        elif start - index <= _NAME_ABOVE_TIME and (needs_name or is_run_together) and _is_name(line):
            needs_name = line.startswith("<")
        elif not (start - index == 1 and _lists_addresses(line)):
            break
        start = index
    return start


def _is_name(line: str) -> bool:
    return len(line) < _LONGEST_NAME and not _is_prose(line) and line[-1] not in "?!,:"


def _subject_label_end(line: str) -> int | None:
    label = _FIELD.match(line) or _DAMAGED_FIELD.match(line)
    if label and (label.lastgroup == "subject" or label[0].lower().startswith("re:")):
        end = label.end()
    elif "Subject:" in line:
        end = line.index("Subject:") + len("Subject:")
    else:
        return None
    prefixes = _SUBJECT_PREFIXES.match(line, end)
    return prefixes.end() if prefixes else end
