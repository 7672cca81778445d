"""Why something was dropped, in words."""

from sensicorpus.formats.reasons import EXPLANATIONS as OF_EXTRACTION
from sensicorpus.text.reasons import EXPLANATIONS as OF_TEXT


def explain(reason: str) -> str:
    return (OF_EXTRACTION | OF_TEXT).get(reason, "")
