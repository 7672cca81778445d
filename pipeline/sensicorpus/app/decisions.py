"""A person's own decisions, each with a way to change it or take it back."""

from collections.abc import Iterator
from typing import NamedTuple

from flask import Blueprint, abort, g, redirect, render_template, request, url_for
from werkzeug import Response

from sensicorpus.app.access import ROLES
from sensicorpus.app.deciding import require_state, saved, state_of, workbench
from sensicorpus.app.voting import WORDING
from sensicorpus.stages.shared.withheld import withhold_list
from sensicorpus.workflows import curating

PAGE_SIZE = 50
page = Blueprint("decisions", __name__)


class Decision(NamedTuple):
    at: str
    kind: str
    item: str
    answer: str
    address: str  # of its page, which also takes the undoing
    state: str


def _own() -> Iterator[Decision]:
    build, pages = g.build, ROLES[g.role]
    for name, kind, read in (
        ("annotate", "Vote", lambda: build.ballots.votes_of(g.user)),
        ("adjudicate", "Adjudication", build.ballots.decisions),
    ):
        for (_, sentence_id), standing in read().items() if name in pages else ():
            for vote in (vote for vote in standing if vote.by in ("", g.user)):
                address = url_for(f"{name}.show", type=vote.type, sentence_id=sentence_id)
                yield Decision(
                    vote.at, kind, vote.text, f"{vote.type}: {WORDING[vote.answer]}", address, state_of(standing)
                )
    for doc_id, verdict in build.verdicts().items() if "review" in pages else ():
        for review in (review for review in verdict.reviews if review.by == g.user):
            answer = ", ".join(type for type, label in review.labels.items() if label) or "not sensitive"
            state = state_of(build.register.contents[doc_id], verdict.reviews)
            disputed = " (another reviewer disagrees)" * (None in verdict.labels.values())
            yield Decision(review.at, "Review", doc_id, answer + disputed, url_for("review.show", id=doc_id), state)


@page.get("/decisions")
def index() -> str:
    decisions, first = sorted(_own(), reverse=True), PAGE_SIZE * max(request.args.get("page", 1, int) - 1, 0)
    listed = withhold_list(g.build.corpus) if g.role == "curator" else None
    shown = {"rows": decisions[first : first + PAGE_SIZE], "count": len(decisions), "first": first, "size": PAGE_SIZE}
    return render_template("decisions.html", **shown, withheld=vars(listed) if listed else {}, state=state_of(listed))


@page.post("/decisions/release")
def release() -> Response:
    if g.role != "curator":
        abort(403, "Only a curator can change what is withheld.")
    with workbench().deciding:
        require_state(state_of(withhold_list(g.build.corpus)))
        curating.stop_withholding(g.build.folder.withhold, request.form["kind"], request.form["entry"])
    saved(f"The next build no longer withholds '{request.form['entry']}'.", url_for("decisions.index"))
    return redirect(url_for("decisions.index"))
