"""The words that the tagger reads: placeholders, runs of letters and digits, and every other sign alone."""

import re

_IN_A_WORD = r"[^\W_⁰¹²³⁴-⁹]"  # a footnote's mark is no part of the name before it
# Accents may be written as combining marks, and Indian scripts' vowels are.
WORD = re.compile(rf"\[[A-Z][A-Z_]{{1,19}}\]|{_IN_A_WORD}(?:{_IN_A_WORD}|[\u0300-\u036f\u0900-\u0dff\xad])*|\S")
LETTERS = re.compile(r"[^\W\d_⁰¹²³⁴-⁹]{2,}")
