"""Undo what mail gateways did to a text: escapes that nobody decoded, and Lotus Notes' punctuation."""

import re

from sensicorpus.formats.shared.characters import tidy
from sensicorpus.support.decoding import decode

# What nobody types: a full line that ends in "=", an escaped space after a stop or on its own, an escaped quote mark.
_SIGN_OF_ENCODING = re.compile(r"=(?<=[^=\n]{65}=)\n|=(?<![^\n.,:;?!]=)(?:20|09)$|=(?<=:=)09|=E2=80=", re.M)
_SOFT_BREAK = re.compile(r"=(?<!==)\n")
_LINK_OR_ESCAPES = re.compile(r"(?P<link>(?:https?://|www\.)\S{1,500}?(?=(?:=20|=09){0,9}(?:\s|$)))|(?:=[0-9A-F]{2})+")
# Notes writes these marks as two bytes of its own character set, which mail passed on as they were.
_NOTES_MARKS = {",": "'", "+": "'", "&": '"', "8": '"', ")": "-", "*": "--", "(": "...", "'": "*"}
# As in a firm's name that was pasted from a web page.
_ESCAPED_AND = re.compile(r"&amp;(?= ?[A-Z])")
_NOTES_MARK = re.compile("\x01(.)")


def repair(text: str) -> str:
    if "=" in text and _SIGN_OF_ENCODING.search(text):
        text = _LINK_OR_ESCAPES.sub(_unescape, _SOFT_BREAK.sub("", text))
    return _NOTES_MARK.sub(lambda match: _NOTES_MARKS.get(match[1], match[0]), _ESCAPED_AND.sub("&", text))


def _unescape(match: re.Match[str]) -> str:
    if match["link"]:
        return match[0].replace("=3D", "=")
    data = bytes.fromhex(match[0].replace("=", ""))
    # No encoder escapes a letter or a digit, so "x=42" means what it says.
    return match[0] if data.isalnum() else tidy(decode(data))
