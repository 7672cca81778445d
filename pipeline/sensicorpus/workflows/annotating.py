"""Between a built corpus and its annotation folder: draw tasks, put them in context, and take votes in."""

import json
from collections import Counter
from pathlib import Path

from sensicorpus.annotation import importing, sheets
from sensicorpus.annotation.cards import Card
from sensicorpus.annotation.folder import AnnotationFolder
from sensicorpus.annotation.merging import vote_frame
from sensicorpus.annotation.tasks import Task, add_tasks, draw, read_tasks
from sensicorpus.annotation.votes import read_votes, record_votes
from sensicorpus.core import tables
from sensicorpus.labelling.labels_file import type_key
from sensicorpus.stages.corpus import Corpus
from sensicorpus.stages.shared.summary import definitions
from sensicorpus.support.errors import SensicorpusError, listing, require_detectors
from sensicorpus.support.progress import warn
from sensicorpus.workflows.authors_files import from_vote_shares
from sensicorpus.workflows.pinning import pin_splits

NEIGHBOURS = 3


def draw_tasks(corpus: Corpus, per_type: int, run_length: int, ranked: bool = False) -> int:
    """Draw until each type has `per_type` tasks, from the documents of that type. Returns how many are new."""
    path = AnnotationFolder(corpus.annotation).tasks
    sets, drawn, new = corpus.frame(tables.SILVER_SETS), read_tasks(path), []
    for type in corpus.types():
        have = [task.sentence_id for task in drawn if task.key[0] == type_key(type)]
        candidates, count = sets[(sets["type"] == type) & ~sets["sentence_id"].isin(have)], max(per_type - len(have), 0)
        if ranked:
            require_detectors()
            from sensicorpus.workflows.reviewing import ranked_sentences

            allowed = set(candidates["sentence_id"][candidates["split"] == "train"])
            chosen = [sentence_id for sentence_id in ranked_sentences(corpus, type) if sentence_id in allowed][:count]
        else:
            chosen = draw(candidates[candidates["label"] == 1], count, run_length, corpus.params.seed, type)
        if len(have) + len(chosen) < per_type:
            warn(f"{type}'s documents have only {len(have) + len(chosen):,} sentences to draw.")
        new += [Task(type, sentence_id) for sentence_id in chosen]
    if new:
        pin_splits(corpus)
        add_tasks(path, new)
    return len(new)


def disputed_tasks(corpus: Corpus) -> list[Task]:
    """The tasks on which annotators disagree, the closest votes first."""
    votes = vote_frame(AnnotationFolder(corpus.annotation).vote_files(), corpus.types())
    lead = (votes.groupby(["type", "sentence_id"])["label"].mean() - 0.5).abs()
    return [Task(*key) for key in lead[lead < 0.5].sort_values(kind="stable").index]


def cards(corpus: Corpus, tasks: list[Task]) -> list[Card]:
    """The tasks whose sentence is still in the corpus, each among its neighbours, masked as the corpus is."""
    places = corpus.select(tables.PLACES, "sentence_id", {task.sentence_id for task in tasks})
    doc_of = dict(zip(places["sentence_id"], places["doc_id"], strict=True))
    segments = corpus.select(tables.SEGMENTS, "doc_id", set(doc_of.values()), ["doc_id", "sentence_id", "text"])
    documents = corpus.select(tables.DOCUMENTS, "doc_id", set(doc_of.values()), ["doc_id", "title", "description"])
    about = {doc_id: (title, description) for doc_id, title, description in documents.to_numpy()}
    wanted = segments[segments["sentence_id"].map(doc_of) == segments["doc_id"]].drop_duplicates("sentence_id")
    position = dict(zip(wanted["sentence_id"], wanted.index, strict=True))
    defined = {type_key(type): text for type, text in definitions(corpus, corpus.types()).items()}
    found = []
    for task in tasks:
        if task.sentence_id in position and task.key[0] in defined:
            at, doc_id = position[task.sentence_id], doc_of[task.sentence_id]
            near = segments.iloc[max(at - NEIGHBOURS, 0) : at + NEIGHBOURS + 1]
            texts = near["text"][near["doc_id"] == doc_id]
            before, after = texts.loc[: at - 1].tolist(), texts.loc[at + 1 :].tolist()
            found.append(Card(task, texts[at], before, after, defined[task.key[0]], *about[doc_id]))
    if len(found) < len(tasks):
        warn(f"{len(tasks) - len(found):,} tasks are left out, as their sentences are no longer in the corpus.")
    return found


def import_votes(
    corpus: Corpus, path: Path, annotator: str | None, type: str | None, unmarked: str | None
) -> Counter[str]:
    """Add a file's votes to their annotators' files, once all of it has been read. Returns how many each gained."""
    annotation = AnnotationFolder(corpus.annotation)
    by_annotator = _read_any(corpus, path, annotator, type, unmarked)
    known = set(map(type_key, corpus.types()))
    if unknown := {vote.type for votes in by_annotator.values() for vote in votes if vote.key[0] not in known}:
        raise SensicorpusError(f"'{corpus.name}' has no type {listing(sorted(unknown))}: {listing(corpus.types())}.")
    if not any(by_annotator.values()):
        raise SensicorpusError(f"{path.name} holds no votes.")
    files = {annotation.vote_file(name): votes for name, votes in by_annotator.items()}
    pin_splits(corpus)
    gained: Counter[str] = Counter()
    for file, votes in files.items():
        old = read_votes(file)
        new = [
            vote
            for key, vote in {vote.key: vote for vote in votes}.items()
            if key not in old or old[key].answer != vote.answer or (vote.spans and vote.spans != old[key].spans)
        ]
        record_votes(file, new)
        gained[file.stem] = len(new)
    return gained


def _read_any(
    corpus: Corpus, path: Path, annotator: str | None, type: str | None, unmarked: str | None
) -> importing.ByAnnotator:
    def name() -> str:
        if not annotator:
            raise SensicorpusError(f"Say whose votes {path.name} holds, with --user NAME.")
        return annotator

    if path.is_dir() or path.suffix.lower() == ".zip" or "manual_fraction" in path.name:
        return from_vote_shares(path, type)
    if path.suffix.lower() != ".json":
        tasks = read_tasks(AnnotationFolder(corpus.annotation).tasks)
        by_key = {card.task.key: card for card in cards(corpus, tasks)}
        return {name(): sheets.read_returned(path, by_key, {task.key: task.type for task in tasks})}
    type_of = _type_finder(corpus, type)
    try:
        if isinstance(content := json.loads(path.read_bytes()), list):
            return importing.from_label_studio(content, type_of)
        return {name(): importing.from_save_file(content, type_of, unmarked)}
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        problem = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise SensicorpusError(f"{path.name} is not a Label Studio JSON export or a save file: {problem}.") from error


def _type_finder(corpus: Corpus, chosen: str | None) -> importing.TypeOf:
    labels, types = corpus.frame(tables.LABELS), corpus.types()
    positive = labels[labels["label"] == 1].drop_duplicates("doc_id", keep=False)
    only_type = dict(zip(positive["doc_id"], positive["type"], strict=True))

    def type_of(doc_id: str) -> str:
        found = chosen or (types[0] if len(types) == 1 else only_type.get(corpus.source.mend_id(doc_id) or doc_id))
        if not found:
            raise SensicorpusError(
                f"The type of the votes on {doc_id or 'these tasks'} is not clear. Give it with --type."
            )
        return found

    return type_of
