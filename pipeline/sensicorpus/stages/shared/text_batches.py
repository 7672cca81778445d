"""How the text stages share out a corpus's documents."""

from sensicorpus.core import tables
from sensicorpus.stages.corpus import Corpus
from sensicorpus.support.workers import core_count, starts_at_once

# Compressed. One core is through with this much text before a second process has imported the rules.
_FEW_BYTES = 500_000
_FEWEST_DOCUMENTS, _MOST_DOCUMENTS = 8, 64


def text_workers(corpus: Corpus) -> int:
    """As many as the params ask for, or else as many as pay for their start."""
    is_little = corpus.built(tables.DOCUMENTS.file, tables.DOCUMENTS.stage).stat().st_size < _FEW_BYTES
    most = core_count() if not is_little else 2 if starts_at_once() else 1
    return corpus.params.workers or min(most, core_count())


def batch_documents(corpus: Corpus) -> int:
    """A few long documents should not all go to one worker."""
    return _MOST_DOCUMENTS if corpus.count(tables.DOCUMENTS) > 8 * _MOST_DOCUMENTS else _FEWEST_DOCUMENTS
