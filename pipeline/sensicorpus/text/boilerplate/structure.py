"""The rules: all that is known by its structure."""

from collections.abc import Mapping

from sensicorpus.text.boilerplate import (
    banners,
    diffs,
    headers,
    noise,
    running_heads,
    signatures,
    stamps,
    tables,
    transcripts,
)
from sensicorpus.text.boilerplate.lines import Lines
from sensicorpus.text.spans import blanked

# A rule sees only what the rules before it have left.
_RULES = (
    noise.claim_binary,
    diffs.claim_diffs,
    transcripts.claim_line_numbers,
    transcripts.claim_speakers,
    stamps.claim_stamps,
    banners.claim_banners,
    headers.claim_headers,
    banners.claim_attributions,
    running_heads.claim_running_heads,
    running_heads.claim_interruptions,
    noise.claim_attachments,
    noise.claim_separators,
    signatures.claim_signatures,
    tables.claim_tables,
)


def ruled_lines(text: str, notices: Mapping[str, str]) -> Lines:
    """The text's lines, with those claimed that a rule knows, and each paragraph that opens as one of `notices`."""
    dots = transcripts.padding(text)
    lines = Lines(blanked(text, dots), dots)
    for rule in _RULES:
        rule(lines)
    for opening, reason in notices.items():
        for paragraph in list(lines.paragraphs()) if opening in text else ():
            if lines.free[paragraph.start].startswith(opening):
                lines.claim_all(paragraph, reason)
    return lines
