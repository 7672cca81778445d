"""The words before a number or an address, which say what it is."""

import re
from functools import cached_property

_FILLER = r"numbers?|nos?|is|was|are|me|us|him|her|them|at|on|to|my|the|of"
# Whose it is, or those before it in a list.
NAMES = r"for|(?-i:[A-Z][a-z]{1,20})"
LIST = r"and|or|\d{1,12}"
_REACH = 60


class Cue:
    def __init__(self, words: str, filler: str = _FILLER) -> None:
        self._source = rf"(?i)\b(?:{words})\b(?:\W{{1,4}}(?:{_FILLER}|{filler})\b){{0,5}}\W{{0,5}}$"

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        return re.compile(self._source)

    def before(self, match: re.Match[str]) -> str:
        """One of the words and a little filler, if they lead up to the match, or else ""."""
        cue = self._pattern.search(match.string, max(0, match.start() - _REACH), match.start())
        return cue[0] if cue else ""
