"""Try the detectors on any text or file (the thesis's TABOO page). What is sent here is never written to disk."""

import random
import secrets
from collections import OrderedDict
from dataclasses import dataclass
from typing import Any

from flask import Blueprint, abort, current_app, g, redirect, render_template, request, url_for
from werkzeug import Response

from sensicorpus import detectors, reader
from sensicorpus.app.marks import Mark, pieces
from sensicorpus.release.manifest import MANIFEST
from sensicorpus.support.errors import SensicorpusError, require_detectors
from sensicorpus.support.files import file_stamp

MOST_CHARACTERS, MOST_DOCUMENTS = 500_000, 200
RESULTS_KEPT, EXAMPLES = 20, 3
page = Blueprint("detect", __name__)


@dataclass(frozen=True)
class Result:
    owner: tuple[str, str]
    asked: dict[str, str]
    by_detector: dict[str, list[Any]]


def _scanner() -> Any:
    """The one for today's release."""
    require_detectors()
    from sensicorpus.workflows.scanning import Scanner

    stamp = file_stamp(g.build.corpus.release / MANIFEST)
    if current_app.extensions.get("scanner", (None,))[0] != stamp or not stamp:
        current_app.extensions["scanner"] = stamp, Scanner.open(g.build.corpus.name)
    return current_app.extensions["scanner"][1]


def _results() -> OrderedDict[str, Result]:
    return current_app.extensions.setdefault("results", OrderedDict())


def _form(asked: dict[str, str], **more: Any) -> str:
    types = _scanner().types()
    type = asked["type"] if asked.get("type") in types else next(iter(types), "")
    rows = reader.load(g.build.corpus.release, type, split="test", columns=["text", "label"]) if type else None
    by_label: dict[int, list[str]] = {
        label: [] if rows is None else rows["text"][rows["label"] == label].tolist() for label in (1, 0)
    }
    examples = [
        (label, text) for label, texts in by_label.items() for text in random.sample(texts, min(EXAMPLES, len(texts)))
    ]
    shown = {"types": types, "detectors": detectors.described(), "default": detectors.DEFAULT, "asked": asked}
    return render_template("detect.html", **shown, examples=examples, examples_type=type, **more)


@page.get("/detect")
def index() -> str:
    return _form(request.args.to_dict())


@page.post("/detect")
def detect() -> Response | tuple[str, int]:
    asked, upload = request.form.to_dict(), request.files.get("file")
    asked["text"] = asked.pop("example", asked.get("text", "")).replace("\r\n", "\n")
    try:
        if upload and upload.filename:
            name, data, format = upload.filename, upload.read(), ""
        elif 0 < len(asked["text"].strip()) <= MOST_CHARACTERS:
            name, data, format = "Your text", asked["text"].encode(errors="replace"), "text"
        else:
            raise SensicorpusError(f"Choose a file, or paste up to {MOST_CHARACTERS:,} characters.")
        types = [asked["type"]] if asked.get("type") else _scanner().types()
        chosen = dict.fromkeys(filter(None, [asked.get("detector") or detectors.DEFAULT, asked.get("other")]))
        if not chosen.keys() <= detectors.described().keys():
            raise SensicorpusError("Choose a detector from the list.")
        found = {detector: _scanner().examine(name, data, types, detector, format) for detector in chosen}
    except SensicorpusError as error:
        return _form(asked, problem=str(error)), 400
    _results()[key := secrets.token_urlsafe(12)] = Result((g.user, g.role), asked, found)
    while len(_results()) > RESULTS_KEPT:
        _results().popitem(last=False)
    return redirect(url_for("detect.show", key=key, _anchor="result"))


@page.get("/detect/<key>")
def show(key: str) -> str:
    if not (result := _results().get(key)) or result.owner != (g.user, g.role):
        abort(404, "That result is gone, since results are held only in memory. Detect again.")
    shown = {
        detector: [(document, pieces(document.text, _marks(document))) for document in documents[:MOST_DOCUMENTS]]
        for detector, documents in result.by_detector.items()
    }
    return _form(result.asked, results=shown, left_out=max(map(len, result.by_detector.values())) - MOST_DOCUMENTS)


def _marks(document: Any) -> list[Mark]:
    findings = document.findings.items()
    return [
        Mark(start, end, "passage", f"{type} {score:.0%}")
        for type, found in findings
        for start, end, score in found.passages
    ]
