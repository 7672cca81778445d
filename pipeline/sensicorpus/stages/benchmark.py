"""Train and score the papers' detectors and ours. Under DVC it does so only where `benchmark.enabled` is true."""

import json
from collections.abc import Iterable
from typing import Any

from sensicorpus.core import tables
from sensicorpus.detectors import registry
from sensicorpus.detectors.base import Options
from sensicorpus.detectors.evaluation import document_benchmark, sentence_benchmark
from sensicorpus.detectors.models.incidents import content_lemmas
from sensicorpus.release.manifest import MANIFEST, Release
from sensicorpus.stages.corpus import Corpus
from sensicorpus.stages.shared import document_rows
from sensicorpus.support.errors import require_detectors
from sensicorpus.support.files import file_hash, write_json

RESULTS = "benchmark.json"


def run(corpus: Corpus) -> str:
    path, release = corpus.processed / RESULTS, file_hash(corpus.built(f"release/{MANIFEST}", "export"))
    if corpus.params.benchmark.enabled:
        write_json(path, measure(corpus) | {"release": release})
        return f"wrote {path.relative_to(corpus.root)}, which the report stage shows"
    # What the plain command measured stays for as long as it is about this release.
    if not path.exists() or json.loads(path.read_bytes()).get("release") != release:
        write_json(path, {})
    return "off; benchmark.enabled turns it on"


def measure(corpus: Corpus) -> dict[str, Any]:
    require_detectors()
    params, options, workers = corpus.params.benchmark, Options.from_params(corpus.params), corpus.params.workers
    release = Release(corpus.release)
    types = release.types(params.types)
    chosen = [registry.model_name(name) for name in params.models or ()]
    for_sentences, for_documents = (
        [name for name in registry.names(reads) if name in chosen or not chosen] for reads in ("sentences", "documents")
    )
    results: dict[str, Any] = {}
    if "sentences" in params.parts and for_sentences:
        results["sentences"] = {
            type: sentence_benchmark.benchmark_type(release, type, for_sentences, options, params.folds, workers)
            for type in types
        }
    if corpus.source.imported or not (for_documents and {"documents", "ranking"} & set(params.parts)):
        return results
    labels = document_rows.document_labels(corpus)[types].dropna(how="all")
    documents = document_rows.documents(corpus, labels.index)
    labels = labels.loc[documents.index]
    if "documents" in params.parts:
        tagged = documents.assign(lemmas=_lemmas(corpus, documents.index))
        results["documents"] = {
            type: document_benchmark.cross_validate(
                tagged, labels[type], for_documents, options, params.samples, workers
            )
            for type in types
        }
    if "ranking" in params.parts:
        results["ranking"] = document_benchmark.measure_rankings(documents, labels, options, workers)
    return results


def _lemmas(corpus: Corpus, doc_ids: Iterable[str]) -> list[list[tuple[str, str]]]:
    """Each document's content words, going by the tags in its sentences' trees."""
    by_sentence = {
        row["sentence_id"]: content_lemmas(row["tree"])
        for batch in corpus.batches(tables.SENTENCES, ["sentence_id", "tree"])
        for row in batch.to_pylist()
    }
    places = corpus.frame(tables.OCCURRENCES, ["sentence_id", "doc_id"]).groupby("doc_id")["sentence_id"].agg(list)
    return [
        [lemma for sentence_id in places.get(doc_id, ()) for lemma in by_sentence[sentence_id]] for doc_id in doc_ids
    ]
