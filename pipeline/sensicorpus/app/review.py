"""Review whole documents in ranked order, and save a person's labels for any document."""

import threading
from contextlib import suppress

from flask import Blueprint, abort, current_app, g, redirect, render_template, request, session, url_for
from werkzeug import Response

from sensicorpus.annotation.reviews import Review, Verdict, record_review
from sensicorpus.app.access import own_address
from sensicorpus.app.deciding import Claims, require_state, saved, workbench
from sensicorpus.app.documents import requested_document, review_state, view
from sensicorpus.app.ranking import rankings
from sensicorpus.support.errors import SensicorpusError
from sensicorpus.workflows.pinning import pin_splits
from sensicorpus.workflows.workbench import Build

MOST_TAGS, LONGEST_TAG = 50, 100
SECONDS_FOR_THE_FIRST_RANKING = 2
ORDERS = {"likeliest": "Likeliest first", "doubtful": "Doubtful first"}
page = Blueprint("review", __name__)


def _claims() -> Claims:
    return current_app.extensions.setdefault("review claims", Claims())


def _order() -> str:
    if request.args.get("order") in ORDERS:
        session["order"] = request.args["order"]
    return session.get("order", current_app.config["REVIEW_ORDER"])


@page.get("/review")
def index() -> Response | str:
    waiting = g.build.still_to_review()
    if waiting:
        rankings().refresh(g.build, SECONDS_FOR_THE_FIRST_RANKING)
    ranking, is_open = rankings().latest, set(waiting)
    if "now" in request.args:
        session["is_not_waiting"] = True
    if waiting and not ranking and not rankings().problem and not session.get("is_not_waiting"):
        return render_template("review.html", is_preparing=True)
    if "again" in request.args:
        _claims().forget_skips()
    ranked = [doc_id for doc_id in ranking.queue(_order()) if doc_id in is_open] if ranking else []
    with workbench().deciding:
        doc_id = _claims().next([*ranked, *waiting])
    if doc_id:
        return redirect(url_for("review.show", id=doc_id))
    shown = {"waiting": len(waiting), "skipped": _claims().skipped(), "unread": len(g.build.index.without_text)}
    return render_template("review.html", **shown, estimates=ranking.estimates() if ranking else {})


@page.get("/review/document")
def show() -> str:
    document, ranking, order = requested_document(), rankings().latest, _order()
    own = ((r.at, doc_id) for doc_id, verdict in g.build.verdicts().items() for r in verdict.reviews if r.by == g.user)
    mine = [doc_id for _, doc_id in sorted(own)]
    earlier = mine[: mine.index(document.doc_id)] if document.doc_id in mine else mine
    review = {
        "why": ranking.why(document.doc_id, order)
        if ranking and ranking.probabilities(document.doc_id)
        else rankings().problem
        or ("" if ranking else "The ranking is not ready, so documents come in their own order."),
        "estimates": ranking.estimates() if ranking else {},
        "order": order,
        "orders": ORDERS,
        "done": len(mine),
        "waiting": len(g.build.still_to_review()),
        "previous": earlier[-1] if earlier else None,
        "holder": _claims().holder(document.doc_id),
    }
    return render_template("document.html", **view(document), review=review)


@page.post("/review/skip")
def skip() -> Response:
    _claims().skip(request.form["id"])
    return redirect(url_for("review.index"))


@page.post("/review/document")
def decide() -> Response:
    build, document, form = g.build, requested_document(), request.form
    tags = sorted({" ".join(tag.lower().split()) for tag in form.get("tags", "").split(",")} - {""})
    if len(tags) > MOST_TAGS or any(len(tag) > LONGEST_TAG for tag in tags):
        abort(400, f"Nothing was saved. A document takes up to {MOST_TAGS} tags of {LONGEST_TAG} characters.")
    is_undo = "undo" in form
    # Only the types that were in view are judged.
    labels = {
        type: int(type in form.getlist("sensitive")) for type in form.getlist("type") if type in build.definitions()
    }
    with workbench().deciding:
        verdict = build.verdicts().get(document.doc_id, Verdict([]))
        require_state(review_state(document, verdict), verdict.reviews)
        others = tuple(review.by for review in verdict.reviews if review.by != g.user)
        overrules = others if g.role == "curator" and not is_undo else ()
        content = build.register.contents[document.doc_id]
        review = Review(document.doc_id, labels, tags, content, by=g.user, overrules=overrules)
        record_review(build.folder.reviews, Review(document.doc_id, {}, [], content, by=g.user) if is_undo else review)
    _pin_once(build)
    found = ", ".join(type for type, label in labels.items() if label) or "not sensitive"
    what = f"Your review of {document.doc_id} is taken back." if is_undo else f"{document.doc_id}: {found}."
    saved(what, url_for("review.show", id=document.doc_id))
    return redirect(own_address(form.get("next")))


def _pin_once(build: Build) -> None:
    def pin() -> None:
        with suppress(SensicorpusError):  # a build is under way, and its first review pins
            pin_splits(build.corpus)

    if current_app.extensions.get("pinned") is not build:
        current_app.extensions["pinned"] = build
        threading.Thread(target=pin).start()
