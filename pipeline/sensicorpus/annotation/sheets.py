"""Tasks as a spreadsheet to fill in, and the votes in one that comes back."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from sensicorpus.annotation.cards import Card
from sensicorpus.annotation.refinding import Place, Reference
from sensicorpus.annotation.votes import ANSWERS, Key, Vote, task_key
from sensicorpus.core.ids import text_id, type_key
from sensicorpus.support.errors import SensicorpusError
from sensicorpus.support.sheet_writing import write_sheet
from sensicorpus.support.spreadsheets import key, read_sheet, yes_or_no

_COLUMNS = {
    "task": 14,
    "before": 40,
    "sentence": 60,
    "after": 40,
    "sensitive": 12,
    "definition": 40,
    "document": 40,
    "type": 14,
}
DECISION = "decision"  # in place of `sensitive`, in a sheet for an adjudicator


def write_tasks(path: Path, cards: list[Card]) -> None:
    write_sheet(path, _COLUMNS, map(_row, cards), {"sensitive": ["yes", "no", "skip"]})


def write_disputes(path: Path, cards: list[Card], votes: Mapping[str, Mapping[Key, list[Vote]]]) -> None:
    def cast(card: Card) -> str:
        return "; ".join(f"{name}: {vote.answer}" for name, own in votes.items() for vote in own.get(card.task.key, ()))

    columns = {DECISION if name == "sensitive" else name: width for name, width in _COLUMNS.items()} | {"votes": 40}
    write_sheet(path, columns, ([*_row(card), cast(card)] for card in cards), {DECISION: ["yes", "no"]})


def _row(card: Card) -> list[str]:
    document = f"{card.title} {card.description}".strip()
    return [
        card.task.name,
        " ".join(card.before),
        card.text,
        " ".join(card.after),
        "",
        card.definition,
        document,
        card.task.type,
    ]


def answer_column(path: Path) -> str:
    with suppress(SensicorpusError):
        if "sensitive" not in read_sheet(path, required=["task", DECISION]).columns:
            return DECISION
    return "sensitive"


def read_answer(written: str) -> str | None:
    """A vote as someone typed it, or None for a blank. Raises ValueError."""
    word = key(written)
    if word in ("skip", "skipped", "?"):
        return "skip"
    if word in ("sensitive", "not_sensitive", "non_sensitive", "nonsensitive"):
        return ANSWERS[int(word == "sensitive")]
    return None if (label := yes_or_no(written)) is None else ANSWERS[label]


def read_task_name(name: str) -> Key:
    type, slash, sentence_id = name.strip().rpartition("/")
    if not (type and slash):
        raise ValueError(f"'{name}' is not a task's name")
    return task_key(type, sentence_id.strip().lower())


def read_returned(
    path: Path, types: list[str], type_of: Callable[[str], str], find: Callable[[list[Reference]], list[Place | None]]
) -> list[Vote]:
    """A row names its sentence by `task`, `sentence_id` or `sentence`. A blank vote means that it was not seen."""
    column = answer_column(path)
    sheet = read_sheet(path, required=[column])
    if not sheet.columns.keys() & {"task", "sentence_id", "sentence", "text"}:
        raise SensicorpusError(f"{path.name} needs a column 'task', 'sentence_id' or 'sentence'.")
    rows = []
    for line, row in sheet.rows:
        try:
            if answer := read_answer(row[column]):
                rows.append((line, _vote_in(row, answer, types, type_of)))
        except ValueError as error:
            raise sheet.error(line, f"{error}. Nothing was imported.") from error
    votes: dict[Key, Vote] = {}
    for (line, vote), place in zip(rows, find([vote.reference for _, vote in rows]), strict=True):
        if not place and not (vote.text and "task" in sheet.columns):  # a task's sentence may have gone since
            raise sheet.error(line, "its sentence is not one of this corpus's. Nothing was imported.")
        vote = replace(vote, text=place.shown) if place else vote
        if votes.setdefault(vote.key, vote).answer != vote.answer:
            raise sheet.error(line, "an earlier row gives its sentence another vote. Nothing was imported.")
    return list(votes.values())


def _vote_in(row: dict[str, str], answer: str, types: list[str], type_of: Callable[[str], str]) -> Vote:
    text = row.get("sentence") or row.get("text", "")
    if row.get("task"):
        type, identifier = read_task_name(row["task"])
        if row.get("type") and type_key(row["type"]) != type:
            raise ValueError(f"its type is {row['type']}, but its task is {row['task']}")
    else:
        type, identifier = row.get("type") or type_of(""), row.get("sentence_id", "").lower() or text_id(text)
    return Vote(next((name for name in types if type_key(name) == type_key(type)), type), identifier, answer, text)
