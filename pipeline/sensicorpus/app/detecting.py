"""The TABOO page (thesis chapter 8): try detectors on any text. Nothing that is sent here is kept."""

import random
from functools import cache
from typing import Any

import pandas as pd
from flask import Blueprint, abort, request

from sensicorpus import reader
from sensicorpus.app.server import MAX_UPLOAD_MB, read_body
from sensicorpus.detectors import registry
from sensicorpus.detectors.reading import passages, unread_parts
from sensicorpus.detectors.scanning import score
from sensicorpus.formats.extraction import extract
from sensicorpus.support.errors import SensicorpusError
from sensicorpus.support.progress import warn
from sensicorpus.workflows.scanning import Scanner

MOST_CHARACTERS = 500_000
EXAMPLES = 4


def detect_page(scanner: Scanner) -> Blueprint:
    page, store = Blueprint("detect", __name__), scanner.store

    @page.get("/choices")
    def choices() -> dict[str, Any]:
        about = store.release.manifest["about"]
        types = {type: about["definitions"].get(type, "") for type in store.release.types()}
        return {
            "corpus": about["name"],
            "types": [*types.items()],
            "detectors": registry.usable_names(),
            "megabytes": MAX_UPLOAD_MB,
        }

    @cache
    def held_out(type: str) -> pd.DataFrame:
        return reader.load(scanner.corpus, type, split="test", columns=["text", "label"])

    @page.get("/examples")
    def examples() -> dict[str, Any]:
        rows = held_out(store.release.types([request.args.get("type", "")])[0])
        by_label = (rows["text"][rows["label"] == label].tolist() for label in (1, 0))
        sensitive, other = (random.sample(texts, min(EXAMPLES, len(texts))) for texts in by_label)
        return {"sensitive": sensitive, "not_sensitive": other}

    @page.post("/read")
    def read() -> dict[str, Any]:
        documents = extract(request.args.get("name", ""), request.get_data(), scanner.extracting)
        return {
            "text": "\n\n".join(document.text for document in documents if document.text),
            "unread": [
                problem for document in documents for problem in unread_parts(request.args.get("name", ""), document)
            ],
        }

    @page.post("/detect")
    def detect() -> dict[str, Any]:
        text, type, names = read_body(
            lambda body: (str(body["text"]), str(body["type"]), [*map(str, body["detectors"][:2])])
        )
        if len(text) > MOST_CHARACTERS:
            abort(400, f"The page takes up to {MOST_CHARACTERS:,} characters. Use `sensicorpus scan` for more.")
        chosen = {name: store.get(type, name) for name in names}
        rows = pd.DataFrame(passages(text.encode(errors="replace").decode(), scanner.policy.kinds)).assign(doc_id="")
        spans = [] if rows.empty else rows[["start", "end"]].to_numpy().tolist()
        results = [
            {"detector": name, "threshold": chosen[name].threshold, "probabilities": list(map(float, values))}
            for name, values in score(rows, chosen, scanner.policy).items()
        ]
        return {"spans": spans, "results": results}

    return page


def warm_up(scanner: Scanner) -> None:
    """Load or train the default detectors now, so that the first answer is as quick as the rest."""
    rows = pd.DataFrame(passages("This sentence warms the detectors up.", scanner.policy.kinds)).assign(doc_id="")
    for type in scanner.store.release.types():
        try:
            score(rows, {type: scanner.store.get(type)}, scanner.policy)
        except SensicorpusError as error:
            warn(str(error))
