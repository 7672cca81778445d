"""The chart parser: subwords, one ONNX graph, CKY, and a tree as a string."""

import json
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, Self

import numpy as np
from tokenizers import Tokenizer

from sensicorpus.errors import SensicorpusError
from sensicorpus.parsing.brackets import CHAIN
from sensicorpus.parsing.chart import best_spans, span_bounds, span_probabilities
from sensicorpus.parsing.hub import minilm_embeddings, minilm_tokenizer
from sensicorpus.parsing.models import DESCRIPTION, GRAPH, TOKENIZER, Parsed
from sensicorpus.parsing.runtime import open_session
from sensicorpus.parsing.store import engine_folder
from sensicorpus.parsing.subwords import BeneparSubwords, CompactSubwords, Inputs, TooLong
from sensicorpus.parsing.trees import escape
from sensicorpus.workers import core_count

MAX_DEPTH = 450  # NLTK reads no tree deeper than 500
# Expected F1 is highest if a bracket is kept whenever its probability exceeds about half of that F1.
KEEP_ABOVE = 0.45


class Parser:
    """Runs one sentence a call, so that int8 scales, and with them a tree, never depend on other sentences.

    Threads share the weights: the graph and the charts run without the interpreter's lock.
    """

    def __init__(self, folder: Path, embeddings: Path | None = None) -> None:
        try:
            self.description = json.loads((folder / DESCRIPTION).read_bytes())
            self._session = _open_graph(folder / GRAPH, self.description["precision"])
        except Exception as error:  # ONNX Runtime's classes have no common base
            raise SensicorpusError(f"The parser in {folder} is damaged: {error}") from error
        self._inputs = model_inputs(folder, self.description, embeddings)
        chains = [label.split(CHAIN) for label in self.description["labels"]]
        self._brackets = [("".join(f"({label} " for label in chain), ")" * len(chain)) for chain in chains]

    @classmethod
    def load(cls, name_or_folder: str | Path = "compact", embeddings: Path | None = None) -> Self:
        """`embeddings` is a folder with MiniLM's files, which `compact` otherwise takes from the model hub."""
        return cls(engine_folder(str(name_or_folder)), Path(embeddings) if embeddings else None)

    def parse(self, token_lists: Iterable[Sequence[str]], threads: int | None = None) -> list[str]:
        """A one-line Penn tree for each list of unescaped tokens, or "" where `parse_one` gives a reason."""
        sentences = list(token_lists)
        # Longest first: memory is claimed once, and the threads finish together.
        order = sorted(range(len(sentences)), key=lambda at: -len(sentences[at]))
        with ThreadPoolExecutor(threads or core_count()) as pool:
            parsed = dict(zip(order, pool.map(self.parse_one, [sentences[at] for at in order]), strict=True))
        return [parsed[at].tree for at in range(len(sentences))]

    def parse_one(self, tokens: Sequence[str]) -> Parsed:
        if isinstance(tokens, str) or not all(isinstance(token, str) for token in tokens):
            raise SensicorpusError(f"A sentence must be a list of tokens, each a string, and not {tokens!r:.80}.")
        if not len(tokens):
            return Parsed("", "no_tokens")
        try:
            "".join(tokens).encode()
            inputs = self._inputs(tokens)
        except UnicodeEncodeError:
            return Parsed("", "invalid_unicode")
        except TooLong:
            return Parsed("", "too_many_subwords")
        label_scores, tags, gains, *totals = self._session.run(None, inputs)
        if not np.isfinite(gains).all():
            return Parsed("", "parser_overflow")
        if totals:  # the scores are log odds, so each span's best label has a probability
            gains = span_probabilities(totals[0], len(tokens)) * np.exp(gains - totals[0]) - np.float32(KEEP_ABOVE)
        starts, ends, spans = best_spans(gains, len(tokens), self.description["force_root"]).T
        labels = label_scores[spans].argmax(1)
        return self._tree(tokens, tags.tolist(), zip(starts.tolist(), ends.tolist(), labels.tolist(), strict=True))

    def _tree(self, tokens: Sequence[str], tags: list[int], spans: Iterable[tuple[int, int, int]]) -> Parsed:
        opened, closed = [""] * len(tokens), [""] * len(tokens)
        for start, end, label in spans:
            opened[start] += self._brackets[label][0]
            closed[end - 1] += self._brackets[label][1]
        names, nodes, depth = self.description["tags"], [], 0
        for before, tag, token, after in zip(opened, tags, tokens, closed, strict=True):
            depth += before.count("(")
            if depth > MAX_DEPTH:
                return Parsed("", "tree_too_deep")
            depth -= len(after)
            nodes.append(f"{before}({names[tag]} {escape(token)}){after}")
        return Parsed(f"(TOP {' '.join(nodes)})")


def _open_graph(path: Path, precision: str) -> Any:
    if precision != "int16":
        return open_session(path)
    from sensicorpus.parsing.pieces import PiecewiseSession  # needs onnx, which comes with [benepar]

    return PiecewiseSession(path)


def model_inputs(folder: Path, description: dict, embeddings: Path | None) -> Callable[[Sequence[str]], Inputs]:
    """The function that turns a sentence into all that the model's graph takes."""
    subwords: Callable[[Sequence[str]], Inputs]
    if is_compact := description["family"] == "compact":
        subwords = CompactSubwords(minilm_tokenizer(embeddings))
        words, positions = minilm_embeddings(embeddings)
    else:
        tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        subwords = BeneparSubwords(tokenizer, description["shift"], description["max_words"])

    def inputs(tokens: Sequence[str]) -> Inputs:
        named = subwords(tokens)
        if is_compact:
            ids = named.pop("ids")
            named["vectors"] = words[ids] + positions[: len(ids)]
        named["starts"], named["ends"] = span_bounds(len(tokens))
        return named

    return inputs
