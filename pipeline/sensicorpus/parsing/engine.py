"""The chart parser: subwords, a network's scores, CKY, and a tree as a string."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import accumulate, chain
from pathlib import Path

from sensicorpus.core.trees import escape
from sensicorpus.nn.batch import Inputs
from sensicorpus.nn.chunks import CHUNK_TOKENS, in_chunks
from sensicorpus.nn.subwords import TooLong
from sensicorpus.parsing.brackets import CHAIN
from sensicorpus.parsing.chart import best_brackets
from sensicorpus.parsing.models import DESCRIPTION, Parsed
from sensicorpus.parsing.networks.batch import Scores
from sensicorpus.parsing.networks.loading import open_model
from sensicorpus.support.errors import SensicorpusError
from sensicorpus.support.workers import batched, core_count

MAX_DEPTH = 450  # NLTK reads no tree deeper than 500


class Engine:
    """Threads share the weights: the networks and the charts run without the interpreter's lock."""

    def __init__(self, folder: Path, embeddings: Path | None = None) -> None:
        try:
            self.description = json.loads((folder / DESCRIPTION).read_bytes())
            self._subwords, self._networks = open_model(folder, self.description, embeddings)
        except SensicorpusError:
            raise
        except Exception as error:  # safetensors, JSON and the networks each have their own
            raise SensicorpusError(f"The parser in {folder} is damaged: {error}") from error
        nested = [label.split(CHAIN) for label in self.description["labels"]]
        self._brackets = [("".join(f"({label} " for label in labels), ")" * len(labels)) for labels in nested]

    def parse(self, token_lists: Iterable[Sequence[str]], threads: int | None = None) -> list[str]:
        """A one-line Penn tree for each list of unescaped tokens, or "" where `parse_one` gives a reason."""
        sentences, threads = list(token_lists), threads or core_count()
        chunks = in_chunks(sentences, range(len(sentences)), threads)
        with ThreadPoolExecutor(threads) as pool:
            results = pool.map(self.parse_chunk, ([sentences[at] for at in chunk] for chunk in chunks))
            parsed = dict(zip(chain(*chunks), chain(*results), strict=True))
        return [parsed[at].tree for at in range(len(sentences))]

    def parse_one(self, tokens: Sequence[str]) -> Parsed:
        return self.parse_chunk([tokens])[0]

    def parse_chunk(self, sentences: Sequence[Sequence[str]]) -> list[Parsed]:
        """In this thread. The sentences share the products, but none changes another's tree."""
        results: dict[int, Parsed] = {}
        by_precision: dict[str, list[tuple[int, Inputs]]] = defaultdict(list)
        for at, tokens in enumerate(sentences):
            if isinstance(inputs := self._inputs(tokens), Parsed):
                results[at] = inputs
            else:
                is_short = len(tokens) <= self.description.get("int8_up_to", 0)
                by_precision["int8" if is_short else self.description["precision"]].append((at, inputs))
        for precision, waiting in by_precision.items():
            for batch in batched(waiting, 2 * CHUNK_TOKENS, lambda entry: len(entry[1]["ids"])):
                places, batch_inputs = zip(*batch, strict=True)
                for at, scores in zip(places, self._networks[precision](batch_inputs), strict=True):
                    results[at] = self._decode(sentences[at], scores)
        return [results[at] for at in range(len(sentences))]

    def _inputs(self, tokens: Sequence[str]) -> Inputs | Parsed:
        if isinstance(tokens, str) or not all(isinstance(token, str) for token in tokens):
            raise SensicorpusError(f"A sentence must be a list of tokens, each a string, and not {tokens!r:.80}.")
        if not len(tokens):
            return Parsed("", "no_tokens")
        try:
            "".join(tokens).encode()
            return self._subwords(tokens)
        except UnicodeEncodeError:
            return Parsed("", "invalid_unicode")
        except TooLong:
            return Parsed("", "too_many_subwords")

    def _decode(self, tokens: Sequence[str], scores: Scores) -> Parsed:
        brackets = best_brackets(
            scores.labels, scores.gains, scores.totals, len(tokens), self.description["force_root"]
        )
        if brackets is None:
            return Parsed("", "parser_overflow")
        opened, closed = [""] * len(tokens), [""] * len(tokens)
        for start, end, label in brackets.tolist():
            opened[start] += self._brackets[label][0]
            closed[end - 1] += self._brackets[label][1]
        if sum(map(len, closed)) > MAX_DEPTH and _depth(opened, closed) > MAX_DEPTH:
            return Parsed("", "tree_too_deep")
        names, words = self.description["tags"], zip(opened, scores.tags.tolist(), tokens, closed, strict=True)
        nodes = [f"{before}({names[tag]} {escape(token)}){after}" for before, tag, token, after in words]
        return Parsed(f"(TOP {' '.join(nodes)})")


def _depth(opened: list[str], closed: list[str]) -> int:
    changes = ((before.count("("), -len(after)) for before, after in zip(opened, closed, strict=True))
    return max(accumulate(chain.from_iterable(changes)))
