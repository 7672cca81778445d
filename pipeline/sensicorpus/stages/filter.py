"""Keep sentences that are English prose of a fitting length, and only the first copy of each."""

from collections import Counter
from functools import partial
from itertools import tee

from sensicorpus.core import tables
from sensicorpus.stages.corpus import Corpus
from sensicorpus.stages.shared.drops import as_drops, tally
from sensicorpus.stages.shared.judging import judge_sentences
from sensicorpus.support.errors import SensicorpusError
from sensicorpus.support.progress import counted
from sensicorpus.support.workers import map_batches


def run(corpus: Corpus) -> str:
    params = corpus.params.filter
    batches, copies = tee(corpus.batches(tables.SEGMENTS))
    to_judge = (batch.select(["text", "shown", "original", "tokens", "role"]) for batch in copies)
    verdicts = map_batches(
        partial(judge_sentences, params.min_words, params.max_words), to_judge, corpus.params.workers
    )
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
