"""Between a built corpus and its annotation folder: draw tasks, put them in context, and take votes in."""

from dataclasses import replace

import numpy as np

from sensicorpus.annotation.cards import Card
from sensicorpus.annotation.folder import AnnotationFolder
from sensicorpus.annotation.tasks import Task, add_tasks, draw
from sensicorpus.core import tables
from sensicorpus.core.chance import lots
from sensicorpus.core.ids import text_id, type_key
from sensicorpus.stages.corpus import Corpus
from sensicorpus.stages.shared.ballots import Ballots
from sensicorpus.stages.shared.summary import definitions
from sensicorpus.support.errors import require_detectors
from sensicorpus.support.progress import warn
from sensicorpus.workflows.pinning import pin_splits

NEIGHBOURS = 3
DEFAULT_PER_TYPE = 250


def draw_tasks(corpus: Corpus, per_type: int, run_length: int, ranked: bool = False, clean: float = 0) -> int:
    """Draw until each type has `per_type` tasks, the share `clean` from documents that are not of the type.

    Returns how many are new.
    """
    path = AnnotationFolder(corpus.annotation).tasks
    ballots = Ballots(corpus)
    sets, drawn, new = corpus.frame(tables.SILVER_SETS), ballots.tasks(), []
    for type in corpus.types():
        have = [task.sentence_id for task in drawn if task.key[0] == type_key(type)]
        candidates, count = sets[(sets["type"] == type) & ~sets["sentence_id"].isin(have)], max(per_type - len(have), 0)
        if ranked:
            require_detectors()
            from sensicorpus.workflows.reviewing import ranked_sentences

            allowed = set(candidates["sentence_id"][candidates["split"] == "train"])
            chosen = [sentence_id for sentence_id in ranked_sentences(corpus, type) if sentence_id in allowed][:count]
        else:
            have_clean = ((sets["type"] == type) & (sets["label"] == 0) & sets["sentence_id"].isin(have)).sum()
            from_clean = min(max(round(clean * per_type) - have_clean, 0), count)
            drawn_by_label = (
                draw(candidates[candidates["label"] == label], number, run_length, corpus.params.seed, type)
                for label, number in ((1, count - from_clean), (0, from_clean))
            )
            chosen = _mixed([*drawn_by_label], run_length, corpus.params.seed)
        if len(have) + len(chosen) < per_type:
            warn(f"{type}'s documents have only {len(have) + len(chosen):,} sentences to draw.")
        new += [Task(type, sentence_id) for sentence_id in chosen]
    if new:
        pin_splits(corpus)
        found = zip(new, ballots.find(task.reference for task in new), strict=True)
        add_tasks(path, [replace(task, original=text_id(place.original)) for task, place in found if place])
    return len(new)


def _mixed(lists: list[list[str]], run_length: int, seed: int) -> list[str]:
    """An annotator must not be able to tell a sentence's silver label from its place."""
    runs = [ids[at : at + run_length] for ids in lists for at in range(0, len(ids), run_length)]
    order = np.argsort(lots((run[0] for run in runs), seed)) if all(lists) else range(len(runs))
    return [sentence_id for at in order for sentence_id in runs[at]]


def cards(corpus: Corpus, tasks: list[Task]) -> list[Card]:
    """The tasks whose sentence is still in the corpus, each among its neighbours, with people's names."""
    places = corpus.select(tables.PLACES, "sentence_id", {task.sentence_id for task in tasks})
    doc_of = dict(zip(places["sentence_id"], places["doc_id"], strict=True))
    segments = corpus.select(
        tables.SEGMENTS, "doc_id", set(doc_of.values()), ["doc_id", "sentence_id", "shown", "original"]
    )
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
            texts = near["shown"][near["doc_id"] == doc_id]
            before, after = texts.loc[: at - 1].tolist(), texts.loc[at + 1 :].tolist()
            task = replace(task, original=text_id(segments["original"][at]))
            found.append(Card(task, texts[at], before, after, defined[task.key[0]], *about[doc_id]))
    if len(found) < len(tasks):
        warn(f"{len(tasks) - len(found):,} tasks are left out, as their sentences are no longer in the corpus.")
    return found
