"""Answer a build that stopped because it could not tell what people's names and pins mean."""

from collections.abc import Iterator

from sensicorpus.annotation.folder import AnnotationFolder
from sensicorpus.annotation.pins import settle_pins
from sensicorpus.stages import receipts
from sensicorpus.stages.corpus import Corpus
from sensicorpus.stages.runner import exclusively
from sensicorpus.stages.shared.entries import Finder, listed_labels
from sensicorpus.stages.shared.identity import track
from sensicorpus.stages.shared.spans import span_marks
from sensicorpus.stages.shared.withheld import withheld_documents, withhold_list
from sensicorpus.support.errors import listing


def confirm(corpus: Corpus) -> Iterator[str]:
    """Yields what now holds."""
    with exclusively(corpus):
        receipts.require_in_step(corpus, "extract")
        register = track(corpus)
        finder = Finder(corpus, register, as_typed=True)
        if listed := listed_labels(corpus, finder).entries:
            yield f"The labels file's names mean the {len(listed):,} documents that bear them now."
        if withheld := withheld_documents(corpus, finder, withhold_list(corpus).documents):
            yield f"Withheld: {listing(withheld)}"
        if corpus.params.spans:
            span_marks(corpus, finder)
            yield "The spans mean the words that they mark now."
        pins = settle_pins(AnnotationFolder(corpus.annotation).pins, register)
        if pins.contradictory:
            yield f"Pinned to test before dev, and to dev before train: {listing(pins.contradictory)}"
        if pins.untraced:
            yield f"Taken to be gone: {listing(pins.untraced)}"
