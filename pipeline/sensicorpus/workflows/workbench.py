"""A corpus as the pages see it: its last finished build, with people's work laid over it as that arrives."""

import threading
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Generic, TypeVar

from filelock import FileLock

from sensicorpus.annotation.cards import Card
from sensicorpus.annotation.definitions import read_definitions
from sensicorpus.annotation.folder import AnnotationFolder
from sensicorpus.annotation.reviews import Verdict, read_reviews
from sensicorpus.annotation.tasks import Task
from sensicorpus.annotation.votes import ANSWERS, Key, Vote, agreed_label, task_key
from sensicorpus.core import tables
from sensicorpus.core.ids import type_key
from sensicorpus.stages import receipts
from sensicorpus.stages.corpus import Corpus
from sensicorpus.stages.shared.ballots import Ballots, Standing
from sensicorpus.stages.shared.identity import track
from sensicorpus.support.errors import SensicorpusError
from sensicorpus.support.files import file_stamp
from sensicorpus.workflows import annotating
from sensicorpus.workflows.search import DocumentIndex

SECONDS_FOR_A_NEW_BUILD = 5  # that a page waits, before it shows the old one meanwhile
Value = TypeVar("Value")


class _Watched(Generic[Value]):
    """A value that is read again when its file has changed."""

    def __init__(self, path: Path, read: Callable[[], Value]) -> None:
        self._path, self._read = path, read
        self._last: tuple[object, Value] | None = None

    def __call__(self) -> Value:
        stamp = file_stamp(self._path)
        if not self._last or self._last[0] != stamp:
            self._last = stamp, self._read()
        return self._last[1]


class Build:
    """One finished build. What it needs of the tables it holds itself, since the next build deletes them."""

    def __init__(self, corpus: Corpus) -> None:
        receipts.require_in_step(corpus, "split")
        self._types = corpus.types()
        self.corpus, self.folder = corpus, AnnotationFolder(corpus.annotation)
        self.index, self.register, self.ballots = DocumentIndex(corpus), track(corpus), Ballots(corpus)
        self.takes_new_types: bool = corpus.read_facts("silver")["takes_new_types"]
        self.splits: dict[str, str] = corpus.frame(tables.DOCUMENT_SPLITS).set_index("doc_id")["split"].to_dict()
        self.built_labels: dict[str, dict[str, int]] = {}
        for doc_id, type, label in corpus.frame(tables.LABELS).to_numpy().tolist():
            self.built_labels.setdefault(doc_id, {})[type] = label
        self._cards: dict[Key, Card | None] = {}
        self._unjudged = lru_cache(1)(self._unjudged_when_built)
        self._marked = self._disputed_marks()
        self.definitions = _Watched(self.folder.types, self._definitions)
        self.tasks = _Watched(self.folder.tasks, lambda: [card.task for card in self.cards(self.ballots.tasks())])
        self.verdicts = _Watched(self.folder.reviews, lambda: read_reviews(self.folder.reviews, self.register)[0])
        self.cards([*self.tasks(), *self.disputes()])

    def _definitions(self) -> dict[str, str]:
        types = [*self._types, *(self.corpus.declared_types() if self.takes_new_types else ())]
        spelling = {type_key(type): type for type in reversed(types)}
        unique = list(dict.fromkeys(spelling[type_key(type)] for type in types))
        return read_definitions(self.folder.types, unique, self.corpus.source.definitions)

    def labels_of(self, doc_id: str, verdicts: dict[str, Verdict]) -> dict[str, int]:
        """A type on which reviewers disagree has none."""
        built = self.built_labels.get(doc_id, {})
        if doc_id not in verdicts:
            return built
        return {type: label for type, label in (built | verdicts[doc_id].labels).items() if label is not None}

    def reviewed(self) -> dict[str, dict[str, int]]:
        """The labels of the documents that people have reviewed, in the order of their first review."""
        verdicts = self.verdicts()
        return {doc_id: self.labels_of(doc_id, verdicts) for doc_id in verdicts}

    def still_to_review(self) -> list[str]:
        """The documents with text and with a type that nobody has judged."""
        types, verdicts = frozenset(self.definitions()), self.verdicts()
        return [
            doc_id
            for doc_id, lacking in self._unjudged(types).items()
            if doc_id not in verdicts or not lacking <= verdicts[doc_id].labels.keys()
        ]

    def _unjudged_when_built(self, types: frozenset[str]) -> dict[str, frozenset[str]]:
        with_text = (doc_id for doc_id in self.index if doc_id not in self.index.without_text)
        return {doc_id: own for doc_id in with_text if (own := types.difference(self.built_labels.get(doc_id, ())))}

    def cards(self, tasks: list[Task]) -> list[Card]:
        """Of the tasks whose sentences are in the corpus."""
        if new := [task for task in tasks if task.key not in self._cards]:
            found = {card.task.key: card for card in annotating.cards(self.corpus, new)}
            self._cards |= {task.key: found.get(task.key) for task in new}
        return [card for task in tasks if (card := self._cards[task.key])]

    def votes(self) -> dict[str, Standing]:
        return self.ballots.votes() | self._marked

    def disputes(self) -> list[Task]:
        """The closest votes first."""
        labels: dict[Key, list[int]] = {}
        for standing in self.votes().values():
            for key, votes in standing.items():
                if (label := agreed_label(votes)) is not None:
                    labels.setdefault(key, []).append(label)
        lead = {key: abs(sum(each) / len(each) - 0.5) for key, each in labels.items() if len(set(each)) > 1}
        spelling = {type_key(type): type for type in self._types}
        return [Task(spelling[key[0]], key[1]) for key in sorted(lead, key=lead.__getitem__) if key[0] in spelling]

    def _disputed_marks(self) -> dict[str, Standing]:
        """Only where people who marked one document differ, since votes on every sentence are too many to hold."""
        marked = self.corpus.frame(tables.MARKED)
        marked = marked[marked.groupby(["type", "sentence_id"])["label"].transform("nunique") > 1]
        votes: dict[str, Standing] = {}
        for annotator, type, sentence_id, label in marked.itertuples(index=False):
            votes.setdefault(f"{annotator} (spans)", {})[task_key(type, sentence_id)] = [
                Vote(type, sentence_id, ANSWERS[label], "")
            ]
        return votes


class Workbench:
    def __init__(self, corpus: Corpus) -> None:
        self.root, self.name = corpus.root, corpus.name
        self._receipt = corpus.processed / "receipts" / "split.json"
        self._stamp, self._build = file_stamp(self._receipt), Build(corpus)
        self._loading: threading.Thread | None = None
        self._lock = threading.Lock()
        # Held from reading a decision's state to writing it, against other threads and other servers.
        corpus.annotation.mkdir(parents=True, exist_ok=True)
        self.deciding = FileLock(corpus.annotation / ".decisions.lock")

    @property
    def is_behind(self) -> bool:
        return self._stamp != file_stamp(self._receipt)

    def build(self) -> Build:
        with self._lock:
            if self.is_behind and self._receipt.exists() and not (self._loading and self._loading.is_alive()):
                self._loading = threading.Thread(target=self._load, daemon=True)
                self._loading.start()
                self._loading.join(SECONDS_FOR_A_NEW_BUILD)
        return self._build

    def _load(self) -> None:
        stamp = file_stamp(self._receipt)
        with suppress(SensicorpusError, OSError):  # another build is under way, and the next request looks again
            self._build, self._stamp = Build(Corpus.open(self.name, self.root)), stamp
