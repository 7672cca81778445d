"""Search the documents, and the one view of a document that search and review share."""

from typing import Any

from flask import Blueprint, abort, g, redirect, render_template, request, url_for
from werkzeug import Response

from sensicorpus.annotation.reviews import Verdict
from sensicorpus.app.deciding import require_state, saved, state_of, workbench
from sensicorpus.app.marks import Mark, Piece, pieces
from sensicorpus.app.ranking import rankings
from sensicorpus.core.splits import SPLITS
from sensicorpus.release.terms import Terms, skeleton
from sensicorpus.stages.shared.explanations import explain
from sensicorpus.stages.shared.withheld import withhold_list
from sensicorpus.support.errors import SensicorpusError
from sensicorpus.workflows import curating
from sensicorpus.workflows.query import Query, parse
from sensicorpus.workflows.search import Document

PAGE_SIZE, EXCERPT_CHARACTERS = 25, 260
STATES = {
    "reviewed": "Reviewed",
    "unreviewed": "Not reviewed",
    "unjudged": "Not judged",
    "disputed": "Reviewers disagree",
    "unread": "Gave no text",
}
page = Blueprint("documents", __name__)


@page.get("/documents")
def index() -> tuple[str, int]:
    build, filters, problem = g.build, request.args, ""
    verdicts, types = build.verdicts(), build.definitions()
    try:
        found = build.index.search(query := parse(filters.get("q", "")))
    except SensicorpusError as error:
        found, query, problem = [], Query("", ""), str(error)
    tests = {
        "type": lambda doc_id, type: build.labels_of(doc_id, verdicts).get(type),
        "tag": lambda doc_id, tag: doc_id in verdicts and tag in verdicts[doc_id].tags,
        "split": lambda doc_id, split: build.splits[doc_id] == split,
        "state": lambda doc_id, state: _is_in_state(doc_id, state, verdicts, types),
    }
    for name, passes in tests.items():
        if wanted := filters.get(name):
            found = [doc_id for doc_id in found if passes(doc_id, wanted)]
    first = PAGE_SIZE * max(filters.get("page", 1, int) - 1, 0)
    rows = [
        {"document": (document := build.index.get(doc_id)), "excerpt": _excerpt(document, query)}
        | {"labels": build.labels_of(doc_id, verdicts), "verdict": verdicts.get(doc_id)}
        for doc_id in found[first : first + PAGE_SIZE]
    ]
    tags = sorted({tag for verdict in verdicts.values() for tag in verdict.tags})
    choices = {
        "type": {type: type for type in types},
        "tag": {tag: tag for tag in tags},
        "split": {s: s for s in SPLITS},
        "state": STATES,
    }
    shown = {"rows": rows, "count": len(found), "first": first, "size": PAGE_SIZE, "types": types, "choices": choices}
    return render_template("documents.html", **shown, problem=problem), 400 if problem else 200


def _is_in_state(doc_id: str, state: str, verdicts: dict[str, Verdict], types: dict[str, str]) -> bool:
    match state:
        case "reviewed" | "unreviewed":
            return (doc_id in verdicts) == (state == "reviewed")
        case "disputed":
            return doc_id in verdicts and None in verdicts[doc_id].labels.values()
        case "unread":
            return doc_id in g.build.index.without_text
    return not types.keys() <= g.build.labels_of(doc_id, verdicts).keys()


def _excerpt(document: Document, query: Query) -> list[Piece]:
    hits = g.build.index.hits(document.doc_id, query)
    first_sentence = (
        next((sentence.start for sentence in g.build.index.sentences(document.doc_id)), 0) if not hits else 0
    )
    start = max(hits[0][0] - EXCERPT_CHARACTERS // 3, 0) if hits else first_sentence
    while hits and 0 < start < hits[0][0] and not document.text[start - 1].isspace():  # begin with a whole word
        start += 1
    near = [Mark(first - start, last - start, "hit") for first, last in hits if last <= start + EXCERPT_CHARACTERS]
    return pieces(document.text[start : start + EXCERPT_CHARACTERS], near)


@page.get("/document")
def show() -> str:
    return render_template("document.html", **view(requested_document()))


def requested_document() -> Document:
    if (doc_id := request.values.get("id", "")) not in g.build.index:
        abort(404, f"The corpus has no document '{doc_id}'. It may have been moved or deleted since.")
    return g.build.index.get(doc_id)


def review_state(document: Document, verdict: Verdict) -> str:
    return state_of(g.build.register.contents[document.doc_id], verdict.reviews)


def view(document: Document) -> dict[str, Any]:
    """All that the document's page shows."""
    build, doc_id, ranking = g.build, document.doc_id, rankings().latest
    verdicts, drops = build.verdicts(), build.index.drops(doc_id)
    verdict, sentences = verdicts.get(doc_id, Verdict([])), build.index.sentences(doc_id)
    probabilities = ranking.probabilities(doc_id) if ranking else {}
    marks = [Mark(start, end, "hit") for start, end in build.index.hits(doc_id, parse(request.args.get("q", "")))]
    if ranking and probabilities and not marks:
        flagged = [type for type, chance in probabilities.items() if chance >= ranking.thresholds[type]]
        # A reviewer is told where to look even in an unlikely document. To one who browses, that is noise.
        likeliest = [max(probabilities, key=probabilities.__getitem__)] if request.blueprint == "review" else []
        for type in flagged or likeliest:
            marks += [
                Mark(start, end, "passage", f"{type} {score:.0%}")
                for start, end, score in ranking.passages(doc_id, type)
            ]
    if request.args.get("show") == "dropped":
        marks += [Mark(drop.start, drop.end, "dropped", f"dropped: {drop.reason}") for drop in drops]
        marks += [Mark(start, end, "masked", f"released as: {masked}") for start, end, _, masked in sentences if masked]
    return {
        "document": document,
        "pieces": pieces(document.text, marks),
        "family": build.index.family(document),
        "unread": [(drop, explain(drop.reason)) for drop in drops if drop.start == drop.end],
        "reasons": {drop.reason: explain(drop.reason) for drop in drops if drop.start < drop.end},
        "types": build.definitions(),
        "labels": build.labels_of(doc_id, verdicts),
        "verdict": verdict,
        "own": next((review for review in verdict.reviews if review.by == g.user), None),
        "probabilities": probabilities,
        "thresholds": ranking.thresholds if ranking else {},
        "split": build.splits[doc_id],
        "state": review_state(document, verdict),
        "content_state": state_of(build.register.contents[doc_id]),
        "is_withheld": g.role == "curator" and doc_id in withhold_list(build.corpus).documents,
    }


@page.post("/document/withhold")
def withhold() -> Response:
    if g.role != "curator":
        abort(403, "Only a curator can withhold something.")
    document, kind, words = requested_document(), request.form["kind"], " ".join(request.form.get("words", "").split())
    places = list(Terms([words]).find(document.text)) if skeleton(words) else []
    if kind == "documents":
        entries, what = [document.doc_id], "the document"
    elif not places:
        raise SensicorpusError("Nothing was withheld. Select or type words that stand in this document.")
    elif kind == "terms":
        entries, what = [words.replace(",", "").replace(";", "")], f"'{words}', wherever it stands"
    else:
        touched = (
            s
            for s in g.build.index.sentences(document.doc_id)
            if any(s.start < p.end and p.start < s.end for p in places)
        )
        if not (entries := list(dict.fromkeys(sentence.original_id for sentence in touched))):
            raise SensicorpusError("Those words are in no sentence, so no release holds them.")
        kind = "sentences"
        what = f"{len(entries)} sentence{'s' * (len(entries) > 1)}"
    with workbench().deciding:
        require_state(state_of(g.build.register.contents[document.doc_id]))
        for entry in entries:
            curating.withhold(g.build.folder.withhold, kind, entry, g.user)
    saved(f"The next build withholds {what}.", url_for("decisions.index"))
    return redirect(url_for("documents.show", id=document.doc_id))
