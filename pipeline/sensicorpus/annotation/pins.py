"""The splits that are fixed for good, because people have annotated or downloaded them."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sensicorpus.annotation import journal
from sensicorpus.annotation.register import Register
from sensicorpus.core.splits import SPLITS


@dataclass
class Pins:
    splits: dict[str, str] = field(default_factory=dict)  # by today's doc_id, in the order of pinning
    contradictory: dict[str, set[str]] = field(default_factory=dict)  # as a merge leaves them
    untraced: dict[str, str | None] = field(default_factory=dict)  # held out, and either moved or gone; with contents


def _from_record(record: dict[str, Any]) -> tuple[str, str | None, str, bool]:
    if record["split"] not in SPLITS:
        raise ValueError(f"the split is '{record['split']}', not one of {', '.join(SPLITS)}")
    return record["doc_id"], record.get("content"), record["split"], record.get("settled", False)


def read_pins(path: Path, register: Register) -> Pins:
    pins = Pins()
    for name, content, split, is_settled in journal.read(path, _from_record):
        if not (doc_id := register.follow(name, content)):
            if is_settled:
                pins.untraced.pop(name, None)
            elif split != "train" and not register.knows(name, content):
                pins.untraced[name] = content
        elif is_settled:
            pins.splits[doc_id] = split
            pins.contradictory.pop(doc_id, None)
        elif pins.splits.setdefault(doc_id, split) != split:
            pins.contradictory.setdefault(doc_id, {pins.splits[doc_id]}).add(split)
    return pins


def add_pins(path: Path, register: Register, splits: dict[str, str]) -> int:
    """Pin the documents that are not pinned yet, and say how many they were."""
    pinned = read_pins(path, register).splits
    new = [
        _record(doc_id, register.contents[doc_id], split) for doc_id, split in splits.items() if doc_id not in pinned
    ]
    journal.append(path, new)
    return len(new)


def settle_pins(path: Path, register: Register) -> Pins:
    """Hold each disputed document out as far as anyone did, and give up the untraced. Returns what there was."""
    pins = read_pins(path, register)
    records = [_record(name, content, "test") for name, content in pins.untraced.items()]
    for doc_id, splits in pins.contradictory.items():
        records.append(_record(doc_id, register.contents[doc_id], max(splits, key=SPLITS.index)))
    journal.append(path, (record | {"settled": True} for record in records))
    return pins


def _record(doc_id: str, content: str | None, split: str) -> dict[str, Any]:
    return {"doc_id": doc_id, "content": content, "split": split}
