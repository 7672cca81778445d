"""What `scan` and `review` achieve, beside TF-IDF with logistic regression.

    python benchmarks/screening.py documents CORPUS   # recall, share flagged and average precision, on five splits
    python benchmarks/screening.py review CORPUS      # simulated reviews from no labels
    python benchmarks/screening.py sentences CORPUS   # trained on spans against trained on silver labels
    python benchmarks/screening.py masking CORPUS     # trained on sentences with their names, and without

Run it in a project in which CORPUS is built. For `sentences`, it must have been added with spans.
"""

import sys

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score

from sensicorpus.detectors import Options
from sensicorpus.detectors.base import groups_of
from sensicorpus.detectors.screening.finder import Batch
from sensicorpus.detectors.screening.learning import PRESUMED_HARMLESS, learn
from sensicorpus.detectors.screening.lessons import Lessons, count_lessons, train_finder
from sensicorpus.detectors.screening.queue import may_stop, with_draws
from sensicorpus.detectors.screening.screen import Definition, Design, Space, wording
from sensicorpus.stages.corpus import Corpus
from sensicorpus.stages.shared import document_rows
from sensicorpus.stages.shared.summary import definitions
from sensicorpus.support.errors import SensicorpusError
from sensicorpus.workflows.lessons import own_lessons

SEEDS, TEST_SHARE, RECALL, BATCH = range(5), 0.3, 0.9, 25


def test_rows(lessons, seed):
    groups = groups_of(lessons.documents)
    return np.random.default_rng(seed).permutation(groups.max() + 1)[groups] < TEST_SHARE * (groups.max() + 1)


def trained(lessons, counted, test, type, definition, sentences):
    own = Lessons(lessons.documents[~test], lessons.labels[~test], sentences)
    return train_finder(own, type, definition, Options(), counted.take(np.flatnonzero(~test)))


def tfidf():
    return TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True, dtype=np.float32)


def logistic(words, labels):
    return LogisticRegression(C=10, class_weight="balanced", solver="liblinear", dual=True, random_state=0).fit(
        words, labels
    )


def show(title, results):
    print(title)
    for name, values in results.items():
        print(f"  {name:28}", *(f"{value:.2f}" for value in values), f"| mean {np.nanmean(values):.3f}")


def documents(lessons, counted, types):
    results = {}
    for seed in SEEDS:
        test, vectorizer = test_rows(lessons, seed), tfidf()
        train_words = vectorizer.fit_transform(lessons.documents["text"][~test])
        test_words = vectorizer.transform(lessons.documents["text"][test])
        for type, definition in types.items():
            finder, labels = (
                trained(lessons, counted, test, type, definition, lessons.sentences[:0]),
                lessons.labels[type].to_numpy(),
            )
            chances = finder.documents.chances(finder.documents.scores(counted.take(np.flatnonzero(test))))
            flagged, theirs = (
                chances >= finder.promise(RECALL).threshold,
                logistic(train_words, labels[~test]).decision_function(test_words),
            )
            figures = {"recall": flagged[labels[test] == 1].mean(), "flagged": flagged.mean()}
            figures |= {
                "AP": average_precision_score(labels[test], chances),
                "TF-IDF AP": average_precision_score(labels[test], theirs),
            }
            for name, value in figures.items():
                results.setdefault(name, {}).setdefault(type, []).append(value)
    for name, by_type in results.items():
        show(name, by_type | {"mean": np.mean(list(by_type.values()), 0)})


def simulate(truth, rank, seed, until_the_rule):
    """The share read when the recall is reached and, if asked, the share and the recall when the rule stops."""
    labels, read, stopped = np.full(len(truth), np.nan), [], None
    drawn = np.random.default_rng(seed).permutation(len(truth))
    while (truth[read].sum() < RECALL * truth.sum()) or (until_the_rule and not stopped):
        chances, waiting = rank(labels), np.flatnonzero(np.isnan(labels))
        if until_the_rule and not stopped and may_stop(truth[read], chances[waiting], RECALL):
            stopped = len(read) / len(truth), truth[read].sum() / truth.sum()
        ranked = waiting[np.argsort(-chances[waiting], kind="stable")].tolist()
        read += with_draws(ranked, drawn[np.isnan(labels[drawn])].tolist(), len(read))[0][:BATCH]
        labels[read] = truth[read]
    return (np.argmax(truth[read].cumsum() >= RECALL * truth.sum()) + 1) / len(truth), *(stopped or ())


def review(lessons, counted, types):
    design, groups, vectorizer, results = Design(Space.fit(counted), counted), groups_of(lessons.documents), tfidf(), {}
    words = vectorizer.fit_transform(lessons.documents["text"])
    for type, text in types.items():
        truth, definition = lessons.labels[type].to_numpy(int), Definition.fit(text, counted, None)
        query = (words @ vectorizer.transform([text]).T).toarray()[:, 0]
        for seed in SEEDS:

            def ours(labels, definition=definition, seed=seed):
                return learn(design, definition, labels, groups, seed).chances

            def theirs(labels, query=query, seed=seed):
                """It starts from the definition too, and takes as many unread documents for harmless."""
                if not np.nansum(labels):
                    return query
                unread = np.random.default_rng(seed).permutation(np.flatnonzero(np.isnan(labels)))[:PRESUMED_HARMLESS]
                rows = np.append(np.flatnonzero(~np.isnan(labels)), unread)
                return logistic(words[rows], np.nan_to_num(labels[rows])).decision_function(words)

            names = (
                "read to reach the recall",
                "read when the rule stops",
                "recall when the rule stops",
                "TF-IDF: read to reach it",
            )
            for name, value in zip(
                names, (*simulate(truth, ours, seed, True), *simulate(truth, theirs, seed, False)), strict=True
            ):
                results.setdefault(name, {}).setdefault(type, []).append(value)
    for name, by_type in results.items():
        show(name, by_type | {"mean": np.mean(list(by_type.values()), 0)})


def sentences(lessons, counted, types):
    results = {}
    for seed in SEEDS:
        test = test_rows(lessons, seed)
        held_out = lessons.sentences["group_id"].isin(lessons.documents["group_id"][test])
        own = lessons.documents[test]
        batch = Batch(
            own["text"].tolist(), own["sentences"].tolist(), [[True] * len(each) for each in own["sentences"]], None
        )
        for type, definition in types.items():
            wanted = lessons.sentences[held_out & (lessons.sentences["type"] == type)]
            for name, taught in (("spans", lessons.sentences[~held_out]), ("silver", lessons.sentences[:0])):
                value = np.nan
                try:
                    finder = trained(lessons, counted, test, type, definition, taught)
                except SensicorpusError:
                    finder = None
                if finder and wanted["label"].any():
                    answers = finder.answers(batch, finder.promise(RECALL).threshold)
                    chances = {
                        text: chance
                        for each, answer in zip(batch.sentences, answers, strict=True)
                        for text, chance in zip(each, answer.sentences, strict=True)
                    }
                    value = average_precision_score(wanted["label"], wanted["text"].map(chances))
                results.setdefault(f"{type}, {name}", []).append(value)
    show("Average precision for sentences", results)


def masking(corpus, lessons, types):
    """Each document is its sentences, as when the detector is trained on a release."""
    results = {}
    for form, title in (("shown", "with names"), ("text", "masked")):
        rows = document_rows.documents(corpus, lessons.documents.index, form)
        own = Lessons(rows.assign(text=rows["sentences"].map(" ".join)), lessons.labels, lessons.sentences[:0])
        counted = count_lessons(own, Options())
        for test in (test_rows(own, seed) for seed in SEEDS):
            scores = []
            for type, definition in types.items():
                screen = trained(own, counted, test, type, definition, own.sentences).documents
                found = screen.scores(counted.take(np.flatnonzero(test)))
                scores.append(average_precision_score(own.labels[type][test], found))
            results.setdefault(title, []).append(np.mean(scores))
    show("Mean average precision for documents", results)


if __name__ == "__main__":
    corpus = Corpus.open(sys.argv[2])
    lessons = own_lessons(corpus)
    types = {type: wording(type, text) for type, text in definitions(corpus, corpus.types()).items()}
    if sys.argv[1] == "masking":
        masking(corpus, lessons, types)
    else:
        measure = {"documents": documents, "review": review, "sentences": sentences}[sys.argv[1]]
        measure(lessons, count_lessons(lessons, Options()), types)
