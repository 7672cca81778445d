"""What the model tells apart, and the reason for which each kind is dropped."""

from typing import NamedTuple

from sensicorpus.text.reasons import CREDIT


class Reasons(NamedTuple):
    line: str  # or "", where only a whole sentence can show it
    sentence: str


PROSE = "prose"
FRAGMENT = "fragment"

# In the order of the model's outputs.
KINDS = {
    PROSE: Reasons("", ""),
    FRAGMENT: Reasons("", "too_short"),
    "caption": Reasons("", "caption"),
    "citation": Reasons("", "citation"),
    "advert": Reasons("", "advert"),
    "residue": Reasons("", "residue"),
    "figures": Reasons("", "not_prose"),
    "table": Reasons("table", "not_prose"),
    "signature": Reasons("signature", "contact_details"),
    "label": Reasons(CREDIT, "caption"),
    "court_caption": Reasons("court_caption", "caption"),
    "garbled": Reasons("binary_noise", "garbled"),
    **{kind: Reasons(kind, kind) for kind in ("code", "markup", "log", "attachment")},
    **{kind: Reasons(kind, kind) for kind in ("disclaimer", "licence_notice", "mail_footer", "software_notice")},
}
