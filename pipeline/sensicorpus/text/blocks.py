"""Tell a hard wrap from a real line break, so that greetings, headings and list items stand alone."""

import re
from collections.abc import Iterator
from itertools import accumulate, takewhile

from sensicorpus.text.lexicon import FUNCTION_WORDS, LINKING_WORDS, SENTENCE_STARTERS, TITLES
from sensicorpus.text.personal import cuts_private

_LINE = re.compile(r"(\S(?:[^\n\f]*\S)?)")
_BULLET = r"[-*+•·▪■●○◦‣–—§?o\uf000-\uf8ff]\s|[•▪●◦‣]"
_ENUMERATOR = r"\(?(?:\d{1,2}(?:\.\d{1,2}){0,3}|[a-zA-Z]|[ivx]{2,4}|[IVX]{2,4})(?:\.\)?|\))\s"
_LIST_ITEM = re.compile(f"(?P<bullet>{_BULLET})|{_ENUMERATOR}")
_GREETING = re.compile(
    r"(?:(?i:dear|hi|hello|hey|good (?:morning|afternoon|evening))\b(?: [A-Z&a][\w.'-]*,?){0,5}"
    r"|[A-Z][\w.'-]*(?:(?:,| and| &| ?/) ?[A-Z][\w.'-]*){0,3}"
    r"|(?i:(?:many )?thanks(?: again)?|thank you|(?:best|kind|warm) \w+|to whom it may concern)) ?[,:;-]{1,2}"
)
_LOWER_CASE_WORD = re.compile(r"[a-z]{2,}+(?![.)])")
_STOP = re.compile(r"""[.?!](?<!\b[A-Z]\.)["'”’)]{0,2} """)
# The start of a number, after words or in its usual groups. Any other line of figures is part of a column.
_OPEN_NUMBER = re.compile(r"[^\W\d].*\d[-.)]?$|\d{4} \d{4}$|\d{3}\W{1,2}\d{3}-$|^\(\d{3}\)$")
# A dateline or a topic before its headline, or a label in capitals before its text.
_LEAD = re.compile(r"[A-Z]{4,20}+(?: [A-Z]{2,20}+){0,2}(?: -- |: )[A-Z]")
_OPENERS = SENTENCE_STARTERS - {"will", "best", "hope", "call", "given", "one", "a", "under"}
# Widths in characters.
_SCRAP = 20
_SHORT_LINE = 25
_HALF_LINE = 30
_LONGEST_GREETING = 50
_WIDEST_SUBJECT = 78
_WIDEST_MAIL = 80
_NARROWEST_COLUMN = 28
_FULL_LINE = 55
_USUAL_WRAP = 68
_WIDEST_WRAP = 160
_WRAPPED_SUBJECT = 60
_FULL_SHARE = 0.78
# In lines.
_WIDEST_GAP = 4
_NEARBY = 3


def find_blocks(text: str, is_subject: bool = False) -> Iterator[tuple[int, int]]:
    """The start and end of each stretch that no sentence crosses. `is_subject`: a mail's subject comes first."""
    pieces = _LINE.split(text)
    offsets = list(accumulate(map(len, pieces)))
    gaps, lines, starts, ends = pieces[::2], pieces[1::2], offsets[::2], offsets[1::2]
    first = 0
    for index in range(1, len(lines)):
        line, following = lines[index - 1], lines[index]
        if is_subject and first == 0:
            wraps = _subject_wraps(line, following, gaps[index])
        else:
            wraps = _wraps(lines, gaps, index, first)
        if not wraps and not (_may_cut_detail(line, following) and cuts_private(text, ends[index - 1], starts[index])):
            yield starts[first], ends[index - 1]
            first = index
    if lines:
        yield starts[first], ends[-1]


def _may_cut_detail(line: str, following: str) -> bool:
    end, start = line[-_SCRAP:], following[:2]
    is_open = _OPEN_NUMBER.search(end) if start.isdigit() else not end[-1].isalpha() and "@" in end + start
    return bool(is_open) and not _LIST_ITEM.match(following)


def _subject_wraps(line: str, following: str, gap: str) -> bool:
    is_cut = line.rpartition(" ")[2] in LINKING_WORDS and len(line) > _HALF_LINE and len(following) < _HALF_LINE
    is_full = is_cut or (
        len(line) + len(following.split(None, 1)[0]) >= _WRAPPED_SUBJECT and len(line) <= _WIDEST_SUBJECT
    )
    is_body = _GREETING.fullmatch(following[:_WIDEST_MAIL]) or (
        following[0].isupper() and len(following) > _WRAPPED_SUBJECT
    )
    return gap.count("\n") == 1 and is_full and not is_body


def _wraps(lines: list[str], gaps: list[str], index: int, first: int) -> bool:
    """Whether line `index` carries on the line before it, in a block that began at line `first`."""
    line, gap, following = lines[index - 1], gaps[index], lines[index]
    # The two commonest cases come first, for speed.
    if (
        len(line) > _LONGEST_GREETING
        and gap in ("\n", " \n")
        and line[-1].isalpha()
        and _LOWER_CASE_WORD.match(following)
    ):
        return True
    if line[-1] == "." and gap.count("\n") > 1 and "\f" not in gap:
        return False
    is_first = index - 1 == first
    if is_first and len(line) < _LONGEST_GREETING and _GREETING.fullmatch(line):
        return False
    is_closed = _is_closed(line)
    last_word = line.rsplit(None, 1)[-1]
    dangles = last_word in LINKING_WORDS or (
        line.isupper() and len(last_word) > 1 and last_word.lower() in LINKING_WORDS
    )
    is_lower = following[0].islower()
    is_full = _is_full(lines, index, first)
    if _begins_item(lines[first], line, following, is_full or dangles):
        return False
    if "\f" in gap:
        return (is_lower or dangles or is_full) if not is_closed else last_word[:-1].lower() in TITLES
    if gap.count("\n") > 1:
        ends_column = not is_first and len(line) >= max(_SCRAP, _FULL_SHARE * len(lines[index - 2]))
        is_cut = (is_lower and (len(line) > _HALF_LINE or ends_column)) or (dangles and (is_lower or is_full))
        return is_cut and not is_closed and gap.count("\n") <= _WIDEST_GAP
    if dangles or (line[-1] == "," and (len(line) > _HALF_LINE or not is_first)):
        return True
    if gap[0] == "\n" and _begins_anew(line, following):
        return False
    if is_full:
        # Mail programs leave the space at which they wrapped.
        is_soft = gap == " \n" and len(line) > (_FULL_LINE if last_word[0].isupper() else _USUAL_WRAP)
        return is_closed or is_soft or not _is_unmarked_list(lines, gaps, index)
    if is_lower:
        return not is_closed and (
            len(line) > _SHORT_LINE or not is_first or (" " in following[:_SCRAP] and " " in line)
        )
    return not is_first and not is_closed and _is_leftover(lines[index - 2], line, following)


def _begins_anew(line: str, following: str) -> bool:
    """Whether a line that lacks a stop is over all the same, by how the next one begins."""
    if following[0].islower():
        return following.startswith(("http://", "https://")) and " " not in following and line[-1] != ":"
    first, second, *_ = *following.split(None, 2), ""
    is_opening = first.istitle() and first != "I" and first.lower() in _OPENERS and second[:1].islower()
    return (line[-1].isalnum() and is_opening) or bool(_LEAD.match(following))


def _is_leftover(above: str, line: str, following: str) -> bool:
    """Mail that was wrapped twice has a short line after each full one, and the sentence goes on below it."""
    if len(above) <= _FULL_LINE:
        return False
    is_long = len(following) > _FULL_LINE
    goes_on = line[0].islower() and following.split(None, 1)[0].strip(",.").lower() not in SENTENCE_STARTERS
    return (goes_on or len(line) < _SCRAP) and (is_long or bool(_STOP.search(f"{following} ")))


def _is_closed(line: str) -> bool:
    return line.rstrip("\"'”’)]").endswith((".", "?", "!", ":", "…", "。"))


def _begins_item(first_line: str, line: str, following: str, seems_cut: bool) -> bool:
    """A wrap can also bring a dash, a number or an initial to the start of a line."""
    item = _LIST_ITEM.match(following)
    if not item:
        return False
    if not seems_cut or _is_closed(line) or (item["bullet"] and following[0] not in "-–—§"):
        return True
    is_initial = following[0].isupper() and following[1] == "."
    return not is_initial and (bool(_LIST_ITEM.match(first_line)) or line.endswith((";", "; and", "; or")))


def _is_full(lines: list[str], index: int, first: int) -> bool:
    """Whether the line before `index` had no room for the next word, by the width of the lines around it."""
    line = lines[index - 1]
    reach = len(line) + 1 + len(lines[index].split(None, 1)[0])
    if reach < _NARROWEST_COLUMN or len(line) > _WIDEST_WRAP:
        return False
    if reach >= _USUAL_WRAP and len(line) <= _WIDEST_MAIL:
        return True
    nearby = lines[max(first, index - _NEARBY) : index + 2]
    if line.isupper() and lines[index].isupper():
        nearby = list(filter(str.isupper, nearby))  # Capitals are wider.
    width = max(map(len, nearby))
    # Short lines of one length are a narrow column, not a list, if they read as prose or some sentence runs on.
    is_shouted = len(nearby) > 2 and all(map(str.isupper, nearby))
    is_column = is_shouted or not FUNCTION_WORDS.isdisjoint(line.split()) or any(map(_LOWER_CASE_WORD.match, nearby))
    return width <= _WIDEST_WRAP and reach >= _FULL_SHARE * (width if is_column else max(width, _USUAL_WRAP))


def _is_unmarked_list(lines: list[str], gaps: list[str], index: int) -> bool:
    """Long lines of a slide, or headlines: they begin alike, none runs on in lower case, and there are no stops."""
    line, following = lines[index - 1], lines[index]
    pair = f"{line} {following} "
    above = [lines[index - 2]] if index > 1 and gaps[index - 1].count("\n") < 2 else []
    within_paragraph = takewhile(lambda at: gaps[at].count("\n") < 2, range(len(lines))[index + 1 : index + _NEARBY])
    below = [lines[at] for at in within_paragraph]
    begin_alike = following[0].isupper() or not line[0].isalpha()
    if pair.isupper() or not begin_alike or any(each[0].islower() for each in (*above, line, following, *below)):
        return False
    has_stop_ahead = bool(_STOP.search(" ".join([pair, *below, ""])))
    if has_stop_ahead and len(line) > _FULL_LINE:
        return False
    # A capital between two words in lower case is more often a new start than a name.
    starts_anew = line.rpartition(" ")[2].islower() and "".join(following.split(None, 2)[1:2]).islower()
    return (starts_anew and not has_stop_ahead and bool(above or below)) or not re.search(r"[.,;?!:]\W? ", pair)
