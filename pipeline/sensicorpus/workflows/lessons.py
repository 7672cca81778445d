"""All that people have said of a project's corpus, for the default detector to learn from."""

from functools import partial
from pathlib import Path

import pandas as pd

from sensicorpus.annotation.folder import AnnotationFolder
from sensicorpus.annotation.reviews import read_reviews
from sensicorpus.core import tables
from sensicorpus.detectors.base import Options
from sensicorpus.detectors.screening.lessons import Finders, Lessons
from sensicorpus.stages.corpus import Corpus
from sensicorpus.stages.shared import summary
from sensicorpus.stages.shared.document_rows import document_labels, documents
from sensicorpus.stages.shared.identity import track
from sensicorpus.support.code import contents_digest

_READ = (tables.DOCUMENTS, tables.SEGMENTS, tables.LABELS, tables.GROUPS, tables.GOLDEN_SETS)


def own_finders(corpus: Corpus, folder: Path, options: Options) -> Finders:
    files = [*(corpus.processed / table.file for table in _READ), AnnotationFolder(corpus.annotation).reviews]
    definitions = summary.definitions(corpus, corpus.types())
    return Finders(partial(own_lessons, corpus), contents_digest(files), definitions, folder, options)


def own_lessons(corpus: Corpus) -> Lessons:
    """Every split, with the reviews since the last build. Nothing is masked, and a scan then masks nothing either."""
    labels = document_labels(corpus).astype(float)
    for doc_id, verdict in read_reviews(AnnotationFolder(corpus.annotation).reviews, track(corpus))[0].items():
        for type in labels.columns.intersection(verdict.labels):
            labels.loc[doc_id, type] = verdict.labels[type]
    known = documents(corpus, labels.index, "original")
    golden = corpus.frame(tables.GOLDEN_SETS, ["type", "row", "label", "group_id"])
    texts = corpus.frame(tables.SENTENCES, ["row", "original"]).rename(columns={"original": "text"})
    return Lessons(known, labels.loc[known.index], pd.merge(golden, texts))
