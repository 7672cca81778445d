"""Compare two releases. If this project built the newer one, its tables say why rows have gone."""

from functools import partial

import pandas as pd

from sensicorpus.annotation.refinding import Reference, find_again
from sensicorpus.core import tables
from sensicorpus.release.differences import compare
from sensicorpus.release.manifest import Release
from sensicorpus.stages.corpus import Corpus
from sensicorpus.stages.project import FORMAT, PARAMS, project_format
from sensicorpus.stages.shared.ballots import places
from sensicorpus.support.version import VERSION


def differences(old: Release, new: Release) -> pd.DataFrame:
    folder = new.folder.resolve()
    root = folder.parent.parent.parent
    is_own = folder == root / "processed" / folder.parent.name / "release" and (root / PARAMS).exists()
    if is_own and project_format(root) == FORMAT and new.manifest["sensicorpus"] == VERSION:
        return compare(old, new, partial(_why_gone, Corpus.open(folder.parent.name, root)))
    return compare(old, new)


def _why_gone(corpus: Corpus, type: str, removed: pd.DataFrame) -> dict[str, str]:
    references = [Reference(id, text=text) for id, text in zip(removed["sentence_id"], removed["text"], strict=True)]
    today = {
        ref.sentence_id: found[0].sentence_id for ref, found in find_again(references, places(corpus)).items() if found
    }
    segments = corpus.select(tables.SEGMENTS, "sentence_id", set(today.values()), ["sentence_id", "doc_id", "start"])
    dropped = segments.merge(
        corpus.select(tables.DROPPED, "doc_id", set(segments["doc_id"]), ["doc_id", "start", "reason"])
    )
    excluded = corpus.select(tables.EXCLUDED, "sentence_id", set(today.values()))
    reasons: dict[str, str] = {}
    for wording, rows in (
        ("dropped", dropped[dropped["reason"] != "repeat"]),
        ("excluded", excluded[excluded["type"] == type]),
        ("withheld", corpus.frame(tables.WITHHELD)),
    ):
        reasons |= {id: f"{wording}: {reason}" for id, reason in zip(rows["sentence_id"], rows["reason"], strict=True)}
    return {id: reasons[now] for id, now in today.items() if now in reasons}
