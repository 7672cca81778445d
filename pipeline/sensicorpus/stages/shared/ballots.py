"""A corpus's tasks, votes and decisions, each under the id that its sentence has today."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from sensicorpus.annotation.folder import AnnotationFolder
from sensicorpus.annotation.refinding import Place, Reference, find_again
from sensicorpus.annotation.tasks import Task, read_tasks
from sensicorpus.annotation.votes import Key, Vote, read_votes, record_votes, standing_votes
from sensicorpus.core import tables
from sensicorpus.core.ids import text_id
from sensicorpus.stages.corpus import Corpus
from sensicorpus.support.files import file_stamp

Standing = dict[Key, list[Vote]]


def places(corpus: Corpus) -> Iterator[Place]:
    for batch in corpus.batches(tables.SEGMENTS, list(Place._fields)):
        yield from map(Place, *batch.to_pydict().values())


class Ballots:
    """It follows the files as they change, and searches the corpus only for what it has not met before."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus, self._folder = corpus, AnnotationFolder(corpus.annotation)
        self._found: dict[Reference, Place | None] = {}
        self._read: dict[Path, tuple[object, Standing]] = {}

    def votes(self) -> dict[str, Standing]:
        files = self._folder.vote_files()
        return {path.stem: standing for path, standing in zip(files, self._standing(files), strict=True)}

    def votes_of(self, annotator: str) -> Standing:
        return self._standing([self._folder.vote_file(annotator)])[0]

    def decisions(self) -> Standing:
        return self._standing([self._folder.sole(self._folder.decisions)])[0]

    def tasks(self) -> list[Task]:
        drawn = read_tasks(self._folder.sole(self._folder.tasks))
        self.find(task.reference for task in drawn)
        if lost := {task.sentence_id for task in drawn if not self._found[task.reference]}:
            # A task of 0.3.0 has only its id, but a vote on it has the text.
            votes = (vote for path in self._folder.vote_files() for vote in read_votes(path))
            voted = {vote.sentence_id: vote.reference for vote in votes if vote.sentence_id in lost}
            for sentence_id, place in zip(voted, self.find(voted.values()), strict=True):
                self._found[Reference(sentence_id)] = place
        found = ((task, self._found[task.reference]) for task in drawn)
        return list(dict.fromkeys(Task(t.type, p.sentence_id, text_id(p.original)) if p else t for t, p in found))

    def find(self, references: Iterable[Reference]) -> list[Place | None]:
        references = list(references)
        self._find_unchanged({each for each in references if each.original and each not in self._found})
        if new := {reference for reference in references if reference not in self._found}:
            for reference, fitting in find_again(new, places(self._corpus)).items():
                self._found[reference] = fitting[0] if fitting else None
        return [self._found[reference] for reference in references]

    def anchored(self, votes: list[Vote]) -> list[Vote]:
        """Votes from elsewhere, with today's ids and with what finds their sentences again."""
        found = zip(votes, self.find(vote.reference for vote in votes), strict=True)
        return [replace(v, sentence_id=p.sentence_id, original=text_id(p.original)) if p else v for v, p in found]

    def record(self, path: Path, votes: list[Vote]) -> None:
        """Votes that have today's ids."""
        record_votes(path, votes)
        for vote in votes:
            self._found.setdefault(vote.reference, None)  # it stays under its own id

    def _find_unchanged(self, references: set[Reference]) -> None:
        """Most still have their ids, and finding those takes a tenth of the time of a search by their words."""
        if references:
            ids = {reference.sentence_id for reference in references}
            rows = self._corpus.select(tables.SEGMENTS, "sentence_id", ids, list(Place._fields))
            same = {
                (place.sentence_id, text_id(place.original)): place for place in map(Place._make, rows.to_numpy()[::-1])
            }
            self._found |= {ref: place for ref in references if (place := same.get((ref.sentence_id, ref.original)))}

    def _standing(self, paths: list[Path]) -> list[Standing]:
        stamps = {path: file_stamp(path) for path in paths}
        changed = {p: read_votes(p) for p in paths if p not in self._read or self._read[p][0] != stamps[p]}
        self.find(vote.reference for votes in changed.values() for vote in votes)
        for path, votes in changed.items():
            today = {v.reference: place.sentence_id for v in votes if (place := self._found[v.reference])}
            self._read[path] = stamps[path], standing_votes(votes, today)
        return [self._read[path][1] for path in paths]
