"""Sentences and documents as numbers. Millions of their ids would not fit in memory as text."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc


def id_numbers(ids: pa.ChunkedArray | Iterable[str]) -> np.ndarray:
    """A sentence id is sixteen hex digits, which is one 64-bit number."""
    digits = "".join(ids.to_numpy() if isinstance(ids, pa.ChunkedArray) else ids)
    return np.frombuffer(bytes.fromhex(digits), ">u8").astype(np.uint64)


def written_ids(numbers: np.ndarray) -> Iterable[str]:
    return (f"{number:016x}" for number in numbers)


def among(numbers: np.ndarray, some: np.ndarray) -> np.ndarray:
    """Like NumPy's `isin`, which would make several sorted copies of `numbers`."""
    return pc.is_in(numbers, pa.array(some)).to_numpy(zero_copy_only=False)


class Texts:
    """Numbers the distinct ones among some sentence ids, from zero."""

    def __init__(self, numbers: np.ndarray) -> None:
        """It sorts `numbers` in place, as a copy would double the memory."""
        numbers.sort()
        self.ids = numbers[np.r_[True, numbers[1:] != numbers[:-1]][: len(numbers)]]

    def __len__(self) -> int:
        return len(self.ids)

    def __call__(self, ids: pa.ChunkedArray) -> np.ndarray:
        return np.searchsorted(self.ids, id_numbers(ids)).astype(np.int32)


class Positions:
    """Gives the position of each name in a list of distinct ones."""

    def __init__(self, names: Iterable[str]) -> None:
        self._positions = {name: position for position, name in enumerate(names)}

    def __call__(self, names: pa.ChunkedArray) -> np.ndarray:
        encoded = names.combine_chunks().dictionary_encode()
        positions = np.array([self._positions[name] for name in encoded.dictionary.to_pylist()], np.int32)
        return positions[encoded.indices.to_numpy()]
