"""Fix a built corpus's splits, once people depend on them."""

from sensicorpus.annotation.folder import AnnotationFolder
from sensicorpus.annotation.pins import add_pins
from sensicorpus.core import tables
from sensicorpus.stages.corpus import Corpus


def pin_splits(corpus: Corpus) -> int:
    """Returns how many documents were newly pinned."""
    splits = corpus.frame(tables.DOCUMENT_SPLITS, ["doc_id", "split"])
    return add_pins(AnnotationFolder(corpus.annotation).pins, splits.itertuples(index=False, name=None))
