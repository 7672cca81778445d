"""Find what is not the document's own prose, and name why."""

from collections.abc import Mapping

from sensicorpus.text.boilerplate import learned, noise, stamps
from sensicorpus.text.boilerplate.languages import claim_other_languages
from sensicorpus.text.boilerplate.structure import ruled_lines
from sensicorpus.text.spans import Span

# After the rules, each sees only what those before it have left. The last ones mark what lies within prose.
_STEPS = (
    learned.claim_junk,
    noise.claim_list_marks,
    claim_other_languages,
    stamps.claim_redactions,
    noise.claim_links,
    noise.claim_lost_spaces,
)


def find_boilerplate(text: str, notices: Mapping[str, str] | None = None) -> list[Span]:
    """Spans in order and without overlap, each with its reason. Of a subject line, only the label is one.

    `notices` are a collection's own: the words with which each opens, and the reason to drop its paragraph for.
    """
    lines = ruled_lines(text, notices or {})
    for step in _STEPS:
        step(lines)
    return lines.spans()
