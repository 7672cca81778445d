"""Why something was dropped, in words."""

from sensicorpus.formats.reasons import EXPLANATIONS as OF_EXTRACTION
from sensicorpus.text import reasons


def explain(reason: str) -> str:
    return (OF_EXTRACTION | getattr(reasons, "EXPLANATIONS", {})).get(reason, "")
