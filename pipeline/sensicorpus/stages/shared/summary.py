"""What the release and the report say about a corpus and its build. Nothing here quotes a text or names a person."""

from collections import Counter
from typing import Any

import pyarrow.compute as pc

from sensicorpus.annotation.definitions import read_definitions
from sensicorpus.annotation.folder import AnnotationFolder
from sensicorpus.core import tables
from sensicorpus.parsing.models import signature
from sensicorpus.stages.corpus import Corpus
from sensicorpus.text.personal.policy import Policy


def definitions(corpus: Corpus, types: list[str]) -> dict[str, str]:
    return read_definitions(AnnotationFolder(corpus.annotation).types, types, corpus.source.definitions)


def about(corpus: Corpus, types: list[str]) -> dict[str, Any]:
    source, given = corpus.source, corpus.params.export
    return {
        "name": corpus.name,
        "title": given.title or source.title,
        "description": given.description or source.description,
        "authors": given.authors,
        "licence": given.licence or source.licence,
        "url": given.url,
        "year": given.year,
        "credit": source.credit,
        "source_terms": source.terms,
        "labelled_by": given.labelled_by or source.labelled_by,
        "republish": source.republish and (not corpus.params.redacted if given.republish is None else given.republish),
        "definitions": definitions(corpus, types),
    }


def summarise(corpus: Corpus) -> dict[str, Any]:
    summary = {"missing_documents": corpus.read_facts("download")["missing"], "imported": corpus.source.imported}
    if corpus.source.imported:
        return summary
    golden = corpus.read_facts("golden")
    masked: Counter[str] = Counter()
    for batch in corpus.batches(tables.SENTENCES, ["masked"]):
        masked.update(pc.list_flatten(batch["masked"]).to_pylist())
    agreement = (
        {"overall": golden["agreement"]["overall"], **golden["agreement"]["types"]} if golden["agreement"] else {}
    )
    return summary | {
        "parser": signature(corpus.params.parse.model),
        "funnel": {
            "files": corpus.count(tables.FILES),
            "documents": corpus.count(tables.DOCUMENTS),
            "documents_with_text": sum(
                pc.sum(pc.match_substring_regex(batch["text"], r"\S")).as_py()
                for batch in corpus.batches(tables.DOCUMENTS, ["text"])
            ),
            "sentences_found": corpus.count(tables.SEGMENTS),
            "sentences_of_prose": corpus.count(tables.FILTERED_OCCURRENCES),
            "sentences_kept": corpus.count(tables.FILTERED),
            "sentences_parsed": corpus.count(tables.SENTENCES),
        },
        "dropped": _counts(corpus, tables.DROPPED, "stage"),
        "excluded": _counts(corpus, tables.EXCLUDED, "type"),
        "sought": sorted(Policy.of(corpus.params.segment.model_dump()).kinds),
        "masked": dict(sorted(masked.items())),
        "golden": {key: golden[key] for key in ("annotators", "from_marks", "adjudicated", "waiting")},
        "agreement": {name: measured["figures"] for name, measured in agreement.items()},
    }


def _counts(corpus: Corpus, table: tables.Table, by: str) -> dict[str, dict[str, int]]:
    """How many rows have each reason, for each value of `by`."""
    counts: dict[str, Counter[str]] = {}
    for batch in corpus.batches(table, [by, "reason"]):
        for row in batch.group_by([by, "reason"], use_threads=False).aggregate([([], "count_all")]).to_pylist():
            counts.setdefault(row[by], Counter())[row["reason"]] += row["count_all"]
    return {key: dict(sorted(found.items(), key=lambda pair: (-pair[1], pair[0]))) for key, found in counts.items()}
