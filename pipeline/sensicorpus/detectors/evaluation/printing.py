"""A benchmark's results as titled tables of text, for the terminal and the report alike."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from sensicorpus.detectors.evaluation import published
from sensicorpus.detectors.metrics import NAMES

_SETTINGS = {
    "silver": "silver labels",
    "silver_to_golden": "trained on silver, tested on golden",
    "golden": "trained and tested on golden",
}


class Shown(NamedTuple):
    title: str
    rows: list[list[str]]  # the first is the header
    notes: list[str]


def tables(results: dict[str, Any], paper: str) -> Iterator[Shown]:
    for type, found in results.get("sentences", {}).items():
        shown = [_sentence_table(type, setting, table, paper) for setting, table in found["tables"].items()]
        shown += [
            _weighted_table(type, setting, own)
            for setting, table in found["tables"].items()
            if (own := table.get("weighted"))
        ]
        shown = shown or [Shown(f"{type}: sentences", [], [])]
        shown[-1].notes.extend(found["notes"])
        yield from shown
    for type, found in results.get("documents", {}).items():
        yield _document_table(type, found, paper)
    if "ranking" in results:
        yield _ranking_table(results["ranking"])


def _percent(share: float | None) -> str:
    return "" if share is None else f"{100 * share:.1f}"


def _with_interval(score: dict[str, float], documents: int) -> str:
    """One document cannot be resampled."""
    return _percent(score["value"]) + (
        f" ({100 * score['low']:.0f}-{100 * score['high']:.0f})" if documents > 1 else ""
    )


def _sentence_table(type: str, setting: str, table: dict[str, Any], paper: str) -> Shown:
    theirs = published.ACCURACY[setting].get(type, {}) if paper == "thesis" else {}
    only, models = table["only_right"], table["models"]
    rows = [["model", *NAMES.values(), *(f"only {name}" for name in only), *(["thesis accuracy"] if theirs else [])]]
    for name, scores in models.items():
        row = [f"{name} (oracle)" if name == "Keyword-Max" else name]
        row += [_with_interval(scores[measure], table["documents"]) for measure in NAMES]
        row += [_percent(shares.get(name)) for shares in only.values()]
        rows.append(row + ([f"{theirs[name]:.1f}" if name in theirs else ""] if theirs else []))
    notes = [
        f"Of what {name} gets right, InfRule or a C-san misses {_percent(s['Intersect'])}%."
        for name, s in only.items()
        if s.get("Intersect") is not None
    ]
    if setting == "silver" and {"RecNN", "RecNN-selective"} <= models.keys():
        full, selective = models["RecNN"], models["RecNN-selective"]
        notes.append(
            f"Selective training dropped {selective['dropped']:.0%} of the sentences and was at its best after "
            f"{selective['batches']:,.0f} batches; full training after {full['batches']:,.0f}."
        )
    sizes = f"{table['sensitive']:,} of {table['rows']:,} test sentences sensitive; documents: {table['documents']:,}"
    return Shown(f"{type}, {_SETTINGS[setting]} (%, with 95% intervals; {sizes})", rows, notes)


def _weighted_table(type: str, setting: str, models: dict[str, dict[str, float]]) -> Shown:
    rows = [[name, *(_percent(scores[measure]) for measure in NAMES)] for name, scores in models.items()]
    return Shown(f"{type}, {_SETTINGS[setting]} (%, by the release's weights)", [["model", *NAMES.values()], *rows], [])


def _document_table(type: str, found: dict[str, Any], paper: str) -> Shown:
    if not found["models"]:
        return Shown(f"{type}: whole documents", [], [found["note"]])
    theirs = published.INCIDENTS if paper == "incidents" else {}
    rows = [
        [
            "model",
            "precision",
            "recall",
            "F1",
            "F1 of the rest",
            "mean F1",
            *(["paper: precision, recall, mean F1"] if theirs else []),
        ]
    ]
    for name, scores in found["models"].items():
        rows.append(
            [
                name,
                *map(_percent, scores.values()),
                *([", ".join(map(_percent, theirs.get(name, ())))] if theirs else []),
            ]
        )
    sizes = "balanced samples of {each_label:,} + {each_label:,}, mean of {samples}".format(**found)
    return Shown(f"{type}, whole documents (%; ten-fold cross-validation on {sizes})", rows, [])


def _ranking_table(found: dict[str, Any]) -> Shown:
    if not found["methods"]:
        return Shown("Review ranking", [], [found["note"]])

    def beside_baseline(values: Any, baseline: Any) -> list[str]:
        return [
            f"{v:.3f}" + (f" ({v / b - 1:+.0%})" if b > 0 and values is not baseline else "")
            for v, b in zip(values, baseline, strict=True)
        ]

    shares = [f"{share:.2f}" for share in published.REVIEWED_SHARES]
    rows = [["ranking", *(f"ENER {share}" for share in shares), *(f"paper {share}" for share in shares)]]
    for name, method in found["methods"].items():
        ours = beside_baseline(method["ener"], found["methods"]["Baseline"]["ener"])
        rows.append([name, *ours, *beside_baseline(published.ENER[name], published.ENER["Baseline"])])
    return Shown(
        f"Review ranking (mean of {found['splits']} 80/20 splits)",
        rows,
        ["The paper's figures are for its own documents."],
    )
