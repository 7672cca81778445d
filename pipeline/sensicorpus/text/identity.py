"""Sentence ids. Stored votes are keyed by them, so their definition must never change."""

from sensicorpus.core.ids import text_id
from sensicorpus.text.characters import normalise
from sensicorpus.text.personal import mask_private


def sentence_id(text: str) -> str:
    """Sixteen hex digits, the same for a sentence whether or not it has been masked."""
    return text_id(mask_private(normalise(text))[0])
