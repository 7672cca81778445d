"""Checks on one sentence: is it prose, and is it free of boilerplate?"""

import re
from collections.abc import Sequence
from itertools import filterfalse

from sensicorpus.text.lexicon import FUNCTION_WORDS, has_clause, word_set

_RESIDUE = re.compile(
    r"""(?<![\w(-])(?<!\ba\ )(?<!\(\ )(?!^(?!Subject)\w+\ ?:\ (?:(?:I|[a-z]{1,20})\ ){2}[a-z])  # not "To: all of you"
      (?:From|FROM|Sent|SENT|Sent\ by|To|TO|[Cc]c|CC|[Bb]cc|Subject|SUBJECT|Attachments?
        |Importance|Message-I[Dd]|Reply-To|Content-Type|X-[A-Z][\w-]{1,20})\ ?:(?!\ ?Mail\b)
    | -\ ?Original\ Message | Original\ Message\ ?- | Forwarded\ by\ [A-Z] | \bwrote\ ?:\ ?$ | \[\ ?mailto\ ?:
    | ^On\ .{5,40}\d:\d\d\ [AP]M\ ?,\ ["`] | \ on\ \d\d/\d\d/\d{2,4}\ \d\d:\d\d:\d\d\ [AP]M$ | See\ attached\ file\ ?:
    | /[A-Z]{2,20}\ ?@\ ?[A-Z]{2} | =20\b | \(\ ?cid\ ?:\ ?\d
    | \b[A-Z]{4,20}[ _-]?0\d{5,9}\b | \(\ ?b\ ?\)\ ?\(\ ?[1-9]\ ?\)\ ?$
    | (?<![Ss]ee\ )(?<!\bon\ )\bPage\ \d{1,4}\ of\ \d
    | UNCLASSIFIED | RELEASE\ IN\ (?:PART|FULL)
    | (?:CONFIDENTIAL|Confidential)\W{1,5}(?i:(?:produced\ )?subject\ to\ protective\ order)
    | EDRM\ Enron | ZL\ Technologies | (?i:(?<!was\ )\bnot\ the\ intended\ recipient)""",
    re.VERBOSE,
)
# A sentence with none of these is not searched, which saves most of the time.
_SIGNS_OF_RESIDUE = word_set(": @ = ( 0 Original Forwarded Page UNCL RELEASE EDRM ZL rotective ROTECTIVE ecipient")
_CODE = re.compile(
    r"[<=&{}|](?:(?<=<)/?[a-zA-Z]{1,10}(?: \w{1,20}=|/?>)|(?<=[{}])$|(?<=\w=)[\"'#]|nbsp|(?<==)=|(?<=\|)\|)"
)
# What random bytes turn into in Windows-1252, and what text rarely has between its letters.
_STRAY_SIGN = re.compile(
    "[\ufffd¡¢¤¥¦¨ª¬¯±²³´µ¶¸¹º¼½¾×÷ƒ†‡ˆ‰Š‹ŒŽ˜›žŸÐÞðþ‚„]|(?<=[a-zà-ÿ\\d])[À-Þ]|[À-ÿ](?=[$%&*+<=>@^`{|}~\\\\])"
)
_WORD = re.compile(r"(?<!\S)[(\"'“‘„]?[^\W\d_][^\W\dA-ZÀ-Þ_]{2,}[,.;:)\"'”’]?(?!\S)")
_LETTERS = re.compile(r"[^\W\d_]{2}")
_LETTER_SPACED = re.compile(r"(?:[A-Za-z] ){8}")
_LINKS = ("http:", "https:", "ftp:", "www.")
_CONTACTS = ("[EMAIL]", "[PHONE]")
_CREDITS = re.compile(
    r"\d\d?/\d\d?/\d\d|(?:, |DATED?: )[A-Z][a-z]{2,8}\.? \d\d?, \d{4}|\d, \d{4},|\d words\b|/s/|\bB[Yy] [A-Z]{3}| v\. "
    r"|, (?:\w{1,20} ){0,2}(?:Director|President|Manager|Chief|Counsel|Writer|Editor|Bureau|Suite|ESQ)|, [A-Z]{2}\b"
    r"|\b(?:Inc|[Ll]td|LL[CP]|Corp|Corporation|Limited)\.?$|^The Hon\.|^\d\d?[:.-]\d\d ?(?:[ap]\.?(?:m|in)|[AP]M)\b"
)
_BYLINE = re.compile(
    r"\bB[Yy] [A-Z][A-Za-z]{1,20} (?:[A-Z]\. )?[A-Z][A-Za-z]|(?i:staff (?:writer|reporter))|(?:Writer|Correspondent)$"
    r"|, \d{2,5} words,|; Pg\.|^\([Cc]\) (?:19|20)\d\d|^/s/|^(?:Sources?|SOURCES?|Attention|Attn|By): "
)
_SPEAKERS = word_set("I we We you You please Please")
_CITATION_SIGNALS = ("See ", "See, ", "Cf. ", "But see ", "Accord ")
_LAW_REPORT = re.compile(r"\d [A-Z][A-Za-z. ]{0,12}\. ?(?:\d(?:d|th) )?\d{1,4}[, ].{0,40}\b(?:19|20)\d\d\)")
_LABELLED = re.compile(r"(?:(?i:photo(?:graph)?s?|caption|graphic|byline|dateline)|SECTION): ")
_CREDIT_ENDINGS = tuple(f" contributed to this {piece}." for piece in ("report", "story", "article"))
_ADVERT = re.compile(
    r"""\bClick\ (?:[Hh]ere|on\ image) | CLICK\ HERE | \b(?:please|[a-z]{2},)\ click\ here | \bclick\ here\ (?:to|for)\b
    | \b[Ff]or\ a\ (?:free|FREE)\ (?:trial|subscription|demo|copy|quote) | (?:^T|or\ t)o\ subscribe\b
    | \b[Vv]isit\ (?:us\ (?:at|on)\ (?:http|www|the\ [Ww]eb)|our\ [Ww]eb\ ?[Ss]ite\ at)
    | [®™].{0,40}\b(?:is\ a|are)\ (?:registered\ )?trademarks?\ of""",
    re.VERBOSE,
)
_SIGNS_OF_ADVERT = ("lick ", "CLICK", "free ", "FREE", "subscribe", "isit ", "trademark")
# Leader dots, the brackets down a court's caption, a form's boxes and hints, or a row of a ledger or a timetable.
_LAYOUT = re.compile(
    r"[.?]{8} ?\$?\d|\) \)|\[_\]|\((?:print|type)(?:e?d)? or |^\W?(?:\w{2,7}\.? ?)?# ?\d{3,12};"
    r"|\d,\d{3} \$?[\d,]{1,15},\d{3}$|^\d\d?[:.]\d\d [ap]\w\w?\W{1,2}[A-Z]{5}"
)
_LABEL_SIGNS = re.compile(r",[^,]*,|[()|/#%\[\]]|\d{3}|\dx\d")
# A stop that ends a sentence, not one that ends an abbreviation.
_CLOSED = re.compile(r"""(?:[?!:]|(?<!\.\w)(?<!Inc|Ltd|ltd)(?<!Corp)\.)["'”’)]{0,2}$|["”]$""")


def word_count(tokens: Sequence[str]) -> int:
    """How many tokens hold a letter or a digit."""
    return len(tokens) - sum(1 for token in filterfalse(str.isalnum, tokens) if not any(map(str.isalnum, token)))


def is_garbled(text: str) -> bool:
    """Whether the text is bytes that were never characters. Real words in any script speak against that."""
    strays = 0 if text.isascii() else len(_STRAY_SIGN.findall(text))
    return strays > 1 and strays > 0.03 * len(text) and sum(map(len, _WORD.findall(text))) < 0.3 * len(text)


def has_residue(text: str) -> bool:
    """Whether a sentence holds a header field, a stamp or a notice. Its tokens may be parted by spaces."""
    return any(map(text.__contains__, _SIGNS_OF_RESIDUE)) and bool(_RESIDUE.search(text))


def junk_reason(text: str, tokens: Sequence[str]) -> str:
    """Why a sentence is not prose, or "" if it is."""
    if has_residue(text):
        return "residue"
    if is_garbled(text) or _LETTER_SPACED.match(text):
        return "garbled"
    if _CODE.search(text):
        return "markup"
    if _is_advert(text):
        return "advert"
    if _LABELLED.match(text) or text.endswith(_CREDIT_ENDINGS):
        return "caption"
    lower = sum(map(str.islower, tokens))
    if lower > 0.6 * len(tokens) and lower > 7:
        return ""
    return _credit_reason(text, tokens) or _fragment_reason(text, tokens)


def _is_advert(text: str) -> bool:
    return any(map(text.__contains__, _SIGNS_OF_ADVERT)) and bool(_ADVERT.search(text))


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
    if (plain < 0.1 * len(tokens) or text.startswith(_CITATION_SIGNALS)) and _LAW_REPORT.search(text):
        return "citation"
    if not _BYLINE.search(text) or text.isupper() or not _SPEAKERS.isdisjoint(tokens):
        return ""
    return "" if _CLOSED.search(text[-10:]) and (plain or has_clause(tokens)) else "caption"


def _fragment_reason(text: str, tokens: Sequence[str]) -> str:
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
    has_contact = any(contact in text for contact in _CONTACTS)
    if has_contact and not linking:
        return "contact_details"
    if has_clause(tokens):
        return ""
    figures = sum(token[-1].isdigit() or token[0].isdigit() for token in tokens)
    plain = _plain_words(words)
    if is_closed:
        if plain < 2 and linking < 4 and (any(map(text.__contains__, (" v. ", "et al", "ESQ", "IN RE", "In re ")))):
            return "citation"
        if not plain and text.count(",") > 1 and linking < 2 and not text.isupper() and not text.startswith("Thank"):
            return "caption"
        return "not_prose" if figures > 2 and not plain else ""
    if figures > max(1, min(plain, 4)) and figures > 0.2 * count:
        return "not_prose"
    # A byline, a citation, a caption, an address or a list of names.
    is_list = len(words) > 15 or text.count(",") > 2 or text.count(")") > text.count("(") + 1 or has_contact
    is_label = text.isupper() or _CREDITS.search(text) or (linking < 2 and _LABEL_SIGNS.search(text))
    return "caption" if (is_list or is_label) and plain <= 0.2 * len(words) else ""
