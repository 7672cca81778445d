"""Whether a text is in another language than English, by py3langid. In doubt, it is English."""

from functools import lru_cache

import py3langid

from sensicorpus.text.lexicon import FUNCTION_WORDS, word_set
from sensicorpus.text.prose.network import is_known

# Without those that are common words in other languages too.
_ENGLISH = FUNCTION_WORDS - word_set("a an in is of on to so no do me i am as was will we he be by for at had has my &")
_PUNCTUATION = "\"'“”‘’„«»()[].,;:?!¿¡*-"
_FIRST_BEYOND_LATIN = "\u0370"
# The library is slow to load and to ask. It is spared a text with this share of such words, or of English words.
_PLAINLY_ENGLISH = 0.12
_MOSTLY_ENGLISH = 0.7
_SAMPLE = 1000  # characters
# Names say little of a language, so these count words in lower case. In other scripts, so many letters make one.
_FEWEST_WORDS = 3
_LETTERS_A_WORD = 3
# How much likelier than English the best language must be, as a logarithm: alone, and among text in another language.
_MARGIN = 18.0
_MARGIN_IF_EXPECTED = 2.0


def is_plainly_english(text: str) -> bool:
    words = text[:_SAMPLE].lower().split()
    return sum(map(_ENGLISH.__contains__, words)) > _PLAINLY_ENGLISH * len(words)


@lru_cache(maxsize=10_000)
def is_other_language(text: str, is_expected: bool = False) -> bool:
    """`is_expected`: what stands around the text is in another language, so a few words are enough to tell."""
    if is_plainly_english(text):
        return False
    pieces = [piece.strip(_PUNCTUATION) for piece in text[:_SAMPLE].split()]
    # Links, addresses and codes are in no language.
    words = [word for word in pieces if word.replace("'", "").isalpha() or not word.isascii()]
    sample = " ".join(words)
    letters = 0 if sample.isascii() else sum(letter >= _FIRST_BEYOND_LATIN and letter.isalpha() for letter in sample)
    weight = sum(word.islower() and len(word) > 1 for word in words) + letters // _LETTERS_A_WORD
    if weight < (1 if is_expected else max(_FEWEST_WORDS, len(pieces) / 3)):
        return False
    plain = [word for word in words if word.islower()]
    if sum(word in FUNCTION_WORDS or is_known(word) for word in plain) > _MOSTLY_ENGLISH * len(plain) and not letters:
        return False
    scores = dict(py3langid.rank(sample))
    return max(scores.values()) - scores["en"] > (_MARGIN_IF_EXPECTED if is_expected else _MARGIN)
