"""What a finder learns from, and the finders that are kept until that changes."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from sensicorpus.detectors import registry
from sensicorpus.detectors.base import Options
from sensicorpus.detectors.screening.features import Counted, count_documents
from sensicorpus.detectors.screening.finder import Batch, Finder
from sensicorpus.detectors.screening.screen import Screen, wording
from sensicorpus.release.manifest import Release, set_path
from sensicorpus.support.code import code_key, digest
from sensicorpus.support.errors import SensicorpusError
from sensicorpus.support.files import atomic
from sensicorpus.support.progress import note

NAME = "Screen"
FEWEST_MARKED = 3  # sentences of each label. Fewer say less about where to look than the documents' labels do
_PARTS = ("documents", "sentences")


@dataclass(frozen=True)
class Lessons:
    documents: pd.DataFrame  # text, sentences and group_id
    labels: pd.DataFrame  # the same rows, with a column for each type and NaN where it is not judged
    sentences: pd.DataFrame  # type, text, label and group_id of those that people voted on or marked


def release_lessons(release: Release) -> Lessons:
    """A release has no whole documents, so each is what is left of it there. A row without one stands alone."""
    rows = pd.concat(
        pd.read_parquet(
            release.file(set_path(entry["type"], entry["labels"], entry["split"])),
            columns=["sentence_id", "doc_id", "group_id", "text", "label"],
            partitioning=None,
        ).assign(type=entry["type"], labels=entry["labels"])
        for entry in release.manifest["sets"]
    )
    rows = rows.assign(doc_id=rows["doc_id"].fillna(rows["sentence_id"]))
    rows = rows.assign(group_id=rows["group_id"].fillna(rows["doc_id"]))
    silver = rows[rows["labels"] == "silver"]
    by_document = silver.drop_duplicates(["doc_id", "text"]).groupby("doc_id", sort=False)
    documents = by_document.agg(sentences=("text", list), group_id=("group_id", "first"))
    labels = (
        silver.groupby(["doc_id", "type"])["label"].max().unstack().reindex(documents.index, columns=release.types())
    )
    documents["text"] = documents["sentences"].map(" ".join)
    return Lessons(documents, labels, rows[rows["labels"] == "golden"])


class Finders:
    def __init__(
        self, lessons: Callable[[], Lessons], key: object, definitions: dict[str, str], folder: Path, options: Options
    ) -> None:
        """`key` changes whenever the lessons do. They are read only if a finder must be trained."""
        self._read, self._key, self._definitions, self._folder = lessons, key, definitions, folder
        self._options = replace(options, tune_for="f2")
        self._loaded: dict[str, Finder] = {}
        self._lock = threading.Lock()

    def get(self, type: str) -> Finder:
        with self._lock:
            if type not in self._loaded:
                self._loaded[type] = self._load_or_train(type)
        return self._loaded[type]

    def _load_or_train(self, type: str) -> Finder:
        definition = wording(type, self._definitions.get(type, ""))
        folder = self._folder / type / NAME
        key = digest([self._key, definition, self._options, code_key(__name__)])[:12]
        paths = [folder / key / f"{part}.npz" for part in _PARTS]
        if not any(path.exists() for path in paths):
            note(f"Training {NAME} for {type}. It is saved in {folder}.")
            finder = train_finder(self._lessons, type, definition, self._options, self._counted)
            with atomic(folder) as draft:  # an older one goes, since it may know words that have since been withheld
                for part in _PARTS:
                    if screen := getattr(finder, part):
                        screen.save(draft / key / f"{part}.npz")
        screens = [registry.load(path, self._options.embeddings) if path.exists() else None for path in paths]
        return Finder(*screens)  # type: ignore[arg-type]

    @cached_property
    def _lessons(self) -> Lessons:
        return self._read()

    @cached_property
    def _counted(self) -> Counted:
        return count_lessons(self._lessons, self._options)


def count_lessons(lessons: Lessons, options: Options) -> Counted:
    texts, sentences = (lessons.documents[name].tolist() for name in ("text", "sentences"))
    return count_documents(texts, sentences, options.embeddings, remember=True)


def train_finder(lessons: Lessons, type: str, definition: str, options: Options, counted: Counted) -> Finder:
    def fitted(rows: pd.DataFrame, own: Counted) -> Screen:
        screen = Screen(NAME, options)
        screen.definition, screen.counted = definition, own
        return screen.fit(rows.astype({"label": int})[["label", "group_id"]])

    documents = sentences = None
    labels = lessons.labels[type].to_numpy(float)
    if len(set(labels[judged := np.flatnonzero(~np.isnan(labels))])) == 2:
        documents = fitted(lessons.documents.assign(label=labels).iloc[judged], counted.take(judged))
    marked = lessons.sentences[lessons.sentences["type"] == type]
    if np.bincount(marked["label"].to_numpy(int), minlength=2).min() >= (FEWEST_MARKED if documents else 1):
        batch = Batch([], [marked["text"].tolist()], [], options.embeddings)
        sentences = fitted(marked, batch.with_vectors(np.arange(len(marked))))
    if not (documents or sentences):
        raise SensicorpusError(f"{type}: nothing can be learnt, since its documents do not have both labels.")
    return Finder(documents, sentences)
