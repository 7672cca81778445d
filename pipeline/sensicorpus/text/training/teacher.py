"""Real documents, labelled by the rules of release 0.3.0, which were fitted to them and err on about one in fifty."""

import json
import subprocess
from pathlib import Path

from sensicorpus.text.prose.kinds import KINDS, PROSE
from sensicorpus.text.spans import Span
from sensicorpus.text.training.examples import SHORT_TEXT, Labelled

_SCRIPT = """
import json, sys
from pathlib import Path
from sensicorpus.text.extraction import ExtractOptions, extract
from sensicorpus.text import find_boilerplate
from sensicorpus.text.quality import junk_reason, word_count
from sensicorpus.text.sentences import segment

for path in map(Path, json.load(sys.stdin)):
    for document in extract(path.name, path.read_bytes(), ExtractOptions(ocr=False)):
        spans = find_boilerplate(document.text)
        for each in segment(document.text, list(spans)):
            reason = junk_reason(each.text, each.tokens, each.role) if word_count(each.tokens) > 4 else "too_short"
            spans.append((each.start, each.end, reason))
        print(json.dumps([document.text, spans]))
"""
_KINDS = {kind: kind for kind in KINDS} | {
    "": PROSE,
    "too_short": SHORT_TEXT,
    "not_prose": "figures",
    "contact_details": "signature",
    "binary_noise": "garbled",
}
del _KINDS["residue"]  # Those rules also took prose with a document's number in it for residue.


def taught(python: Path, files: list[Path], saved: Path) -> list[Labelled]:
    """`python` has sensicorpus 0.3.0 installed. What it says is kept in `saved`."""
    if not saved.exists():
        paths = json.dumps(list(map(str, files))).encode()
        saved.write_bytes(subprocess.check_output([python, "-I", "-c", _SCRIPT], input=paths))
    return [
        Labelled(text, [Span(start, end, _KINDS[reason]) for start, end, reason in spans if reason in _KINDS])
        for text, spans in map(json.loads, saved.read_bytes().splitlines())
    ]
