"""Find the folder that the engine runs, downloading and converting a benepar checkpoint the first time."""

import tempfile
import zipfile
from pathlib import Path

from filelock import FileLock

from sensicorpus.parsing.models import CHECKPOINT, RELEASES, check_available, ready_folder, signature
from sensicorpus.support.code import code_of
from sensicorpus.support.downloads import Downloader, Remote
from sensicorpus.support.errors import SensicorpusError
from sensicorpus.support.files import atomic, cache_folder


def engine_folder(model: str) -> Path:
    if folder := ready_folder(model):
        return folder
    converter = code_of("sensicorpus.parsing.checkpoints.convert")["code"][:16]
    folder = cache_folder("parsers") / f"{signature(model)}-{converter}"
    with FileLock(f"{folder}.lock"):  # workers that start together convert once
        if not folder.is_dir():
            check_available(model)
            from sensicorpus.parsing.checkpoints.convert import convert  # needs the [benepar] extra

            with tempfile.TemporaryDirectory(dir=folder.parent) as scratch, atomic(folder) as draft:
                convert(_unpacked(model, Path(scratch)) if model in RELEASES else Path(model), draft)
    return folder


def _unpacked(name: str, scratch: Path) -> Path:
    release = RELEASES[name]
    remote = Remote(f"{name}.zip", [release.url], {release.algorithm: release.digest})
    with zipfile.ZipFile(Downloader(cache_folder("downloads")).fetch(remote)) as archive:
        archive.extractall(scratch)
    if not (checkpoint := next(scratch.rglob(CHECKPOINT), None)):
        raise SensicorpusError(f"{name}.zip holds no {CHECKPOINT}.")
    return checkpoint.parent
