"""The id of a sentence that comes from outside the pipeline. Stored votes are keyed by it, so it must not change."""

from sensicorpus.core.ids import text_id
from sensicorpus.text.characters import normalise
from sensicorpus.text.personal import FIRST_KINDS, mask_private


def sentence_id(text: str) -> str:
    """Sixteen hex digits, the same whether or not the FIRST_KINDS are masked. A released text gives its row's id."""
    return text_id(mask_private(normalise(text), FIRST_KINDS)[0])
