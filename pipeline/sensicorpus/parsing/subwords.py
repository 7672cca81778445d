"""Turn a sentence's words into the inputs of a benepar checkpoint."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate

import numpy as np
from tokenizers import Tokenizer

from sensicorpus.nn.batch import Inputs
from sensicorpus.nn.subwords import MAX_SUBWORDS, TooLong

_REMEMBERED_WORDS = 100_000
_STRAIGHT_MARKS = dict.fromkeys("«»“”„", '"') | dict.fromkeys("‘’‹›", "'") | dict.fromkeys("–—", "--")
_TREEBANK_SPELLINGS = [("\\/", "/"), ("\\*", "*"), ("``", '"'), ("`", "'"), ("''", '"')]
_CLITICS = {"'", "'s", "'ll", "'re", "'d", "'m", "'ve", "n't"}


class BeneparSubwords:
    """As benepar does it: the words are joined into running text, and each is read at its last subword."""

    def __init__(self, tokenizer: Tokenizer, shift: int, max_words: int) -> None:
        """`shift` is 1 for T5, whose decoder reads a start marker first."""
        self._tokenizer, self._shift, self._max_words = tokenizer, shift, max_words
        self._spelling = lru_cache(_REMEMBERED_WORDS)(_benepar_spelling)

    def __call__(self, words: Sequence[str]) -> Inputs:
        """`words` gives the place of the start marker, of each word and of the end marker."""
        texts, clings_left, clings_right = zip(*map(self._spelling, words), strict=True)
        joined = [
            clings_right[at] or clings_left[at + 1] or (words[at].lower(), words[at + 1].lower()) == ("can", "not")
            for at in range(len(words) - 1)
        ] + [clings_right[-1]]
        spaced = [text if joins else f"{text} " for text, joins in zip(texts, joined, strict=True)]
        encoding = self._tokenizer.encode("".join(spaced))
        ids = encoding.ids
        if len(ids) + self._shift > MAX_SUBWORDS or len(words) > self._max_words:
            raise TooLong

        pieces = [(at, end) for at, (start, end) in enumerate(encoding.offsets) if start != end] or [(0, 0)]
        places, ends = np.array(pieces).T
        starts = np.array([0, *accumulate(map(len, spaced[:-1]))])
        first = np.searchsorted(ends, starts, "right")
        last = np.searchsorted(ends, starts + [len(text) for text in texts], "right") - 1
        # A word in which no subword ends, such as the "do" of "don't", is read at the one that covers it.
        read_at = places[np.maximum(first, last).clip(max=len(places) - 1)]
        return {"ids": np.array(ids), "words": np.array([0, *read_at + self._shift, len(ids) - 1 + self._shift])}


def _benepar_spelling(word: str) -> tuple[str, bool, bool]:
    """The word as running text has it, and whether it clings to the word before and to the word after."""
    text = _STRAIGHT_MARKS.get(word, word)
    for treebank, plain in _TREEBANK_SPELLINGS:
        text = text.replace(treebank, plain)
    clings_left = word.startswith((*")]}%.,!?:;-", "''")) and not word.startswith("--") or word.lower() in _CLITICS
    return text, clings_left, word.endswith((*"([{`$#-",)) and not word.endswith("--")
