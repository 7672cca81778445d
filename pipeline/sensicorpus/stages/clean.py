"""Find each document's boilerplate: mail headers, signatures, code, stamps and the like."""

from collections import Counter
from functools import partial

from sensicorpus.core import tables
from sensicorpus.stages.corpus import Corpus
from sensicorpus.stages.shared.cleaning import clean_documents
from sensicorpus.stages.shared.drops import tally
from sensicorpus.stages.shared.text_batches import batch_documents
from sensicorpus.support.progress import counted
from sensicorpus.support.workers import map_batches


def run(corpus: Corpus) -> str:
    batches = corpus.batches(tables.DOCUMENTS, ["doc_id", "text"], batch_documents(corpus))
    results = map_batches(partial(clean_documents, corpus.source.notices), batches, corpus.params.workers)
    reasons: Counter[str] = Counter()
    with corpus.writer(tables.BOILERPLATE) as boilerplate:
        for rows in counted(results, label="clean", unit="documents", total=corpus.count(tables.DOCUMENTS)):
            boilerplate.add_rows(rows)
            reasons.update(span["reason"] for row in rows for span in row["spans"])
    return f"{reasons.total():,} spans of boilerplate: {tally(reasons)}"
