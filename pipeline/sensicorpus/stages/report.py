"""Write what the curator looks at: DVC metrics and plots, and report.html. The page quotes dropped text."""

import json
from pathlib import Path
from typing import Any

import jinja2
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from sensicorpus.annotation import agreement
from sensicorpus.core import tables
from sensicorpus.core.ids import text_id
from sensicorpus.detectors.evaluation import printing
from sensicorpus.release import audit
from sensicorpus.release.manifest import MANIFEST, Release
from sensicorpus.release.personal import Miss, Survey
from sensicorpus.release.support import CELLS
from sensicorpus.stages.corpus import Corpus
from sensicorpus.stages.shared.attention import attention
from sensicorpus.stages.shared.examples import drop_examples, example_tree
from sensicorpus.stages.shared.explanations import explain
from sensicorpus.support.files import write_json, write_text
from sensicorpus.support.progress import bar
from sensicorpus.support.sheet_writing import write_sheet
from sensicorpus.text.personal.policy import Policy
from sensicorpus.text.personal.tagger import tag_with_cache

MISSES = "likely-misses.csv"
# Lower edges, as in the thesis's Tables 10.2 and 10.3.
CHARACTER_BINS = (0, 5, 20, 75, 125, 300, 500, 1000)
WORD_BINS = (5, 10, 20, 30, 40, 50, 75, 100, 150)


def run(corpus: Corpus) -> str:
    release = Release(corpus.built(f"release/{MANIFEST}", "export").parent)
    manifest = release.manifest
    params = corpus.params
    with tag_with_cache(params.parse.embeddings, params.workers, params.scheduler) as tag:
        survey = Survey(tag, Policy.of_release(manifest))
        audited = audit.audit(
            bar(audit.release_batches(release), label="report", unit="batches"), survey, params.workers
        )
    personal, misses = survey.counts(), survey.likeliest_misses()
    _write_misses(corpus.processed / MISSES, misses)
    left = {kind: count for kind, count in personal["found"].items() if kind in manifest["build"].get("sought", ())}
    items = attention(corpus, manifest, left, len(misses))
    corpus.write_facts("report", {"attention": items})
    lengths = _lengths(corpus)
    write_json(corpus.processed / "metrics.json", _metrics(manifest, audited) | {"personal_found": personal["found"]})
    for name, counts in lengths.items():
        plot = pd.DataFrame({name: list(counts), "sentences": list(counts.values())})
        write_text(corpus.processed / "plots" / f"{name}.csv", plot.to_csv(index=False, lineterminator="\n"))

    environment = jinja2.Environment(loader=jinja2.FileSystemLoader(Path(__file__).parent), autoescape=True)
    environment.filters |= {"count": "{:,}".format, "percent": audit.percentage, "figure": agreement.describe}
    thesis, benchmarked = corpus.source.thesis, (corpus.processed / "benchmark.json").exists()
    benchmark = json.loads(corpus.built("benchmark.json", "benchmark").read_bytes()) if benchmarked else {}
    page = environment.get_template("report.html.jinja").render(
        manifest,
        facts={stage: corpus.read_facts(stage) for stage in ("download", "silver", "golden")},
        audit=audited,
        personal=personal,
        misses=misses,
        misses_file=MISSES,
        measures=audit.MEASURES,
        figure_names=agreement.NAMES,
        lengths=lengths,
        benchmark=printing.tables(benchmark, corpus.source.benchmarked_in),
        curves=benchmark.get("ranking", {}).get("methods", {}),
        explain=explain,
        attention=items,
        support_cells=CELLS,
        examples=drop_examples(corpus),
        tree=example_tree(release),
        thesis_sets={"silver": thesis.silver, "golden": thesis.golden},
        thesis_lengths=thesis.lengths,
    )
    write_text(corpus.processed / "report.html", page)
    lines = [release.how_to_load(corpus.name), *(f"  - {item['text']}" for item in items)]
    report = f"{corpus.processed.relative_to(corpus.root)}/report.html"
    lines.insert(1, f"These need your attention, and {report} has the details:" if items else f"See {report}")
    return "\n".join(lines)


def _write_misses(path: Path, misses: list[Miss]) -> None:
    rows = ([f"{miss.chance:.2f}", miss.kind, miss.words, text_id(miss.text), miss.text] for miss in misses)
    write_sheet(path, {"chance": 8, "kind": 12, "words": 24, "sentence_id": 18, "text": 100}, rows)


def _metrics(manifest: dict[str, Any], audited: dict[str, dict[str, Any]]) -> dict[str, Any]:
    build = manifest["build"]
    return {key: build[key] for key in ("funnel", "dropped", "excluded", "masked", "withheld") if key in build} | {
        "sets": {name: measured["balance"] for name, measured in audited.items()},
        "audit": {name: {key: measured[key] for key in audit.MEASURES} for name, measured in audited.items()},
        "agreement": {
            name: {key: figure["value"] for key, figure in figures.items()}
            for name, figures in build.get("agreement", {}).items()
        },
    }


def _lengths(corpus: Corpus) -> dict[str, dict[int, int]]:
    """Sentences in the thesis's bins: characters before filtering, words after it."""
    characters = (pc.utf8_length(batch["text"]).to_numpy() for batch in corpus.batches(tables.SEGMENTS, ["text"]))
    words = map(_word_counts, corpus.batches(tables.SENTENCES, ["tokens"]))
    histograms = {}
    for name, edges, batches in (("characters", CHARACTER_BINS, characters), ("words", WORD_BINS, words)):
        counts = np.zeros(len(edges), int)
        for lengths in batches:
            counts += np.bincount(np.searchsorted(edges[1:], lengths, "right"), minlength=len(edges))
        histograms[name] = dict(zip(edges, counts.tolist(), strict=True))
    return histograms


def _word_counts(batch: pa.Table) -> np.ndarray:
    """A word is a token with a letter or a digit."""
    is_word = pc.match_substring_regex(pc.list_flatten(batch["tokens"]), r"[\pL\pN]")
    return np.bincount(pc.list_parent_indices(batch["tokens"]).filter(is_word).to_numpy(), minlength=len(batch))
