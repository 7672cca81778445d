"""Keep sentences that are prose of a fitting length, and only the first copy of each."""

from collections import Counter
from functools import partial
from itertools import tee

import pyarrow as pa

from sensicorpus.core import tables
from sensicorpus.stages.corpus import Corpus
from sensicorpus.stages.shared.drops import as_drops, tally
from sensicorpus.support.errors import SensicorpusError
from sensicorpus.support.progress import counted
from sensicorpus.support.workers import map_batches
from sensicorpus.text.quality import junk_reason, word_count
from sensicorpus.text.tokens import tokenize


def run(corpus: Corpus) -> str:
    params = corpus.params.filter
    batches, copies = tee(corpus.batches(tables.SEGMENTS))
    to_judge = (batch.select(["text", "shown", "tokens", "role"]) for batch in copies)
    verdicts = map_batches(partial(_judge, params.min_words, params.max_words), to_judge, corpus.params.workers)
    seen: set[str] = set()
    counts: Counter[str] = Counter()
    with (
        corpus.writer(tables.FILTERED) as kept,
        corpus.writer(tables.FILTERED_OCCURRENCES) as occurrences,
        corpus.writer(tables.FILTER_DROPS) as drops,
    ):
        for reasons in counted(verdicts, label="filter", unit="sentences", total=corpus.count(tables.SEGMENTS)):
            batch = next(batches)
            occurrences.add(batch.filter([not reason for reason in reasons]))
            for index, sentence_id in enumerate(batch["sentence_id"].to_pylist()):
                if not reasons[index] and not params.keep_repeats:
                    reasons[index] = "repeat" if sentence_id in seen else ""
                    seen.add(sentence_id)
            kept.add(batch.filter([not reason for reason in reasons]))
            drops.add(as_drops(batch, "filter", reasons))
            counts.update(reasons)
        if not kept.rows:
            raise SensicorpusError(f"'{corpus.name}' is empty: no sentence is left. Dropped: {tally(counts)}.")
    return f"{kept.rows:,} sentences kept; dropped {tally(counts)}"


def _judge(min_words: int, max_words: int, batch: pa.Table) -> list[str]:
    """Why each sentence is dropped, or "" to keep it. It is judged with its names, so masking them changes nothing."""
    reasons = []
    for released, text, tokens, role in zip(*batch.to_pydict().values(), strict=True):
        tokens = tokens if text == released else tokenize(text)
        words = word_count(tokens)
        if min_words <= words <= max_words:
            reasons.append(junk_reason(text, tokens, role))
        else:
            reasons.append("too_short" if words < min_words else "too_long")
    return reasons
