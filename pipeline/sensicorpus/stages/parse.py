"""Parse the kept sentences. As the last stage that can drop one, it also writes the final text tables."""

from collections import Counter

import pyarrow as pa
import pyarrow.compute as pc

from sensicorpus.core import tables
from sensicorpus.parsing.stand_ins import with_placeholders, with_stand_ins
from sensicorpus.parsing.stream import parse_stream
from sensicorpus.stages.corpus import Corpus
from sensicorpus.stages.shared.drops import as_drops, tally
from sensicorpus.support.errors import SensicorpusError
from sensicorpus.support.progress import counted


def run(corpus: Corpus) -> str:
    params = corpus.params
    results = parse_stream(
        (
            list(map(with_stand_ins, batch["tokens"].to_pylist()))
            for batch in corpus.batches(tables.FILTERED, ["tokens"])
        ),
        params.parse.model,
        embeddings=params.parse.embeddings,
        workers=params.workers,
        scheduler=params.scheduler,
    )
    results = counted(results, label="parse", unit="sentences", total=corpus.count(tables.FILTERED))
    failed: dict[str, str] = {}
    cached = 0
    with corpus.writer(tables.SENTENCES) as sentences, corpus.writer(tables.DROPPED) as drops:
        for table in (tables.EXTRACT_DROPS, tables.SEGMENT_DROPS, tables.FILTER_DROPS):
            for batch in corpus.batches(table):
                drops.add(batch)
        for batch, parsed in zip(corpus.batches(tables.FILTERED), results, strict=True):
            reasons = [result.reason for result in parsed]
            drops.add(as_drops(batch, "parse", reasons))
            failed |= {
                id: reason for id, reason in zip(batch["sentence_id"].to_pylist(), reasons, strict=True) if reason
            }
            cached += sum(result.cached for result in parsed)
            trees = list(map(with_placeholders, (result.tree for result in parsed), batch["tokens"].to_pylist()))
            kept = batch.append_column("tree", [trees]).filter([not r for r in reasons])
            rows = pa.array(range(sentences.rows, sentences.rows + len(kept)), tables.INT)
            sentences.add(kept.append_column("row", rows))
        if not sentences.rows:
            raise SensicorpusError(f"'{corpus.name}' is empty: nothing was parsed ({tally(Counter(failed.values()))}).")
    with corpus.writer(tables.OCCURRENCES) as occurrences:
        for batch in corpus.batches(tables.FILTERED_OCCURRENCES):
            occurrences.add(batch.filter(pc.invert(pc.is_in(batch["sentence_id"], pa.array(failed, tables.STRING)))))
    return f"{sentences.rows:,} trees, {cached:,} from the cache; dropped {tally(Counter(failed.values()))}"
