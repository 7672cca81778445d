"""The splits that are fixed for good, because people have annotated or downloaded them."""

from collections.abc import Iterable
from pathlib import Path

from sensicorpus.annotation import journal
from sensicorpus.core.splits import SPLITS


def _from_record(record: dict[str, str]) -> tuple[str, str]:
    if record["split"] not in SPLITS:
        raise ValueError(f"the split is '{record['split']}', not one of {', '.join(SPLITS)}")
    return record["doc_id"], record["split"]


def read_pins(path: Path) -> dict[str, str]:
    """Each pinned document's split, in the order of pinning."""
    return dict(journal.read(path, _from_record))


def add_pins(path: Path, splits: Iterable[tuple[str, str]]) -> int:
    """Pin the documents that are not pinned yet, and say how many they were."""
    pinned = read_pins(path)
    new = [{"doc_id": doc_id, "split": split} for doc_id, split in splits if doc_id not in pinned]
    journal.append(path, new)
    return len(new)
