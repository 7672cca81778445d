"""Checks on one sentence: is it prose, and is it free of boilerplate?"""

import re
from collections.abc import Sequence
from itertools import filterfalse

from sensicorpus.text.lexicon import BODIES_AND_POSTS, FUNCTION_WORDS, has_clause, has_headline_verb, word_set
from sensicorpus.text.residue import has_residue
from sensicorpus.text.roles import HEADING, SUBJECT
from sensicorpus.text.stock_phrases import stock_reason

__all__ = ["has_residue", "is_garbled", "junk_reason", "word_count"]

_CODE = re.compile(
    r"[<=&{}|](?:(?<=<)/?[a-zA-Z]{1,10}(?: \w{1,20}=|/?>)|(?<=[{}])$|(?<=\w=)[\"'#]|nbsp|(?<==)=|(?<=\|)\|)"
    r"|\b__[A-Z]{3,30}\b(?!_)"
)
# What random bytes turn into in Windows-1252, and what text rarely has between its letters.
_STRAY_SIGN = re.compile(
    "[\ufffd¡¢¤¥¦¨ª¬¯±²³´µ¶¸¹º¼½¾×÷ƒ†‡ˆ‰Š‹ŒŽ˜›žŸÐÞðþ‚„]|(?<=[a-zà-ÿ\\d])[À-Þ]|[À-ÿ](?=[$%&*+<=>@^`{|}~\\\\])"
)
_WORD = re.compile(r"(?<!\S)[(\"'“‘„]?[^\W\d_][^\W\dA-ZÀ-Þ_]{2,}[,.;:)\"'”’]?(?!\S)")
_LETTERS = re.compile(r"[^\W\d_]{2}")
_LETTER_SPACED = re.compile(r"(?:[A-Za-z] ){8}")
# A word that OCR or a narrow column has parted from its ending.
_LOOSE_ENDING = re.compile(r"[a-z]{3} (?:ing|tion|ment)(?= [a-z]|$)")
_LINKS = ("http:", "https:", "ftp:", "www.")
_OPENS_WITH_LINK = re.compile(r"ht\w{2,3}://\S*+(?! (?:is|has|was|will)\b)")
_CONTACTS = ("[EMAIL]", "[PHONE]")
_CREDITS = re.compile(
    r"\d\d?/\d\d?/\d\d|(?:, |DATED?: )[A-Z][a-z]{2,8}\.? \d\d?, \d{4}|\d, \d{4},|\d words\b|/s/|\bB[Yy] [A-Z]{3}| v\. "
    r"|, (?:\w{1,20} ){0,2}(?:Director|President|Manager|Chief|Counsel|Writer|Editor|Bureau|Suite|ESQ)|, [A-Z]{2}\b"
    r"|\b(?:Inc|[Ll]td|LL[CP]|Corp|Corporation|Limited)\.?$|^The Hon\.|^\d\d?[:.-]\d\d ?(?:[ap]\.?(?:m|in)|[AP]M)\b"
)
_BYLINE = re.compile(
    r"\bB[Yy] [A-Z][A-Za-z]{1,20} (?:[A-Z]\. )?[A-Z][A-Za-z]|(?i:staff (?:writer|reporter))|(?:Writer|Correspondent)$"
    r"|; Pg\.|^\([Cc]\) (?:19|20)\d\d|^/s/|^(?:Sources?|SOURCES?|Attention|Attn|By): "
)
_SPEAKERS = word_set("I we We you You please Please")
_REPORTER = re.compile(r"\d (?:[A-Z][a-z]{0,4}\. ?){1,3}\d(?:d|th) \d|\d U\.S\. \d|\d WL \d|R\. ?C(?i:iv|rim)\. ?P\.")
_BRACKETED = re.compile(r"\([^()]{0,500}+(?:\)|$)")
_CITATION_SIGNALS = ("See ", "See, ", "Cf. ", "But see ", "Accord ")
_LAW_REPORT = re.compile(r"\d [A-Z][A-Za-z. ]{0,12}\. ?(?:\d(?:d|th) )?\d{1,4}[, ].{0,40}\b(?:19|20)\d\d\)")
# Leader dots, the brackets down a court's caption, a form's boxes and hints, or a row of a ledger or a timetable.
_LAYOUT = re.compile(
    r"[.?]{8} ?\$?\d|\) \)|\[_\]|\((?:(?:print|type)(?:e?d)? or |if applicable\) [A-Z])"
    r"|^\W?(?:\w{2,7}\.? ?)?# ?\d{3,12};"
    r"|^If (?:yes|no), .{0,60}(?:here:$|: \()"
    r"|\d,\d{3} \$?[\d,]{1,15},\d{3}$|^\d\d?[:.]\d\d [ap]\w\w?\W{1,2}[A-Z]{5}"
)
# Between the parts of a signature. OCR reads it as a letter.
_BAR = re.compile(r" [|I•] (?=[A-Z\d\[])")
_MEASURE = re.compile(r"[a-z)] [=<>] \$?\d")
_LABEL_SIGNS = re.compile(r",[^,]*,|[()|/#%\[\]]|\d{3}|\dx\d")
_FIELD = re.compile(r"^[A-Z]{2,20}: |: \$?\d")
_SMALL_WORD = r"(?:an?|the|and|or|of|to|in|on|at|for|from|with|by|as|per|via|re|vs?\.?|de|van|von)"
# Every word but the small ones has a capital or a figure first.
_TITLE = re.compile(rf"(?:(?:[^\w\s]{{0,3}}+(?:[A-Z\d]\S*+)?+|{_SMALL_WORD})(?:\s++|$))++$")
# A stop that ends a sentence, not one that ends an abbreviation.
_CLOSED = re.compile(r"""(?:[?!:]|(?<!\.\w)(?<!Inc|Ltd|ltd)(?<!Corp)\.)["'”’)]{0,2}$|["”]$""")


def word_count(tokens: Sequence[str]) -> int:
    """How many tokens hold a letter or a digit."""
    return len(tokens) - sum(1 for token in filterfalse(str.isalnum, tokens) if not any(map(str.isalnum, token)))


def is_garbled(text: str) -> bool:
    """Whether the text is bytes that were never characters. Real words in any script speak against that."""
    strays = 0 if text.isascii() else len(_STRAY_SIGN.findall(text))
    return strays > 1 and strays > 0.03 * len(text) and sum(map(len, _WORD.findall(text))) < 0.3 * len(text)


def junk_reason(text: str, tokens: Sequence[str], role: str = "") -> str:
    """Why a sentence is not prose, or "" if it is. One with a `role` need not read like a statement."""
    if has_residue(text):
        return "residue"
    if is_garbled(text) or _LETTER_SPACED.match(text):
        return "garbled"
    if _OPENS_WITH_LINK.match(text) and not _CLOSED.search(text[-10:]):
        return "not_prose"
    if _CODE.search(text):
        return "markup"
    if reason := stock_reason(text):
        return reason
    if role == SUBJECT:
        return "" if sum(map(str.isalpha, tokens)) > 2 else "not_prose"
    if _is_citation(text):
        return "citation"
    lower = sum(map(str.islower, tokens))
    if lower > 0.6 * len(tokens) and lower > 7:
        return ""
    return _credit_reason(text, tokens) or _fragment_reason(text, tokens, role == HEADING)


def _is_citation(text: str) -> bool:
    """A case and where it is reported. What stands in brackets after it only describes it."""
    if ")" not in text or not _REPORTER.search(text):
        return False
    outside = _BRACKETED.sub("", _BRACKETED.sub("", text)).split()
    plain = _plain_words([word.rstrip(",.;") for word in outside])
    return plain < 2 and not has_clause(outside)


def _plain_words(tokens: Sequence[str]) -> int:
    """How many words carry meaning and are neither names nor abbreviations."""
    return sum(
        len(token) > 2
        and token[0].isalpha()
        and not token[0].isupper()
        and "." not in token
        and token not in FUNCTION_WORDS
        for token in tokens
    )


def _credit_reason(text: str, tokens: Sequence[str]) -> str:
    """Why words that name a source or an author are no statement, even with a headline's verb among them."""
    plain = _plain_words(tokens)
    if (plain < min(2, 0.1 * len(tokens)) or text.startswith(_CITATION_SIGNALS)) and _LAW_REPORT.search(text):
        return "citation"
    if not _BYLINE.search(text) or text.isupper() or not _SPEAKERS.isdisjoint(tokens):
        return ""
    return "" if _CLOSED.search(text[-10:]) and (plain or has_clause(tokens)) else "caption"


def _fragment_reason(text: str, tokens: Sequence[str], is_heading: bool) -> str:
    """Why a run of capitals and figures is no statement. Headings and subjects in plain words pass."""
    count = word_count(tokens)
    words = [token for token in tokens if _LETTERS.search(token) and not token.startswith(_LINKS + _CONTACTS)]
    linking = sum(word.lower() in FUNCTION_WORDS for word in words)
    is_closed = bool(_CLOSED.search(text[-10:]))
    is_figures = len(words) < 0.5 * count and not (is_closed and linking > 0.2 * count)
    if is_figures or _LAYOUT.search(text) or (len(words) < 4 and any(link in text for link in _LINKS)):
        return "not_prose"
    if sum(len(token) < 3 and token.isascii() and token.isalpha() for token in tokens) - linking > 0.45 * count:
        return "garbled"
    if not is_closed and count < 13 and _LOOSE_ENDING.search(text):
        return "garbled"
    has_contact = any(contact in text for contact in _CONTACTS)
    if has_contact and not linking:
        return "contact_details"
    if not is_closed and len(_BAR.findall(text)) > 1 and linking < 5 and not has_clause(_BAR.sub(" ", text).split()):
        return "contact_details"
    if has_clause(tokens):
        return ""
    if text.count(": ") + text.count(" = ") > (2 if is_closed or is_heading else 1) or (
        not is_closed and _MEASURE.search(text)
    ):
        return "not_prose"
    figures = sum(token[-1].isdigit() or token[0].isdigit() for token in tokens)
    plain = _plain_words(words)
    if is_closed:
        if plain < 2 and linking < 4 and (any(map(text.__contains__, (" v. ", "et al", "ESQ", "IN RE", "In re ")))):
            return "citation"
        if not plain and text.count(",") > 1 and linking < 2 and not text.isupper() and not text.startswith("Thank"):
            return "caption"
        return "not_prose" if figures > 2 and not plain else ""
    has_verb = has_headline_verb(text.split()) and not _CREDITS.search(text)
    if figures > max(1, min(plain, 4)) and figures > (0.35 if has_verb else 0.2) * count:
        return "not_prose"
    if plain > 0.2 * len(words):
        return ""
    # A byline, a citation, a caption, an address or a list of names.
    is_list = text.count(",") > 2 or text.count(")") > text.count("(") + 1 or has_contact
    if is_heading and not is_list and (has_verb or not _names_someone(text, words)):
        return ""
    is_list |= len(words) > 15 and linking < 3
    if has_verb and not is_list and not (text.isupper() and len(words) < 6):
        return ""
    is_label = _TITLE.match(text) or _CREDITS.search(text) or (linking < 2 and _LABEL_SIGNS.search(text))
    return "caption" if is_list or is_label or len(words) > 15 else ""


def _names_someone(text: str, words: list[str]) -> bool:
    """Whether a title is a credit, a field, an organisation or a post."""
    is_named = any(word.lower().rstrip(".") in BODIES_AND_POSTS for word in words)
    return is_named or bool(_FIELD.search(text) or _CREDITS.search(text))
