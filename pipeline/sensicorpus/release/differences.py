"""What changed between two releases, row by row, and why where that can be told."""

import re
from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd
import pyarrow.parquet as pq

from sensicorpus.core.numbering import id_numbers
from sensicorpus.release.manifest import Release, set_path

CHANGES = ("added", "removed", "relabelled", "moved", "reworded")
COLUMNS = ["type", "labels", "change", "why", "sentence_id", "old", "new", "text"]
_PLACEHOLDER = re.compile(r"\[[A-Z][A-Z_]+\]")
# For a type, why sentences are not in the new release, by their ids. Only the project that built it can tell.
Explain = Callable[[str, pd.DataFrame], Mapping[str, str]]


def compare(old: Release, new: Release, explain: Explain | None = None) -> pd.DataFrame:
    """A row of COLUMNS for each change. `old` and `new` hold the split, the label or the text that changed."""
    sets = dict.fromkeys((entry["type"], entry["labels"]) for each in (new, old) for entry in each.manifest["sets"])
    found = [_compare_set(_rows(old, *key), _rows(new, *key), key, explain) for key in sets]
    return pd.concat([pd.DataFrame(columns=COLUMNS), *found], ignore_index=True).fillna("")[COLUMNS]


def changed_params(old: Release, new: Release) -> dict[str, tuple[Any, Any]]:
    """Those that both releases have."""
    was, now = (
        pd.json_normalize(each.manifest["params"] | {"sensicorpus": each.manifest["sensicorpus"]}).iloc[0]
        for each in (old, new)
    )
    return {name: (was[name], now[name]) for name in now.index if name in was and str(was[name]) != str(now[name])}


def _rows(release: Release, type: str, labels: str) -> pd.DataFrame:
    columns = ["sentence_id", "doc_id", "text", "label"]
    parts = [
        pq.ParquetFile(release.file(set_path(type, labels, entry["split"])))
        .read(columns)
        .to_pandas()
        .assign(split=entry["split"])
        for entry in release.manifest["sets"]
        if (entry["type"], entry["labels"]) == (type, labels)
    ]
    rows = pd.concat(parts, ignore_index=True) if parts else pd.DataFrame(columns=[*columns, "split"])
    # Where repeats are kept, the first copy is compared with the first, and so on.
    ids = id_numbers(rows["sentence_id"].to_numpy())
    return rows.set_index(ids + rows.groupby(ids, sort=False).cumcount().to_numpy("uint64"))


def _compare_set(old: pd.DataFrame, new: pd.DataFrame, key: tuple[str, str], explain: Explain | None) -> pd.DataFrame:
    shared = old.index.intersection(new.index)
    removed, added = old.drop(shared), new.drop(shared)
    gone, come = _masked_otherwise(removed, added)
    was, now = (
        pd.concat(parts, ignore_index=True)
        for parts in ([old.loc[shared], removed.iloc[gone]], [new.loc[shared], added.iloc[come]])
    )
    removed, added = removed.drop(removed.index[gone]), added.drop(added.index[come])
    # A document's id may have changed, so each side goes by its own.
    had_document, has_document = was["doc_id"].unique(), now["doc_id"].unique()

    def changes(change: str, column: str, why: str) -> pd.DataFrame:
        before, after = (rows[was[column] != now[column]] for rows in (was, now))
        return after.assign(change=change, why=why, old=before[column].astype(str), new=after[column].astype(str))

    known = explain(key[0], removed) if explain and len(removed) else {}
    otherwise = removed["doc_id"].isin(had_document).map({True: "", False: "its document is no longer in the set"})
    parts = [
        added.assign(
            change="added",
            new=added["split"],
            why=added["doc_id"].isin(has_document).map({True: "", False: "its document is new to the set"}),
        ),
        removed.assign(
            change="removed",
            old=removed["split"],
            why=[known.get(id, why) for id, why in zip(removed["sentence_id"], otherwise, strict=True)],
        ),
        changes("relabelled", "label", "its document's label changed" if key[1] == "silver" else "its votes changed"),
        changes("moved", "split", "the splits were not pinned, or it is now counted under another document"),
        changes("reworded", "sentence_id", "it is masked otherwise"),
    ]
    return pd.concat(parts, ignore_index=True).assign(type=key[0], labels=key[1])[COLUMNS]


def _masked_otherwise(removed: pd.DataFrame, added: pd.DataFrame) -> tuple[list[int], list[int]]:
    """The positions of the rows that are one sentence, with more of it masked on one side."""
    pairs: dict[int, int] = {}
    texts = removed["text"].tolist(), added["text"].tolist()
    for masked, plain, is_new in ((texts[1], texts[0], True), (texts[0], texts[1], False)):
        taken = set(pairs if is_new else pairs.values())
        holders: dict[str, list[int]] = {}
        for at, text in enumerate(plain):
            for word in set(re.findall(r"\w+", text)):
                holders.setdefault(word, []).append(at)
        for at, text in enumerate(masked):
            pieces = _PLACEHOLDER.split(text)
            words = re.findall(r"\w+", " ".join(pieces))
            if len(pieces) > 1 and words and (is_new or at not in pairs):
                candidates = min((holders.get(word, []) for word in words), key=len)
                other = next((c for c in candidates if c not in taken and _holds_in_order(plain[c], pieces)), None)
                if other is not None:
                    taken.add(other)
                    pairs |= {other: at} if is_new else {at: other}
    return list(pairs), list(pairs.values())


def _holds_in_order(text: str, pieces: list[str]) -> bool:
    position = 0
    for piece in pieces[:-1]:
        if (position := text.find(piece, position)) < 0:
            return False
        position += len(piece)
    return text.startswith(pieces[0]) and text[position:].endswith(pieces[-1])
