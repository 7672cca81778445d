"""The thesis's tables (sections 5.3 and 10.4) for any release."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from sensicorpus.detectors import registry
from sensicorpus.detectors.base import Detector, Options, groups_of
from sensicorpus.detectors.embedding.encoder import encoder
from sensicorpus.detectors.folds import fold_numbers
from sensicorpus.detectors.metrics import only_right, score, weighted_score
from sensicorpus.detectors.training import Splits, load_splits
from sensicorpus.release.manifest import Release
from sensicorpus.support.progress import bar
from sensicorpus.support.workers import map_batches

FEWEST_POSITIVES, FEWEST_DOCUMENTS = 10, 5
_RULES = ("InfRule", "C-san-1", "C-san-1.5", "C-san-2")


@dataclass
class Answers:
    scores: np.ndarray
    flagged: np.ndarray
    facts: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Job:
    release: Release
    type: str
    model: str
    options: Options
    folds: int | None


def _rounds(splits: Splits, job: Job) -> list[Splits]:
    """The release's own splits or, with folds, each fold as test, with the next one as dev."""
    if not job.folds:
        return [splits]
    rows = pd.concat(splits, ignore_index=True)
    numbers = fold_numbers(rows, job.folds, job.options.seed)
    turns = ((numbers - fold) % job.folds for fold in np.unique(numbers))
    return [(rows[turn > 1], rows[turn == 1], rows[turn == 0]) for turn in turns]


def _plan(job: Job) -> tuple[dict[str, list[Splits]], list[str]]:
    """The rounds of each setting that can be run, and why the others cannot."""
    (silver, notes), (golden, more) = (
        load_splits(job.release, job.type, kind, job.options.seed) for kind in ("silver", "golden")
    )
    plan = {"silver": _rounds(silver, job)} if silver else {}
    if golden and job.folds:
        notes.append("Cross-validation covers the silver labels only.")
    elif golden:
        plan |= ({"silver_to_golden": [(*silver[:2], golden[2])]} if silver else {}) | {"golden": [golden]}
    else:
        notes.append("There is no golden set, so the golden tables are left out.")
    for setting, rounds in list(plan.items()):
        if any(train["label"].nunique() < 2 or test.empty for train, _, test in rounds):
            notes.append(f"The {setting} table is left out: its test rows are none, or its train rows lack a label.")
            del plan[setting]
        elif any(dev["label"].nunique() < 2 for _, dev, _ in rounds):
            notes.append(f"The {setting} dev rows lack a label, so thresholds and stopping were set on train.")
    return plan, notes + more


def _answer(detector: Detector, rows: pd.DataFrame) -> Answers:
    scores = detector.probabilities(rows.drop(columns="label"))
    facts: dict[str, Any] = {key: detector.state[key] for key in ("batches", "dropped") if key in detector.state}
    return Answers(scores, scores >= detector.threshold, facts)


def _run(job: Job) -> dict[tuple[str, str], Answers]:
    """One model's answers, by setting and name."""
    results: dict[tuple[str, str], Answers] = {}
    on_silver: Any = None
    for setting, rounds in _plan(job)[0].items():
        parts = []
        for train, dev, test in rounds:
            if setting == "silver_to_golden" and on_silver and job.model != "Keyword-Max":
                detector = on_silver
            else:
                detector = registry.create(job.model, job.options).fit(
                    train, test if job.model == "Keyword-Max" else dev
                )
            on_silver = detector if setting.startswith("silver") else on_silver
            parts.append(_answer(detector, test))
            if setting == "golden" and job.model == "RecNN" and on_silver:
                results[setting, "RecNN-tf"] = _answer(on_silver.transfer(train, dev), test)
        facts = {key: sum(part.facts[key] for part in parts) / len(parts) for key in parts[0].facts}
        scores, flagged = (np.concatenate([getattr(part, name) for part in parts]) for name in ("scores", "flagged"))
        results[setting, job.model] = Answers(scores, flagged, facts)
    return results


def benchmark_type(
    release: Release,
    type: str,
    models: Sequence[str],
    options: Options,
    folds: int | None = None,
    workers: int | None = None,
) -> dict[str, Any]:
    jobs = [Job(release, type, model, options, folds) for model in dict.fromkeys(["Majority", *models])]
    plan, notes = _plan(jobs[0])
    if not plan:
        return {"notes": notes, "tables": {}}
    if any(model.startswith("MiniLM") for model in models):  # once, on all cores, for every model and setting
        texts = [text for rounds in plan.values() for rows in rounds[0] for text in rows["text"]]
        encoder(options.embeddings).vectors(texts, remember=True)
    answers: dict[tuple[str, str], Answers] = {}
    small = sum(map(len, next(iter(plan.values()))[0])) < 2000  # workers would take longer to start than to work
    for results in bar(
        map_batches(_run, jobs[::-1], 1 if small else workers), label=type, unit="models", total=len(jobs)
    ):
        answers = results | answers
    tables = {}
    for setting, rounds in plan.items():
        test = pd.concat(test for _, _, test in rounds)
        tables[setting] = table = _table(
            test, {name: found for (s, name), found in answers.items() if s == setting}, options.seed
        )
        if table["sensitive"] < FEWEST_POSITIVES or table["documents"] < FEWEST_DOCUMENTS:
            notes.append(
                f"Warning: the {setting} test set is too small to trust (sensitive sentences: {table['sensitive']}, "
                f"documents: {table['documents']})." + (" Try --folds 5." if setting == "silver" and not folds else "")
            )
    return {"notes": notes, "tables": tables}


def _table(test: pd.DataFrame, answers: dict[str, Answers], seed: int) -> dict[str, Any]:
    labels, documents = test["label"].to_numpy(), groups_of(test, "doc_id")
    weights = test["weight"].to_numpy() if "weight" in test else np.ones(len(test))
    right = {name: found.flagged == labels for name, found in answers.items()}
    if all(name in right for name in _RULES):
        right["Intersect"] = np.all([right[name] for name in _RULES], axis=0)
    references = [name for name in ("RecNN", registry.BEST_FOR_SENTENCES) if name in right]
    return {
        "rows": len(test),
        "sensitive": int(labels.sum()),
        "documents": int(documents.max() + 1),
        "models": {name: score(a.scores, a.flagged, labels, documents, seed) | a.facts for name, a in answers.items()},
        "weighted": {
            name: weighted_score(a.scores, a.flagged, labels, weights) for name, a in answers.items() if np.ptp(weights)
        },
        "only_right": {
            one: {other: only_right(right[one], right[other]) for other in right if other != one} for one in references
        },
    }
