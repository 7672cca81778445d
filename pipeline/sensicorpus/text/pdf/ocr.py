"""Words from a picture of the page, through Tesseract, cached by the picture's hash."""

import hashlib
import shutil
import subprocess
from functools import cache
from statistics import median

import pypdfium2 as pdfium

from sensicorpus.errors import SensicorpusError
from sensicorpus.files import cache_folder, write_text
from sensicorpus.text.documents import Unreadable
from sensicorpus.text.isolation import restart_clock
from sensicorpus.text.pdf.words import Word

_DOTS_PER_INCH = 300
_LONGEST_SIDE = 5000
# Tesseract's confidence, out of 100.
_SURE = 75
_ILLEGIBLE = 35


def recognise(page: pdfium.PdfPage) -> list[Word]:
    """The page's words. If they come out badly, the scan may be sideways or upside down, so it is turned."""
    best: list[tuple[Word, float]] = []
    for rotation in (0, 90, 180, 270):
        restart_clock()
        found = _read(page, rotation)
        if not found and rotation == 0:
            break
        best = max(best, found, key=_sure_letters)
        if _sure_letters(best) > 0.5 * sum(len(word.text) for word, _ in best):
            break
    restart_clock()
    return [word for word, _ in best]


def _sure_letters(found: list[tuple[Word, float]]) -> int:
    return sum(len(word.text) for word, confidence in found if confidence >= _SURE and len(word.text) > 1)


def _read(page: pdfium.PdfPage, rotation: int) -> list[tuple[Word, float]]:
    scale = min(_DOTS_PER_INCH / 72, _LONGEST_SIDE / max(page.get_size()))
    bitmap = page.render(scale=scale, rotation=rotation, grayscale=True)
    pixels = bytes(bitmap.buffer)
    if not pixels.strip(pixels[:1]):
        return []
    rows = (pixels[start : start + bitmap.width] for start in range(0, len(pixels), bitmap.stride))
    table = _tesseract(b"P5 %d %d 255\n" % (bitmap.width, bitmap.height) + b"".join(rows))
    lines: dict[tuple[str, ...], list[tuple[Word, float]]] = {}
    for cells in (row.split("\t") for row in table.split("\n")[1:]):
        if len(cells) == 12 and cells[11].strip():
            left, top, width, height = (int(cell) / scale for cell in cells[6:10])
            word = Word(cells[11].strip(), left, -top - height, left + width, -top)
            lines.setdefault(tuple(cells[2:5]), []).append((word, float(cells[10])))
    return [found for line in lines.values() for found in _levelled(line)]


def _levelled(line: list[tuple[Word, float]]) -> list[tuple[Word, float]]:
    """Give a line's words one height and baseline, as their boxes hug the ink and the scan may be askew."""
    words = [word for word, _ in line]
    height = 1.3 * median(word.top - word.bottom for word in words) + 1
    bottom = median(word.bottom for word in words)
    is_sideways = len(words) > 1 and words[0].left < words[-1].right and words[-1].left < words[0].right
    if is_sideways or max(confidence for _, confidence in line) < _ILLEGIBLE:
        return [(word, 0) for word in words] if is_sideways else []
    return [(word._replace(bottom=bottom, top=bottom + height), confidence) for word, confidence in line]


def _tesseract(image: bytes) -> str:
    command = ["stdin", "stdout", "--dpi", str(_DOTS_PER_INCH), "-l", "eng", "-c", "tessedit_create_tsv=1"]
    key = hashlib.sha256(repr((_version(), command)).encode() + image).hexdigest()
    cached = cache_folder("ocr", key[:2]) / f"{key}.tsv"
    if not cached.exists():
        result = subprocess.run(["tesseract", *command], input=image, capture_output=True)
        if b"Failed loading language" in result.stderr:
            raise _missing("Tesseract's English data")
        if result.returncode:
            raise Unreadable("ocr_failed")
        write_text(cached, result.stdout.decode(errors="replace"))
    return cached.read_text(encoding="utf-8")


@cache
def _version() -> bytes:
    if not shutil.which("tesseract"):
        raise _missing("Tesseract")
    return subprocess.run(["tesseract", "--version"], capture_output=True).stdout.partition(b"\n")[0]


def _missing(what: str) -> SensicorpusError:
    return SensicorpusError(
        f"A scanned page needs {what}, which is not installed. Run `sudo apt-get install tesseract-ocr` "
        "(macOS: `brew install tesseract`), or set `ocr: false` to record such pages as drops."
    )
