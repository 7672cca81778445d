"""Find what is not the document's own prose, and name why."""

from sensicorpus.text.boilerplate import (
    banners,
    court,
    headers,
    labels,
    noise,
    notices,
    running_heads,
    signatures,
    stamps,
    tables,
)
from sensicorpus.text.boilerplate.lines import Lines
from sensicorpus.text.spans import Span

# A rule sees only what the rules before it have left.
_RULES = (
    noise.claim_binary,
    stamps.claim_line_numbers,
    stamps.claim_stamps,
    banners.claim_banners,
    headers.claim_headers,
    banners.claim_attributions,
    running_heads.claim_running_heads,
    running_heads.claim_interruptions,
    court.claim_court_blocks,
    notices.claim_attachments,
    notices.claim_notices,
    signatures.claim_signatures,
    noise.claim_separators,
    tables.claim_tables,
    tables.claim_charts,
    noise.claim_list_marks,
    labels.claim_credits,
    labels.claim_captions,
    stamps.claim_redactions,
    noise.claim_links,
    noise.claim_lost_spaces,
)


def find_boilerplate(text: str) -> list[Span]:
    """Spans in order and without overlap, each with its reason. Of a subject line, only the label is one."""
    lines = Lines(text)
    for rule in _RULES:
        rule(lines)
    return lines.spans()
