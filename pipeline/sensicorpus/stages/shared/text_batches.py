"""How the text stages share out a corpus's documents."""

from sensicorpus.core import tables
from sensicorpus.stages.corpus import Corpus

_FEWEST_DOCUMENTS, _MOST_DOCUMENTS = 8, 64


def batch_documents(corpus: Corpus) -> int:
    """A few long documents should not all go to one worker."""
    return _MOST_DOCUMENTS if corpus.count(tables.DOCUMENTS) > 8 * _MOST_DOCUMENTS else _FEWEST_DOCUMENTS
