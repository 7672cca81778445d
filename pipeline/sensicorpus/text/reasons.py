"""The reasons that mean something to sentence splitting."""

SUBJECT_LABEL = "header_subject"
# A byline, a date or a source, which tells that a headline stands beside it.
CREDIT = "label"

# These stand where text was withheld.
REDACTIONS = frozenset({"redaction", "exemption_code"})

# A sentence runs on over these. Any other boilerplate ends it.
TRANSPARENT = REDACTIONS | {
    "quote_mark",
    "lost_space",
    "line_number",
    "page_number",
    "running_head",
    "bates_stamp",
    "legend",
    "release_stamp",
    "link",
}
