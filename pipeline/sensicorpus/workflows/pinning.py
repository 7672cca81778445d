"""Fix a built corpus's splits, once people depend on them."""

from sensicorpus.annotation.folder import AnnotationFolder
from sensicorpus.annotation.pins import add_pins
from sensicorpus.core import tables
from sensicorpus.stages.corpus import Corpus
from sensicorpus.stages.receipts import require_in_step
from sensicorpus.stages.shared.identity import track


def pin_splits(corpus: Corpus) -> int:
    """Returns how many documents were newly pinned."""
    require_in_step(corpus, "split")
    splits = corpus.frame(tables.DOCUMENT_SPLITS).set_index("doc_id")["split"].to_dict()
    return add_pins(AnnotationFolder(corpus.annotation).pins, track(corpus), splits)
