"""benepar itself: the standard that a conversion must agree with, and the baseline for speed."""

import warnings
from collections.abc import Sequence
from pathlib import Path

import transformers
from benepar import InputSentence
from benepar.parse_chart import ChartParser
from benepar.ptb_unescape import guess_space_after, ptb_unescape

from sensicorpus.core.trees import escape
from sensicorpus.support.errors import SensicorpusError

SUBBATCH_SUBWORDS = 500  # with no limit, benepar takes tens of gigabytes on long sentences


class Reference:
    def __init__(self, folder: Path) -> None:
        transformers.logging.set_verbosity_error()  # its advice is for benepar's authors
        try:
            self.parser = ChartParser.from_trained(str(folder)).eval()
        except Exception as error:  # torch, transformers and benepar each have their own
            raise SensicorpusError(f"benepar cannot load the checkpoint in {folder}: {error!r}") from error

    @staticmethod
    def example(tokens: Sequence[str]) -> InputSentence:
        """The sentence as benepar's own reader would hand it over from a treebank."""
        words, leaves = ptb_unescape(tokens), [escape(token) for token in tokens]
        return InputSentence(words, guess_space_after(leaves), escaped_words=leaves)

    def parse(self, token_lists: Sequence[Sequence[str]], subwords: int = SUBBATCH_SUBWORDS) -> list[str]:
        examples = [self.example(tokens) for tokens in token_lists]
        with warnings.catch_warnings(action="ignore"):  # torch-struct warns on every call
            outputs = self.parser.parse(examples, return_compressed=True, subbatch_max_tokens=subwords)
        labels, tags = self.parser.decoder.label_from_index, self.parser.tag_from_index
        return [
            output.to_tree(example.pos(), labels, tags).pformat(margin=10**9)
            for example, output in zip(examples, outputs, strict=True)
        ]
