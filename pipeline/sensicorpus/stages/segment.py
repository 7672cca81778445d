"""Split what is not boilerplate into sentences, masked and tokenised."""

import pickle
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import chain
from tempfile import TemporaryFile

import numpy as np
import pyarrow as pa

from sensicorpus.core import tables
from sensicorpus.core.ids import text_id
from sensicorpus.stages.corpus import Corpus
from sensicorpus.stages.shared.drops import tally
from sensicorpus.stages.shared.splitting import Split, out_of_step, split_documents
from sensicorpus.stages.shared.text_batches import batch_documents
from sensicorpus.support.progress import bar
from sensicorpus.support.workers import batched, map_batches
from sensicorpus.text.personal import with_placeholders
from sensicorpus.text.personal.documents import Copies, find_in_documents
from sensicorpus.text.personal.policy import Policy
from sensicorpus.text.personal.tagger import tag_with_cache
from sensicorpus.text.spans import Span
from sensicorpus.text.tokens import tokenize

TAGGED_AT_ONCE = 20_000  # sentences, which is enough to keep a cluster busy


def run(corpus: Corpus) -> str:
    params, copies, batches = corpus.params, Copies(), 0
    policy = Policy.of(params.segment.model_dump())
    masked: Counter[str] = Counter()
    # A later document may show that an earlier sentence holds a name, so the sentences wait until all are read.
    with (
        TemporaryFile(dir=corpus.processed) as waiting,
        tag_with_cache(params.parse.embeddings, params.workers, params.scheduler) as tag,
        corpus.writer(tables.SEGMENTS) as segments,
        corpus.writer(tables.SEGMENT_DROPS) as drops,
    ):
        for splits in batched(_splits(corpus, policy), TAGGED_AT_ONCE, lambda split: len(split.sentences) + 1):
            documents = [document for split in splits for document in split.documents]
            sentences = pa.concat_tables(split.sentences for split in splits)
            found = list(chain(*find_in_documents(documents, policy, tag)))
            for key, original, spans in zip(*_keys_and_originals(sentences), found, strict=True):
                copies.note(key, original, spans)
            pickle.dump((sentences, found), waiting)
            drops.add(pa.concat_tables(split.drops for split in splits))
            batches += 1
        waiting.seek(0)
        for _ in range(batches):
            sentences, found = pickle.load(waiting)
            found = list(map(copies.everywhere, *_keys_and_originals(sentences), found))
            segments.add(_released(sentences, found))
            masked.update(span.reason for span in chain(*found))
    return f"{segments.rows:,} sentences, {masked.total():,} details masked" + f": {tally(masked)}" * bool(masked)


def _splits(corpus: Corpus, policy: Policy) -> Iterator[Split]:
    rows, total = batch_documents(corpus), corpus.count(tables.DOCUMENTS)
    if total != corpus.count(tables.BOILERPLATE):
        raise out_of_step()
    batches = zip(
        corpus.batches(tables.DOCUMENTS, ["doc_id", "text", "format", "ocr_pages"], rows),
        corpus.batches(tables.BOILERPLATE, rows=rows),
        strict=False,
    )
    results = map_batches(partial(split_documents, policy), batches, corpus.params.workers)
    yield from bar(results, label="segment", unit="batches", total=-(-total // rows))


def _keys_and_originals(sentences: pa.Table) -> tuple[list[str], list[str]]:
    return sentences["sentence_id"].to_pylist(), sentences["original"].to_pylist()


def _released(sentences: pa.Table, found: list[list[Span]]) -> pa.Table:
    """The table with the tagger's finds masked too, in all but `shown` and `original`."""
    texts = list(map(with_placeholders, sentences["original"].to_pylist(), found))
    if not (changed := [at for at, shown in enumerate(sentences["shown"].to_pylist()) if texts[at] != shown]):
        return sentences
    rows = sentences.take(changed)
    tokens, ids = zip(*(_tokens_and_id(texts[at]) for at in changed), strict=True)
    columns = {name: rows[name] for name in rows.column_names} | {
        "text": [texts[at] for at in changed],
        "tokens": tokens,
        "sentence_id": ids,
        "masked": [[span.reason for span in found[at]] for at in changed],
    }
    order = np.arange(len(sentences))
    order[changed] = len(sentences) + np.arange(len(changed))
    return pa.concat_tables([sentences, pa.table(columns, sentences.schema)]).take(order)


@lru_cache(30_000)
def _tokens_and_id(text: str) -> tuple[list[str], str]:
    return tokenize(text), text_id(text)
