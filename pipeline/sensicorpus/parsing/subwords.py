"""Turn a sentence's words into a network's inputs."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate

import numpy as np
from tokenizers import Tokenizer
from tokenizers.models import WordPiece

Inputs = dict[str, np.ndarray]

MAX_SUBWORDS = 512  # with the two markers that frame a sentence
_REMEMBERED_WORDS = 100_000
_OPENING_QUOTES = {"``": '"', "`": "'", "“": '"', "‘": "'"}
_PLAIN_SPELLING = {"''": '"', "”": '"', "n't": "not", "N'T": "not", "--": "—", **_OPENING_QUOTES}

_STRAIGHT_MARKS = dict.fromkeys("«»“”„", '"') | dict.fromkeys("‘’‹›", "'") | dict.fromkeys("–—", "--")
_TREEBANK_SPELLINGS = [("\\/", "/"), ("\\*", "*"), ("``", '"'), ("`", "'"), ("''", '"')]
_CLITICS = {"'", "'s", "'ll", "'re", "'d", "'m", "'ve", "n't"}


class TooLong(Exception):
    """The sentence has more subwords than the model has positions."""


class CompactSubwords:
    """MiniLM's word pieces. They are uncased, so each comes with a shape: the word's case and the piece's place."""

    SHAPES = 16

    def __init__(self, tokenizer: Tokenizer, markers: Sequence[str] = ("[CLS]", "[SEP]", "[UNK]")) -> None:
        self._tokenizer, self._is_word_piece = tokenizer, isinstance(tokenizer.model, WordPiece)
        self._tokenizer.encode_special_tokens = True  # a word that reads [SEP] is only a word
        self._start, self._end, self._unknown = map(tokenizer.token_to_id, markers)
        self._pieces = lru_cache(_REMEMBERED_WORDS)(self._split)

    def __call__(self, words: Sequence[str]) -> Inputs:
        """`before` and `after` give the piece on either side of each of the len(words) + 1 fenceposts."""
        ids, shapes, after = [self._start], [0], [1]
        for word in words:
            word_ids, word_shapes = self._pieces(word)
            ids += word_ids
            shapes += word_shapes
            after.append(len(ids))
        if len(ids) >= MAX_SUBWORDS:
            raise TooLong
        fenceposts = np.array(after)
        return {
            "ids": np.array([*ids, self._end]),
            "shapes": np.array([*shapes, 0]),
            "before": fenceposts - 1,
            "after": fenceposts,
        }

    def _split(self, word: str) -> tuple[list[int], list[int]]:
        ids = self._ids(word)
        if len(ids) > 4:
            ids = ids[:2] + ids[-2:]  # a word's ends say what syntax needs, and a URL costs no more than a name
        case = 3 if word in _OPENING_QUOTES else 2 if word.isupper() and len(word) > 1 else int(word[:1].isupper())
        return ids, [4 * case + 2 * (at > 0) + (at < len(ids) - 1) for at in range(len(ids))]

    def _ids(self, word: str) -> list[int]:
        # Most words are one piece, and looking that up is far quicker than the tokenizer.
        if (
            self._is_word_piece
            and word.isascii()
            and word.isalpha()
            and (found := self._tokenizer.token_to_id(word.lower()))
        ):
            return [found]
        text = word.replace("’", "'")
        return self._tokenizer.encode(_PLAIN_SPELLING.get(text, text), add_special_tokens=False).ids or [self._unknown]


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
