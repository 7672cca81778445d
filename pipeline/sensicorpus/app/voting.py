"""Vote on sentences, and adjudicate where votes differ. An annotator's page never reads anyone else's file."""

from pathlib import Path
from typing import Any

from flask import Blueprint, abort, current_app, g, redirect, render_template, request, url_for
from werkzeug import Response

from sensicorpus.annotation.cards import Card
from sensicorpus.annotation.tasks import Task
from sensicorpus.annotation.votes import LABELS, Vote, agreed_label
from sensicorpus.app.access import own_address
from sensicorpus.app.deciding import Claims, require_state, saved, state_of, workbench
from sensicorpus.app.marks import Mark, pieces
from sensicorpus.stages.shared.ballots import Standing
from sensicorpus.support.errors import SensicorpusError
from sensicorpus.workflows.annotating import DEFAULT_PER_TYPE, draw_tasks

WORDING = {"sensitive": "sensitive", "not_sensitive": "not sensitive", "skip": "skipped", "withdrawn": "taken back"}
BETWEEN_MARKS = " | "
annotate, adjudicate = Blueprint("annotate", __name__), Blueprint("adjudicate", __name__)


@annotate.get("/annotate", endpoint="index")
def next_task() -> Response | str:
    own, tasks = g.build.ballots.votes_of(g.user), g.build.tasks()
    names = [task.name for task in tasks]
    start = names.index(request.args["after"]) + 1 if request.args.get("after") in names else 0
    if task := next((task for task in tasks[start:] + tasks[:start] if task.key not in own), None):
        return redirect(_address("annotate", task))
    skipped = [_address("annotate", task) for task in tasks if agreed_label(own[task.key]) is None]
    return render_template(
        "voting_done.html", total=len(tasks), skipped=skipped, needed=g.build.corpus.params.golden.min_votes
    )


@annotate.post("/annotate/draw")
def draw() -> Response:
    if g.role != "curator":
        abort(403, "Only a curator can draw tasks.")
    with workbench().deciding:
        drawn = draw_tasks(g.build.corpus, request.form.get("per_type", DEFAULT_PER_TYPE, int), 1)
    saved(f"{drawn:,} new tasks were drawn.", url_for("annotate.index"))
    return redirect(url_for("annotate.index"))


@annotate.get("/annotate/<type>/<sentence_id>", endpoint="show")
def show_task(type: str, sentence_id: str) -> str:
    own, tasks = g.build.ballots.votes_of(g.user), g.build.tasks()
    card = _card(Task(type, sentence_id), own, tasks)
    answers = [agreed_label(own[task.key]) for task in tasks if task.key in own]
    progress = (
        f"{len(answers) - answers.count(None):,} of {len(tasks):,} voted on"
        + f", {answers.count(None):,} skipped" * (None in answers)
    )
    return render_template("voting.html", **_shown(card, own, "annotate"), progress=progress)


@annotate.post("/annotate/<type>/<sentence_id>", endpoint="decide")
def vote(type: str, sentence_id: str) -> Response:
    with workbench().deciding:
        own = g.build.ballots.votes_of(g.user)
        card = _card(Task(type, sentence_id), own, g.build.tasks())
        earlier = own.get(card.task.key, [])
        require_state(state_of(earlier), earlier)
        if request.form["vote"] != "skip" or not earlier:  # a skip never takes the place of a vote
            _record(card, g.build.folder.vote_file(g.user), "annotate")
    return redirect(own_address(request.form.get("next") or url_for("annotate.index", after=card.task.name)))


def _claims() -> Claims:
    return current_app.extensions.setdefault("adjudication claims", Claims())


def undecided() -> list[Task]:
    decisions = g.build.ballots.decisions()
    return [
        card.task
        for card in g.build.cards(g.build.disputes())
        if agreed_label(decisions.get(card.task.key, ())) is None
    ]


@adjudicate.get("/adjudicate", endpoint="index")
def next_dispute() -> Response | str:
    if "again" in request.args:
        _claims().forget_skips()
    with workbench().deciding:
        task = _claims().next(waiting := undecided())
    if task:
        return redirect(_address("adjudicate", task))
    decisions = g.build.ballots.decisions()
    cards = g.build.cards([Task(votes[-1].type, key[1]) for key, votes in decisions.items()])
    decided = [(_address("adjudicate", card.task), card, decisions[card.task.key]) for card in cards]
    return render_template(
        "adjudication_done.html", waiting=len(waiting), skipped=_claims().skipped(), decided=decided, wording=WORDING
    )


@adjudicate.get("/adjudicate/<type>/<sentence_id>", endpoint="show")
def show_dispute(type: str, sentence_id: str) -> str:
    decisions = g.build.ballots.decisions()
    card = _card(Task(type, sentence_id), decisions, g.build.disputes())
    cast = [(name, vote) for name, standing in g.build.votes().items() for vote in standing.get(card.task.key, ())]
    return render_template(
        "voting.html", **_shown(card, decisions, "adjudicate"), cast=cast, progress=f"{len(undecided()):,} to settle"
    )


@adjudicate.post("/adjudicate/<type>/<sentence_id>", endpoint="decide")
def settle(type: str, sentence_id: str) -> Response:
    with workbench().deciding:
        decisions = g.build.ballots.decisions()
        card = _card(Task(type, sentence_id), decisions, g.build.disputes())
        earlier = decisions.get(card.task.key, [])
        if request.form["vote"] == "skip":
            _claims().skip(card.task)
        else:
            require_state(state_of(earlier), earlier)
            others = tuple(vote.by for vote in earlier if vote.by != g.user and request.form["vote"] != "withdrawn")
            _record(card, g.build.folder.decisions, "adjudicate", others)
    return redirect(own_address(request.form.get("next") or url_for("adjudicate.index")))


def _address(page: str, task: Task) -> str:
    return url_for(f"{page}.show", type=task.type, sentence_id=task.sentence_id)


def _card(task: Task, decided: Standing, offered: list[Task]) -> Card:
    """What was decided stays within reach, also once it is no longer offered."""
    is_known = task.key in decided or task.key in {each.key for each in offered}
    if not is_known or not (cards := g.build.cards([task])):
        abort(404, "That sentence is not among these tasks any more. Nothing was saved.")
    return cards[0]


def _shown(card: Card, decided: Standing, page: str) -> dict[str, Any]:
    standing = decided.get(card.task.key, [])
    # Spans count the characters of the text that was voted on, so they are not drawn over another.
    spans = standing[-1].spans if standing and standing[-1].text == card.text else ()
    own = sorted((vote.at, key) for key, votes in decided.items() for vote in votes if vote.by in ("", g.user))
    keys = [key for _, key in own]
    earlier = keys[: keys.index(card.task.key)] if card.task.key in keys else keys
    return {
        "card": card,
        "definition": g.build.definitions().get(card.task.type, card.definition),
        "pieces": pieces(card.text, [Mark(*span, "hit") for span in spans]),
        "words": BETWEEN_MARKS.join(card.text[start:end] for start, end in spans),
        "standing": standing,
        "state": state_of(standing),
        "previous": _address(page, Task(decided[earlier[-1]][-1].type, earlier[-1][1])) if earlier else None,
        "wording": WORDING,
    }


def _record(card: Card, file: Path, page: str, overrules: tuple[str, ...] = ()) -> None:
    if (answer := request.form["vote"]) not in LABELS:
        abort(400, f"'{answer}' is no vote.")
    marked = [words.strip() for words in request.form.get("words", "").split(BETWEEN_MARKS.strip()) if words.strip()]
    if answer == "sensitive" and (absent := [words for words in marked if words not in card.text]):
        raise SensicorpusError(f"Nothing was saved. The sentence does not have the words '{absent[0]}'.")
    spans = sorted({(at := card.text.index(words), at + len(words)) for words in marked if answer == "sensitive"})
    task = card.task
    g.build.ballots.record(
        file,
        [
            Vote(
                task.type,
                task.sentence_id,
                answer,
                card.text,
                tuple(spans),
                task.original,
                by=g.user,
                overrules=overrules,
            )
        ],
    )
    saved(f"'{card.text[:50]}{'…' * (len(card.text) > 50)}' is {WORDING[answer]}.", _address(page, task))
