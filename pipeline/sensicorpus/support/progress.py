"""Progress bars and warnings. Both go to standard error; bars only to a terminal."""

import sys
from collections.abc import Iterable, Iterator, Sized
from typing import Any, TypeVar

from tqdm import tqdm

Batch = TypeVar("Batch", bound=Sized)


def bar(items: Iterable[Any] | None = None, *, label: str, unit: str, total: int | None = None) -> tqdm:
    return tqdm(items, label, total, unit=f" {unit}", unit_scale=(total or 0) > 9999, leave=False, disable=None)


def counted(batches: Iterable[Batch], *, label: str, unit: str, total: int | None = None) -> Iterator[Batch]:
    """Pass batches through, advancing a bar by the length of each."""
    with bar(label=label, unit=unit, total=total) as progress:
        for batch in batches:
            yield batch
            progress.update(len(batch))


def warn(message: str) -> None:
    note(f"Warning: {message}")


def note(message: str) -> None:
    tqdm.write(message, sys.stderr)
