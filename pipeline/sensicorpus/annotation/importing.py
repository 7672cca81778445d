"""Votes made with other tools: Label Studio, and the thesis authors' save files and vote-share trees."""

import re
from collections import defaultdict
from collections.abc import Callable
from typing import Any

from sensicorpus.annotation.sheets import read_answer, read_task_name
from sensicorpus.annotation.votes import ANSWERS, Vote
from sensicorpus.support.errors import SensicorpusError
from sensicorpus.text.identity import sentence_id

ByAnnotator = dict[str, list[Vote]]
TypeOf = Callable[[str], str]  # from a document's id, which may be "", to the type that its votes are for


def from_label_studio(tasks: list[Any], type_of: TypeOf) -> ByAnnotator:
    """By user number. A choice decides the vote. Without one, marked spans mean sensitive, and none not sensitive."""
    votes: ByAnnotator = defaultdict(list)
    for task in tasks:
        data = task["data"]
        text = data.get("sentence") or data["text"]
        if "task" in data:
            type, identifier = data["task"].rpartition("/")[0], read_task_name(data["task"])[1]
        else:
            type, identifier = data.get("type") or type_of(""), data.get("sentence_id") or sentence_id(text)
        for annotation in sorted(task["annotations"], key=lambda annotation: annotation.get("updated_at") or ""):
            values = [result["value"] for result in annotation["result"] if "value" in result]
            spans = _spans(
                text, [(v["start"], v.get("text") or text[v["start"] : v["end"]]) for v in values if "start" in v]
            )
            choices = {read_answer(choice) for value in values for choice in value.get("choices", ())}
            if len(choices) > 1:
                raise ValueError(f"an annotation of task {task.get('id')} has choices that disagree")
            marked = any("start" in value for value in values)
            answer = "skip" if annotation.get("was_cancelled") else next(iter(choices), None) or ANSWERS[int(marked)]
            who = annotation["completed_by"]
            votes[str(who["id"] if isinstance(who, dict) else who)].append(Vote(type, identifier, answer, text, spans))
    return votes


def from_save_file(documents: dict[str, Any], type_of: TypeOf, unmarked: str | None) -> list[Vote]:
    if unmarked is None:
        raise SensicorpusError(
            "A save file does not record which sentences were seen. Say what an unmarked one means: "
            "--unmarked not-sensitive if the annotator finished, as in the thesis, or else --unmarked unseen."
        )
    votes: dict[tuple[str, str], Vote] = {}
    for bates, sentences in documents.items():
        for entry in sentences:
            text, marks = entry["sentence"].strip(), list((entry.get("annotations") or {}).values())
            if marks or unmarked == "not-sensitive":
                spans = _spans(text, [(int(mark.get("stringIdx") or 0), mark["annotatedString"]) for mark in marks])
                vote = Vote(type_of(bates), sentence_id(text), ANSWERS[int(bool(marks))], text, spans)
                if marks or vote.key not in votes:  # a repeat that was marked once is marked
                    votes[vote.key] = vote
    return list(votes.values())


def _spans(text: str, marks: list[tuple[int, str]]) -> tuple[tuple[int, int], ...]:
    """Tools count characters in different ways, so a marked string is looked up nearest to its stated place."""
    spans = set()
    for near, marked in marks:
        if marked.strip() and (found := [match.span() for match in re.finditer(re.escape(marked.strip()), text)]):
            spans.add(min((abs(span[0] - near), span) for span in found)[1])
    return tuple(sorted(spans))
