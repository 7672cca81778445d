"""Detectors of sensitive text, behind one interface: `fit`, `probabilities`, `save` and `load`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from sensicorpus.support.errors import SensicorpusError, listing

if TYPE_CHECKING:
    from sensicorpus.detectors.base import Detector, Options

DEFAULT = "MiniLM"
KEYWORD_MODELS = ("Majority", "InfRule", "C-san-1", "C-san-1.5", "C-san-2", "Keyword-Max", "n-gram-SVM")
NETWORKS = ("LSTM", "RecNN", "RecNN-selective")
SENTENCE_MODELS = (*KEYWORD_MODELS, *NETWORKS, "MiniLM-sentence", DEFAULT)
USABLE_MODELS = tuple(name for name in SENTENCE_MODELS[::-1] if name not in ("Majority", "Keyword-Max"))
DOCUMENT_MODELS = (
    *("Naive-Bayes", "SVM", "SVM-TF-IDF", "Random-Forests"),
    *("Privacy-keyword", "Privacy-and-Solove-keywords", "Top-3-keywords", "MiniLM-document"),
)


def model_name(written: str, among: tuple[str, ...] = (*SENTENCE_MODELS, *DOCUMENT_MODELS)) -> str:
    for name in among:
        if name.casefold() == written.casefold():
            return name
    raise SensicorpusError(f"No detector '{written}'. Choose from: {listing(among)}.")


def create(name: str, options: Options | None = None) -> Detector:
    """An untrained detector. Each family is imported on use, so that the default one needs no torch to answer."""
    from sensicorpus.detectors.base import Options

    name, options = model_name(name), options or Options()
    if name.startswith("MiniLM"):
        from sensicorpus.detectors.minilm import MODELS
    elif name in KEYWORD_MODELS:
        from sensicorpus.detectors.keywords import MODELS
    elif name in NETWORKS:
        from sensicorpus.detectors.networks import MODELS
    else:
        from sensicorpus.detectors.incidents import MODELS
    return MODELS[name](name, options)


def load(path: str | Path, embeddings: Path | None = None) -> Detector:
    """A detector that `save` wrote. The file holds only arrays and JSON, so loading it runs no code."""
    from sensicorpus.detectors.base import Options, read_saved

    saved, state = read_saved(Path(path))
    detector = create(saved["name"], Options(**saved["options"], embeddings=embeddings))
    detector.threshold, detector.state = saved["threshold"], state
    return detector
