"""The detectors by name. They are whatever the modules of `models` list."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

from sensicorpus.detectors.base import Detector, Model, Options, read_saved
from sensicorpus.support.errors import SensicorpusError, listing
from sensicorpus.support.registry import discover

DEFAULT = "Screen"  # of `scan`
BEST_FOR_SENTENCES = "MiniLM"


@cache
def all_models() -> dict[str, Model]:
    """In the order of the benchmark's tables."""
    listed = [model for models in discover("sensicorpus.detectors.models", "MODELS") for model in models]
    names = [model.name.casefold() for model in listed]
    if repeated := {name for name in names if names.count(name) > 1}:
        raise SensicorpusError(f"More than one detector is named {listing(sorted(repeated))}.")
    return {model.name: model for model in sorted(listed, key=lambda model: model.place)}


def names(reads: str) -> list[str]:
    """Of the detectors that read "sentences", or "documents"."""
    return [name for name, model in all_models().items() if model.reads == reads]


def usable_names() -> list[str]:
    """Of the sentence detectors that can scan new text, the best first."""
    usable = [name for name in names("sentences")[::-1] if all_models()[name].is_usable]
    return sorted(usable, key=lambda name: name != BEST_FOR_SENTENCES)


def described() -> dict[str, str]:
    """Each detector that `scan` can use, the default first."""
    about = "Judges the whole document, aims at a stated recall, and marks the few sentences that weigh most."
    return {DEFAULT: about} | {name: all_models()[name].about for name in usable_names()}


def model_name(written: str, among: Iterable[str] = ()) -> str:
    choices = {name.casefold(): name for name in among or all_models()}
    if written.casefold() not in choices:
        raise SensicorpusError(f"No detector '{written}'. Choose from: {listing(choices.values(), len(choices))}.")
    return choices[written.casefold()]


def create(name: str, options: Options | None = None) -> Detector:
    """An untrained detector."""
    name = model_name(name)
    return all_models()[name].create(name, options or Options())


def load(path: str | Path, embeddings: Path | None = None) -> Detector:
    """A detector that `save` wrote. The file holds only arrays and JSON, so loading it runs no code."""
    saved, state = read_saved(Path(path))
    detector = create(saved["name"], Options(**saved["options"], embeddings=embeddings))
    detector.threshold, detector.state = saved["threshold"], state
    detector.placeholders = saved.get("placeholders", [])
    return detector
