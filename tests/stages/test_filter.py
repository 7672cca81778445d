from dataclasses import replace

from helpers.projects import add_folder, build, plain_documents, set_params
from helpers.rules import table
from sensicorpus.sources import SOURCES

STATEMENT, GERMAN = "Ana is HIV positive.", "Das Ergebnis der zweiten Studie ist noch geheim."
NOTICE = "The Orchard Papers were gathered by the growers themselves."


def outcomes(corpus):
    """What became of each part of the first document."""
    [text] = table(corpus, "documents").query("doc_id == 'memo00.txt'")["text"]
    drops = table(corpus, "dropped").query("doc_id == 'memo00.txt'")
    kept = dict.fromkeys(table(corpus, "sentences")["original"], "kept")
    return kept | {text[row.start : row.end]: row.reason for row in drops.itertuples()}


def test_short_statements_stay_unless_a_floor_is_set_and_other_languages_go(project, monkeypatch):
    documents, labels = plain_documents()
    documents["memo00.txt"] = "\n\n".join(["Hello again!", STATEMENT, GERMAN, documents["memo00.txt"], NOTICE])
    add_folder(project, documents, labels)
    corpus = build(project, "own")
    found = outcomes(corpus)
    assert [found[text] for text in ("Hello again!", STATEMENT, GERMAN, NOTICE)] == [
        "too_short",
        "kept",
        "other_language",
        "kept",
    ]
    set_params(project, "own", filter={"min_words": 5})
    monkeypatch.setitem(SOURCES, corpus.source.name, replace(corpus.source, notices={"The Orchard": "licence_notice"}))
    found = outcomes(build(project, "own"))
    assert (found[STATEMENT], found[NOTICE]) == ("too_short", "licence_notice")
