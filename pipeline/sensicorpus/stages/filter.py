"""Keep sentences that are English prose of a fitting length, and only the first copy of each."""

from collections import Counter
from functools import partial
from itertools import tee

import numpy as np

from sensicorpus.core import tables
from sensicorpus.core.numbering import Texts, id_numbers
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
    texts = Texts(corpus.numbers(tables.SEGMENTS, "sentence_id", id_numbers))
    seen = np.zeros(len(texts), bool)
    counts: Counter[str] = Counter()
    with (
        corpus.writer(tables.FILTERED) as kept,
        corpus.writer(tables.FILTERED_OCCURRENCES) as occurrences,
        corpus.writer(tables.FILTER_DROPS) as drops,
    ):
        for reasons in counted(verdicts, label="filter", unit="sentences", total=corpus.count(tables.SEGMENTS)):
            batch = next(batches)
            occurrences.add(batch.filter([not reason for reason in reasons]))
            for index, text in enumerate(texts(batch["sentence_id"]).tolist()):
                if not reasons[index] and not params.keep_repeats:
                    reasons[index] = "repeat" if seen[text] else ""
                    seen[text] = True
            kept.add(batch.filter([not reason for reason in reasons]))
            drops.add(as_drops(batch, "filter", reasons))
            counts.update(reasons)
        if not kept.rows:
            raise SensicorpusError(f"'{corpus.name}' is empty: no sentence is left. Dropped: {tally(counts)}.")
    return f"{kept.rows:,} sentences kept; dropped {tally(counts)}"
