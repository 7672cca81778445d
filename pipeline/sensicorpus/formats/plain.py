"""Plain text."""

import re

from sensicorpus.formats.documents import Document, ExtractOptions, Format, Reading, Sample, Unreadable
from sensicorpus.formats.shared.characters import tidy
from sensicorpus.formats.shared.mail_damage import repair
from sensicorpus.support.decoding import decode

# Made of characters, but not of prose.
_DATA_ENDINGS = {
    ".csv", ".tsv", ".json", ".jsonl", ".xml", ".svg", ".ics", ".vcf", ".js", ".css", ".ps", ".eps", ".url",
    ".yaml", ".yml",
}  # fmt: skip
_OTHER_SIGNATURES = (b"%!PS", b"\x1f\x8b")
_CONTROL = re.compile("[\0-\x08\x0e-\x1a\x1c-\x1f\x7f\ufffd]")
_SOME_PROSE = re.compile(rb"(?: [a-z]{2,12},?){8}")
_MOST_CONTROLS = 0.05
_SAMPLE_BYTES, _PIECES, _PIECE_BYTES = 2**20, 16, 4096


def _recognises(sample: Sample) -> bool:
    is_other = sample.is_zip or sample.is_ole or sample.data.startswith(_OTHER_SIGNATURES)
    return not is_other and sample.ending not in _DATA_ENDINGS


def _read(data: bytes, options: ExtractOptions) -> Reading:
    start = data[:_SAMPLE_BYTES]
    # Decoding what is not text is slow, so some evenly spread pieces stand for it.
    step = _PIECE_BYTES * (1 + len(start) // (_PIECES * _PIECE_BYTES))
    pieces = decode(b"".join(start[at : at + _PIECE_BYTES] for at in range(0, len(start), step)))
    # Text that another tool pulled out of a binary file has prose amid the noise.
    if len(_CONTROL.findall(pieces)) > _MOST_CONTROLS * len(pieces) and not _SOME_PROSE.search(start):
        raise Unreadable("binary")
    return Reading(Document(text=repair(tidy(decode(data)))))


FORMAT = Format("text", _read, _recognises, is_general=True)
