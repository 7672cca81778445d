"""Hand out tasks and take votes. Adjudication is the same page, with the votes shown and one file for decisions."""

import threading
from collections import defaultdict
from dataclasses import asdict
from pathlib import Path
from typing import Any

from flask import Blueprint, request

from sensicorpus.annotation.cards import Card
from sensicorpus.annotation.folder import AnnotationFolder
from sensicorpus.annotation.votes import Key, Vote, read_votes, record_votes
from sensicorpus.app.server import current_user, read_body


class _VoteFile:
    """A file's votes, read again only if something else, such as an import or Git, has changed it."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self._votes: dict[Key, Vote] = {}
        self._stamp: object = None

    def read(self, path: Path) -> dict[Key, Vote]:
        if self._stamp != (stamp := _stamp(path)):
            self._votes, self._stamp = read_votes(path), stamp
        return self._votes

    def add(self, path: Path, vote: Vote) -> None:
        votes = self.read(path)
        record_votes(path, [vote])
        votes[vote.key], self._stamp = vote, _stamp(path)


def _stamp(path: Path) -> object:
    return (path.stat().st_size, path.stat().st_mtime_ns) if path.exists() else None


def voting_page(corpus: str, cards: list[Card], annotation: AnnotationFolder, adjudicating: bool = False) -> Blueprint:
    page = Blueprint("voting", __name__)
    keys = [card.task.key for card in cards]
    positions = {card.task.name: position for position, card in enumerate(cards)}
    files: dict[Path, _VoteFile] = defaultdict(_VoteFile)
    # An annotation server never reads anyone's votes but those of the person asking.
    others = {path.stem: read_votes(path) for path in annotation.vote_files()} if adjudicating else {}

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
        shown = {"corpus": corpus, "user": user, "position": position, "total": len(cards), "done": len(answers)}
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
        with files[path].lock:
            return view(user, files[path].read(path), position and max(position, 0))

    @page.post("/vote")
    def vote() -> dict[str, Any]:
        def convert(body: Any) -> tuple[int, Vote]:
            card = cards[position := positions[body["task"]]]
            spans = tuple(sorted({(start, end) for start, end in body.get("spans", ())}))
            return position, Vote(card.task.type, card.task.sentence_id, body["vote"], card.text, spans)

        user, path = own_file()
        position, cast = read_body(convert)
        with files[path].lock:
            files[path].add(path, cast)
            votes = files[path].read(path)
            unseen = (later for later in range(position + 1, len(cards)) if keys[later] not in votes)
            return view(user, votes, next(unseen, None))

    return page


def _shown(vote: Vote, card: Card) -> dict[str, Any]:
    """Spans count the characters of the text that was voted on, so they are not drawn over another."""
    return {"answer": vote.answer, "spans": vote.spans if vote.text == card.text else ()}
