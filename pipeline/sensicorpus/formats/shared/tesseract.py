"""Run Tesseract, with a cache by the picture's hash."""

import hashlib
import os
import shutil
import subprocess
from functools import cache

from sensicorpus.formats.documents import Unreadable
from sensicorpus.support.cache import open_cache
from sensicorpus.support.errors import SensicorpusError

# Pages are already read side by side, one on each core.
_ONE_THREAD = {"OMP_THREAD_LIMIT": "1"}


def cached_tesseract(image: bytes, arguments: list[str]) -> str:
    key = hashlib.sha256(repr((tesseract_version(), arguments)).encode() + image).hexdigest()
    with open_cache("ocr", "tesseract") as pages:
        if (table := pages.get(key)) is None:
            pages.put([(key, table := run_tesseract(image, arguments))])
    return table


def run_tesseract(image: bytes, arguments: list[str]) -> str:
    result = subprocess.run([_program(), *arguments], input=image, capture_output=True, env=os.environ | _ONE_THREAD)
    if b"Failed loading language" in result.stderr:
        raise _missing("Tesseract's English data")
    if result.returncode:
        raise Unreadable("ocr_failed", f"exit status {result.returncode}")
    return result.stdout.decode(errors="replace")


@cache
def tesseract_version() -> bytes:
    """Empty if it is not installed."""
    path = shutil.which("tesseract")
    return subprocess.run([path, "--version"], capture_output=True).stdout.partition(b"\n")[0] if path else b""


def _program() -> str:
    if not (path := shutil.which("tesseract")):
        raise _missing("Tesseract")
    return path


def _missing(what: str) -> SensicorpusError:
    return SensicorpusError(
        f"A scanned page needs {what}, which is not installed. Run `sudo apt-get install tesseract-ocr` "
        "(macOS: `brew install tesseract`), or set `ocr: false` to record such pages as drops."
    )
