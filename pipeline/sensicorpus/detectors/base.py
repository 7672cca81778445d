"""What every detector shares. Rows are a DataFrame as `sensicorpus.load` gives it."""

from __future__ import annotations

import json
import re
import zipfile
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Self

import numpy as np

from sensicorpus.detectors.metrics import best_threshold
from sensicorpus.support.errors import SensicorpusError
from sensicorpus.support.files import atomic

if TYPE_CHECKING:
    from pandas import DataFrame

    from sensicorpus.core.params import Shared

FORMAT_VERSION = 2
_PLACEHOLDER = re.compile(r"\[[A-Z_]+\]")


@dataclass(frozen=True)
class Options:
    seed: int = 0
    tune_for: str = "f1"  # the measure that thresholds are set for: accuracy, f1 or f2
    class_weight: float | None = None  # of a sensitive row in the networks' loss; None evens the classes out halfway
    glove: Path | None = None
    embeddings: Path | None = None  # a folder with MiniLM's files, in place of the model hub

    @classmethod
    def from_params(cls, params: Shared) -> Self:
        chosen, as_in_thesis = params.benchmark, params.preset
        tune_for = chosen.tune_for or ("accuracy" if as_in_thesis else "f1")
        return cls(params.seed, tune_for, chosen.class_weight, chosen.glove, params.parse.embeddings)


class Detector(ABC):
    """All that a detector has learned is in `state`: arrays, and values that JSON can hold."""

    needs_trees = False

    def __init__(self, name: str, options: Options) -> None:
        self.name, self.options = name, options
        self.threshold = 0.5
        self.state: dict[str, Any] = {}
        self.placeholders: list[str] = []  # those of its training text, which a scan must give it too

    def fit(self, train: DataFrame, dev: DataFrame | None = None) -> Self:
        """Learn from `train`. `dev` decides the threshold and when to stop; if it lacks a class, `train` does."""
        if train["label"].nunique() < 2:
            raise SensicorpusError(f"{self.name} cannot be trained: the training rows do not have both labels.")
        self.placeholders = sorted(set(_PLACEHOLDER.findall(" ".join(train.get("text", ())))))
        dev = dev if dev is not None and dev["label"].nunique() == 2 else train
        if (threshold := self._fit(train, dev)) is None:
            threshold, _ = best_threshold(self.probabilities(dev), dev["label"].to_numpy(), self.options.tune_for)
        self.threshold = threshold
        return self

    @abstractmethod
    def _fit(self, train: DataFrame, dev: DataFrame) -> float | None:
        """Fill `state`. Returns the threshold, if the method fixes its own."""

    @abstractmethod
    def probabilities(self, rows: DataFrame) -> np.ndarray:
        """For each row, how likely it is to be sensitive. At `threshold` or above, it counts as such."""

    def save(self, path: str | Path) -> None:
        arrays = {key: value for key, value in self.state.items() if isinstance(value, np.ndarray)}
        options = {key: value for key, value in asdict(self.options).items() if key not in ("glove", "embeddings")}
        header = {"format_version": FORMAT_VERSION, "name": self.name, "options": options, "threshold": self.threshold}
        header["placeholders"] = self.placeholders
        header["state"] = {key: value for key, value in self.state.items() if key not in arrays}
        arrays["header"] = np.frombuffer(json.dumps(header).encode(), np.uint8)
        with atomic(Path(path)) as draft, draft.open("wb") as file:
            np.savez(file, allow_pickle=False, **arrays)


class Model(NamedTuple):
    """A detector, as its module lists it."""

    name: str
    create: Callable[[str, Options], Detector]  # usually its class
    reads: Literal["sentences", "documents"] = "sentences"
    place: int = 100  # in the benchmark's tables, where the lowest comes first
    is_usable: bool = True  # on new text; a baseline or an oracle is not
    about: str = ""  # one plain sentence, for the page that offers it


def read_saved(path: Path) -> tuple[dict[str, Any], dict[str, Any]]:
    try:
        with np.load(path, allow_pickle=False) as file:
            arrays = dict(file)
        header = json.loads(arrays.pop("header").tobytes())
    except (ValueError, KeyError, EOFError, TypeError, zipfile.BadZipFile) as error:
        raise SensicorpusError(f"{path} is not a saved detector.") from error
    if header["format_version"] > FORMAT_VERSION:
        raise SensicorpusError(f"{path} was saved by a newer sensicorpus. Upgrade sensicorpus.")
    if header["format_version"] < FORMAT_VERSION:
        raise SensicorpusError(f"{path} is older than sensicorpus 0.3.0. Train the detector again.")
    return header, header["state"] | arrays


def sigmoid(logits: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(logits / 2)


def groups_of(rows: DataFrame, column: str = "group_id") -> np.ndarray:
    """A number for each row's group or document. A row that has none stands alone."""
    if column not in rows:
        return np.arange(len(rows))
    codes, known = rows[column].factorize()
    return np.where(codes >= 0, codes, len(known) + np.cumsum(codes < 0) - 1)
