"""A release's trained detectors, kept until the release changes."""

import hashlib
import json
import threading
from dataclasses import replace
from pathlib import Path

from sensicorpus.detectors import registry
from sensicorpus.detectors.base import Detector, Options
from sensicorpus.detectors.training import train_for_use
from sensicorpus.release.manifest import Release, set_path
from sensicorpus.support.code import code_key
from sensicorpus.support.errors import SensicorpusError
from sensicorpus.support.progress import note


class DetectorStore:
    def __init__(self, release: Release, folder: Path, options: Options) -> None:
        self.release, self._folder = release, folder
        self._options = replace(options, tune_for="f2")  # a missed leak costs more than a false alarm
        self._loaded: dict[tuple[str, str], Detector] = {}
        self._lock = threading.Lock()

    def get(self, type: str, model: str = registry.BEST_FOR_SENTENCES) -> Detector:
        """Trains the detector the first time that it is asked for."""
        key = self.release.types([type])[0], registry.model_name(model, registry.usable_names())
        with self._lock:
            if key not in self._loaded:
                self._loaded[key] = self._load_or_train(*key)
        return self._loaded[key]

    def open(self, type: str, name_or_file: str) -> Detector:
        if not Path(name_or_file).is_file():
            return self.get(type, name_or_file)
        detector = registry.load(name_or_file, self._options.embeddings)
        registry.model_name(detector.name, registry.names("sentences"))
        return detector

    def _load_or_train(self, type: str, model: str) -> Detector:
        data = [self.release.manifest["files"].get(set_path(type, "silver", split)) for split in ("train", "dev")]
        digest = hashlib.sha256(json.dumps([data, repr(self._options), code_key(__name__)]).encode()).hexdigest()[:12]
        path = self._folder / type / model / f"{digest}.npz"
        if not path.exists():
            note(f"Training {model} for {type}. It is saved as {path}.")
            try:
                detector = train_for_use(self.release, type, model, self._options)
            except SensicorpusError as error:
                raise SensicorpusError(f"{type}: {error}") from error
            for outdated in path.parent.glob("*.npz"):  # it may know words that have since been withheld
                outdated.unlink(missing_ok=True)
            detector.save(path)
        return registry.load(path, self._options.embeddings)
