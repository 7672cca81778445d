"""Hand out tasks and take votes. Adjudication is the same page, with the votes shown and one file for decisions."""

import getpass
import threading
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from flask import Blueprint, request

from sensicorpus.annotation.cards import Card
from sensicorpus.annotation.folder import AnnotationFolder
from sensicorpus.annotation.votes import Key, Vote
from sensicorpus.app.server import current_user, read_body
from sensicorpus.stages.corpus import Corpus
from sensicorpus.stages.shared.ballots import Ballots, Standing


def voting_page(corpus: Corpus, cards: list[Card], adjudicating: bool = False) -> Blueprint:
    page = Blueprint("voting", __name__)
    keys = [card.task.key for card in cards]
    positions = {card.task.name: position for position, card in enumerate(cards)}
    annotation, ballots, lock = AnnotationFolder(corpus.annotation), Ballots(corpus), threading.Lock()
    # An annotation server never reads anyone's votes but those of the person asking.
    others = {name: _latest(votes) for name, votes in ballots.votes().items()} if adjudicating else {}

    def own_file() -> tuple[str, Path]:
        return (
            ("adjudication", annotation.decisions)
            if adjudicating
            else (current_user(), annotation.vote_file(current_user()))
        )

    def view(user: str, votes: dict[Key, Vote], position: int | None) -> dict[str, Any]:
        if position is None or position >= len(cards):
            position = next((position for position, key in enumerate(keys) if key not in votes), len(cards))
        answers = [votes[key].answer for key in keys if key in votes]
        skipped = [position for position, key in enumerate(keys) if key in votes and votes[key].answer == "skip"]
        shown = {"corpus": corpus.name, "user": user, "position": position, "total": len(cards), "done": len(answers)}
        shown["skipped"] = skipped
        if position == len(cards):
            return shown
        card, key = cards[position], keys[position]
        cast = [{"user": name} | _shown(theirs[key], card) for name, theirs in others.items() if key in theirs]
        own = _shown(votes[key], card) if key in votes else None
        return shown | {"card": asdict(card) | {"name": card.task.name}, "vote": own, "others": cast}

    @page.get("/task")
    def task() -> dict[str, Any]:
        user, path = own_file()
        position = request.args.get("position", type=int)
        with lock:
            return view(
                user,
                _latest(ballots.decisions() if adjudicating else ballots.votes_of(user)),
                position and max(position, 0),
            )

    @page.post("/vote")
    def vote() -> dict[str, Any]:
        def convert(body: Any) -> tuple[int, Vote]:
            card = cards[position := positions[body["task"]]]
            spans = tuple(sorted({(start, end) for start, end in body.get("spans", ())}))
            return position, Vote(
                card.task.type, card.task.sentence_id, body["vote"], card.text, spans, card.task.original
            )

        user, path = own_file()
        position, cast = read_body(convert)
        with lock:
            ballots.record(path, [replace(cast, by=getpass.getuser() if adjudicating else user)])
            votes = _latest(ballots.decisions() if adjudicating else ballots.votes_of(user))
            unseen = (later for later in range(position + 1, len(cards)) if keys[later] not in votes)
            return view(user, votes, next(unseen, None))

    return page


def _latest(standing: Standing) -> dict[Key, Vote]:
    return {key: votes[-1] for key, votes in standing.items()}


def _shown(vote: Vote, card: Card) -> dict[str, Any]:
    """Spans count the characters of the text that was voted on, so they are not drawn over another."""
    return {"answer": vote.answer, "spans": vote.spans if vote.text == card.text else ()}
