"""Turn a sentence's words into the inputs of our own encoders."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from tokenizers import Tokenizer
from tokenizers.models import WordPiece

from sensicorpus.nn.batch import Inputs

MAX_SUBWORDS = 512  # with the two markers that frame a sentence
_REMEMBERED_WORDS = 100_000
_OPENING_QUOTES = {"``": '"', "`": "'", "“": '"', "‘": "'"}
_PLAIN_SPELLING = {"''": '"', "”": '"', "n't": "not", "N'T": "not", "--": "—", **_OPENING_QUOTES}


class TooLong(Exception):
    """The sentence has more subwords than the model has positions."""


class ShapedSubwords:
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
