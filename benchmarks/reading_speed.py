"""Speed of the extract command on one core, start-up included, with an empty cache and with a full one.

On the PDFs that have text it is compared with a plain pdfminer.six script. OCR is off, as that has none.
Usage: python benchmarks/reading_speed.py DATA [--repeats 3]
"""

import argparse
import os
import random
import resource
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

from ruamel.yaml import YAML

from sensicorpus.formats.extraction import ExtractOptions, extract

SENSICORPUS = [sys.executable, "-m", "sensicorpus"]
PLAIN = """
import sys
from pdfminer.high_level import extract_text
print(sum(len(extract_text(path).split()) for path in sys.argv[1:]), "words")
"""
SHORT_TEXTS = 20_000


def measure(command: list, folder: Path) -> tuple[float, str]:
    """Seconds of processor time in all processes, and the last line of output."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    environment = os.environ | {"SENSICORPUS_CACHE": str(folder / "cache")}
    run = subprocess.run(command, cwd=folder, env=environment, capture_output=True, check=True, text=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, run.stdout.strip().rpartition("\n")[2]


def make_project(folder: Path, files: Iterable[tuple[str, bytes]]) -> Path:
    measure([*SENSICORPUS, "init", folder], folder.parent)
    (folder / "documents").mkdir()
    rows = ["document,ANY"]
    for name, data in files:
        (folder / "documents" / name).write_bytes(data)
        rows.append(f"{name},{len(rows) % 2}")
    (folder / "labels.csv").write_text("\n".join(rows))
    params = YAML().load(folder / "params.yaml")
    params["workers"], params["extract"]["ocr"] = 1, False
    YAML().dump(params, folder / "params.yaml")
    measure([*SENSICORPUS, "add", "timed", "--documents", "documents", "--labels", "labels.csv"], folder)
    measure([*SENSICORPUS, "download", "timed"], folder)
    return folder


def time_extraction(name: str, project: Path, repeats: int) -> float:
    cold = []
    for _ in range(repeats):
        shutil.rmtree(project / "cache", ignore_errors=True)
        cold.append(measure([*SENSICORPUS, "extract", "timed"], project))
    warm = min(measure([*SENSICORPUS, "extract", "timed"], project) for _ in range(repeats))
    print(f"{name}: {min(cold)[0]:.2f} s, and {warm[0]:.2f} s from the cache ({min(cold)[1]})")
    return min(cold)[0]


def has_text(path: Path) -> bool:
    return bool(extract(path.name, path.read_bytes(), ExtractOptions(ocr=False))[0].text.strip())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--repeats", type=int, default=3, help="the best run counts")
    arguments = parser.parse_args()

    pdfs = list(filter(has_text, sorted(arguments.data.resolve().glob("pdf/*/*"))))
    chance, words = (
        random.Random(0),
        ["the", "board", "approved", "an", "offer", "after", "one", "difficult", "meeting"],
    )
    texts = ((f"{number}.txt", " ".join(chance.choices(words, k=40)).encode()) for number in range(SHORT_TEXTS))
    with tempfile.TemporaryDirectory() as scratch:
        project = make_project(Path(scratch, "pdfs"), ((path.name, path.read_bytes()) for path in pdfs))
        own = time_extraction(f"{len(pdfs)} PDFs", project, arguments.repeats)
        plain, output = min(measure([sys.executable, "-c", PLAIN, *pdfs], project) for _ in range(arguments.repeats))
        print(f"pdfminer.six: {plain:.2f} s ({output}), {plain / own:.1f} times as long")
        time_extraction(f"{SHORT_TEXTS:,} short texts", make_project(Path(scratch, "texts"), texts), arguments.repeats)


if __name__ == "__main__":
    main()
