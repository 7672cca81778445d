"""Merge the annotators' votes into golden labels, and measure how far they agree."""

import numpy as np
import pandas as pd

from sensicorpus.annotation.agreement import measure_votes
from sensicorpus.annotation.merging import MARKS, merge_votes, vote_frame
from sensicorpus.core import tables
from sensicorpus.stages.corpus import Corpus
from sensicorpus.stages.shared.ballots import Ballots
from sensicorpus.support.errors import listing
from sensicorpus.support.progress import warn


def current_votes(corpus: Corpus, ballots: Ballots) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """The votes on sentences that are in the corpus, the votes on those that are gone, and the sentences' places."""
    votes = vote_frame(ballots.votes(), corpus.types())
    marked = corpus.frame(tables.MARKED)
    marked = marked.assign(annotator=MARKS + marked["annotator"], text="")
    votes = pd.concat([votes, marked], ignore_index=True) if len(marked) else votes
    places = _places(corpus, votes)
    found = pd.MultiIndex.from_frame(votes[["type", "sentence_id"]]).isin(places.index)
    if not found.all():
        gone = listing(votes["sentence_id"][~found].unique(), 5)
        warn(f"{(~found).sum():,} votes are for sentences or types that are gone; report.html lists them: {gone}")
    return votes[found], votes[~found], places


def run(corpus: Corpus) -> str:
    ballots = Ballots(corpus)
    votes, orphans, places = current_votes(corpus, ballots)
    decisions = vote_frame({"": ballots.decisions()}, corpus.types())
    merged = merge_votes(votes, decisions, corpus.params.golden)
    is_twin = places["is_twin"].reindex(merged.index).to_numpy(bool)
    merged.loc[is_twin, ["label", "status"]] = np.nan, "left out for a near twin"
    golden = (
        merged.dropna(subset="label").join(places).reset_index().astype({"label": int}).sort_values(["type", "row"])
    )
    corpus.write_frame(tables.GOLDEN_SETS, golden)
    waiting = merged["status"][merged["label"].isna()].value_counts().sort_index().to_dict()
    agreement = measure_votes(votes, corpus.params.seed)
    corpus.write_facts(
        "golden",
        {
            "annotators": votes["annotator"].nunique(),
            "from_marks": int(votes["annotator"].str.startswith(MARKS).sum()),
            "adjudicated": int((merged["status"] == "adjudicated").sum()),
            "waiting": waiting,
            "disputed": ["/".join(key) for key in merged.index[merged["status"] == "awaiting adjudication"]],
            "agreement": agreement,
            "orphans": orphans[["annotator", "type", "sentence_id", "label", "text"]].to_dict("records"),
        },
    )
    if votes.empty:
        return "no votes, so no golden set"
    figures = agreement["overall"]["figures"]
    kappa, alpha = (figures[name]["value"] for name in ("fleiss_kappa", "krippendorff_alpha"))
    scores = f"; kappa {kappa:.2f}, alpha {alpha:.2f}" if None not in (kappa, alpha) else ""
    left_out = "".join(f", {count:,} {status}" for status, count in waiting.items())
    return f"{len(golden):,} labels from {votes['annotator'].nunique()} annotators{left_out}{scores}"


def _places(corpus: Corpus, votes: pd.DataFrame) -> pd.DataFrame:
    """Where each voted sentence stands for each type: in its silver set or, if it is in none, with its document."""
    voted = votes["sentence_id"].unique()
    in_silver, anywhere = (corpus.select(table, "sentence_id", voted) for table in (tables.SILVER_SETS, tables.PLACES))
    for_any_type = anywhere.merge(pd.DataFrame({"type": corpus.types()}), how="cross")
    places = pd.concat([in_silver.drop(columns="label").assign(is_twin=False), for_any_type])
    return places.drop_duplicates(["type", "sentence_id"]).set_index(["type", "sentence_id"])
