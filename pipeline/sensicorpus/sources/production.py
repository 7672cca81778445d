"""The files that a load file points at: texts, natives and the pages of an Opticon file."""

import csv
import re
from functools import cache, cached_property
from pathlib import Path, PurePosixPath

from PIL import Image, ImageSequence, TiffImagePlugin

from sensicorpus.support.decoding import decoded_lines
from sensicorpus.support.errors import SensicorpusError

_LOAD_FILE_FOLDER = re.compile(r"data|load[ _-]?files?", re.IGNORECASE)


class Production:
    def __init__(self, load_file: Path) -> None:
        self._load_file, self._folder = load_file, load_file.parent.resolve()
        self._volume = self._folder.parent if _LOAD_FILE_FOLDER.fullmatch(self._folder.name) else self._folder
        self._listing = cache(_names_in)

    def locate(self, written: str) -> Path | None:
        """The file, whatever the letter case, or None if there is none within the production."""
        parts = [part for part in PurePosixPath(written.strip().replace("\\", "/")).parts if part != "/"]
        folded = [part.casefold() for part in parts]
        attempts = [(self._folder, parts), (self._volume, parts)]
        if (name := self._volume.name.casefold()) in folded:  # written from above the volume
            attempts.append((self._volume, parts[folded.index(name) + 1 :]))
        for path, steps in attempts:
            for step in steps:
                path /= step if (path / step).exists() else self._listing(path).get(step.casefold(), step)
            if path.is_file() and self._holds(path.resolve()):
                return path.resolve()
        return None

    def _holds(self, path: Path) -> bool:
        return path.is_relative_to(self._folder) or (path.is_relative_to(self._volume) and path.parent != self._volume)

    @cached_property
    def opticon(self) -> Path | None:
        beside = [path for path in sorted(self._folder.iterdir()) if path.suffix.lower() == ".opt"]
        named = [path for path in beside if path.stem.casefold() == self._load_file.stem.casefold()]
        return next(
            iter(named or (beside if len(beside) == 1 and self._load_file.suffix.lower() == ".dat" else [])), None
        )

    @cached_property
    def pages(self) -> dict[str, list[str]]:
        """The paths of each document's pages, by the id of its first."""
        documents: dict[str, list[str]] = {}
        current = None
        rows = csv.reader(decoded_lines(self.opticon), quoting=csv.QUOTE_NONE) if self.opticon else ()
        for number, cells in enumerate(([cell.strip(' "') for cell in row] for row in rows), 1):
            if not any(cells):
                continue
            if len(cells) < 4 or (current is None and cells[3].upper() != "Y"):
                raise SensicorpusError(
                    f"{self.opticon}, line {number}: expected a page's id, volume and path, and Y on a first page."
                )
            if current is None or cells[3].upper() == "Y":
                current = documents.setdefault(cells[0].casefold(), [])
            current.append(cells[2])
        return documents


def _names_in(folder: Path) -> dict[str, str]:
    return {path.name.casefold(): path.name for path in folder.iterdir()} if folder.is_dir() else {}


def join_pages(pages: list[Path], target: Path) -> None:
    """Write one TIFF of many pages, holding one page at a time."""
    with TiffImagePlugin.AppendingTiffWriter(target, new=True) as joined:
        for path in pages:
            with Image.open(path) as image:
                for frame in ImageSequence.Iterator(image):
                    page, compression = (
                        (frame.copy(), "group4") if frame.mode == "1" else (frame.convert("L"), "tiff_lzw")
                    )
                    page.save(
                        joined,
                        "TIFF",
                        compression=compression,
                        **({"dpi": frame.info["dpi"]} if "dpi" in frame.info else {}),
                    )
                    joined.newFrame()
