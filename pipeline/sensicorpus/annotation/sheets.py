"""Tasks as a spreadsheet to fill in, and the votes in one that comes back."""

from pathlib import Path

from sensicorpus.annotation.cards import Card
from sensicorpus.annotation.votes import ANSWERS, Key, Vote, task_key
from sensicorpus.support.spreadsheets import key, read_sheet, write_sheet, yes_or_no

_COLUMNS = {"task": 14, "before": 40, "sentence": 60, "after": 40, "sensitive": 12, "definition": 40, "document": 40}


def write_tasks(path: Path, cards: list[Card]) -> None:
    rows = (
        [card.task.name, " ".join(card.before), card.text, " ".join(card.after), "", card.definition]
        + [f"{card.title} {card.description}".strip()]
        for card in cards
    )
    write_sheet(path, _COLUMNS, rows)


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


def read_returned(path: Path, cards: dict[Key, Card], drawn: dict[Key, str]) -> list[Vote]:
    """A blank cell is a task that was not seen. `drawn` has every task's type, also where its sentence is gone."""
    sheet = read_sheet(path, required=["task", "sensitive"])
    votes: dict[Key, Vote] = {}
    for line, row in sheet.rows:
        try:
            if not (answer := read_answer(row["sensitive"])):
                continue
            if (task := read_task_name(row["task"])) not in drawn:
                raise ValueError(f"'{row['task']}' is not one of this corpus's tasks")
        except ValueError as error:
            raise sheet.error(line, f"{error}. Nothing was imported.") from error
        vote = Vote(drawn[task], task[1], answer, cards[task].text if task in cards else row.get("sentence", ""))
        if votes.setdefault(task, vote).answer != answer:
            raise sheet.error(line, f"an earlier row gives {row['task']} another vote. Nothing was imported.")
    return list(votes.values())
