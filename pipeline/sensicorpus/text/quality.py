"""Whether a sentence is English prose, and if not, why not."""

from collections.abc import Sequence
from itertools import filterfalse

from sensicorpus.text.language import is_other_language
from sensicorpus.text.prose.features import Place
from sensicorpus.text.prose.kinds import FRAGMENT, KINDS
from sensicorpus.text.prose.network import chances
from sensicorpus.text.reasons import OTHER_LANGUAGE
from sensicorpus.text.roles import SUBJECT, TESTIMONY

SHORT = 5  # words; a sentence with fewer is kept only if it states, asks or orders something
# A sentence goes if its chance of being prose is below this. Lost prose is the worse error.
_LEAST_CHANCE = 0.25
_LEAST_CHANCE_OF_A_SUBJECT = 0.05
# The same for short ones, with a stop and without.
_LEAST_CHANCE_IF_CLOSED = 0.03
_LEAST_CHANCE_IF_OPEN = 0.7
_REASONS = [reasons.sentence for reasons in KINDS.values()]
_FRAGMENT = list(KINDS).index(FRAGMENT)


def word_count(tokens: Sequence[str]) -> int:
    """How many tokens hold a letter or a digit."""
    return len(tokens) - sum(1 for token in filterfalse(str.isalnum, tokens) if not any(map(str.isalnum, token)))


def is_short(text: str) -> bool:
    """A contraction counts as two words, as it does in tokens."""
    return word_count(text.replace("'", " ").replace("’", " ").split(None, 3 * SHORT)) < SHORT


def junk_reasons(texts: Sequence[str], roles: Sequence[str]) -> list[str]:
    """Why each sentence is not prose, or "" if it is. A subject or a heading need not read like a statement."""
    distinct = list(dict.fromkeys(zip(texts, roles, strict=True)))
    places = [Place("" if role == TESTIMONY else role) for _, role in distinct]
    found = chances([text for text, _ in distinct], places, are_lines=False)
    verdicts = {key: _reason(*key, row) for key, row in zip(distinct, found.tolist(), strict=True)}
    return [verdicts[key] for key in zip(texts, roles, strict=True)]


def _reason(text: str, role: str, chance_of: list[float]) -> str:
    if is_other_language(text):
        return OTHER_LANGUAGE
    if is_short(text):
        is_closed = text.rstrip("\"'”’)").endswith((".", "?", "!"))
        return (
            ""
            if chance_of[0] >= (_LEAST_CHANCE_IF_CLOSED if is_closed else _LEAST_CHANCE_IF_OPEN)
            else _REASONS[_FRAGMENT]
        )
    if role == TESTIMONY or chance_of[0] >= (_LEAST_CHANCE_OF_A_SUBJECT if role == SUBJECT else _LEAST_CHANCE):
        return ""
    return _REASONS[max(range(_FRAGMENT + 1, len(KINDS)), key=chance_of.__getitem__)]
