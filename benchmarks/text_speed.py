"""Speed of the extract, clean and segment commands with their default workers, start-up included.

On the PDFs that have text they are compared with a plain pdfminer.six and Punkt script, which uses one core.
Usage: python benchmarks/text_speed.py DATA [--repeats 3]
"""

import argparse
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from sensicorpus.formats.extraction import ExtractOptions, extract

SENSICORPUS = Path(sys.executable).with_name("sensicorpus")
STAGES = [[SENSICORPUS, stage, "timed"] for stage in ("extract", "clean", "segment")]
PLAIN = """
import sys
from nltk.tokenize import PunktSentenceTokenizer
from pdfminer.high_level import extract_text
punkt = PunktSentenceTokenizer()
print(sum(len(punkt.tokenize(extract_text(path))) for path in sys.argv[1:]), "sentences")
"""
IN_ONE_PROCESS = """
from sensicorpus.cli.main import main
for stage in ("extract", "clean", "segment"):
    main([stage, "timed"], standalone_mode=False)
"""


def measure(commands: list[list], folder: Path) -> tuple[float, float, str]:
    """Seconds on the clock, seconds of processor time in all processes, and the last command's output."""
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    runs = [subprocess.run(command, cwd=folder, capture_output=True, check=True, text=True) for command in commands]
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    used = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return time.perf_counter() - start, used, runs[-1].stdout.strip().rpartition("\n")[2]


def report(name: str, commands: list[list], folder: Path, repeats: int) -> tuple[float, float]:
    clock, used, output = min(measure(commands, folder) for _ in range(repeats))
    print(f"{name}: {clock:.2f} s on the clock, {used:.2f} s of processor time ({output})")
    return clock, used


def make_project(folder: Path, paths: list[Path]) -> Path:
    """A project that is ready for extraction. OCR is off, as the plain script has none."""
    measure([[SENSICORPUS, "init", folder]], folder.parent)
    (folder / "documents").mkdir()
    for path in paths:
        shutil.copy(path, folder / "documents")
    rows = [f"{path.name},{'yes' if number % 2 else 'no'}" for number, path in enumerate(paths)]
    (folder / "labels.csv").write_text("\n".join(["document,ANY", *rows]))
    (folder / "params.yaml").write_text((folder / "params.yaml").read_text().replace("ocr: true", "ocr: false"))
    add = [SENSICORPUS, "add", "timed", "--documents", "documents", "--labels", "labels.csv"]
    measure([add, [SENSICORPUS, "download", "timed"]], folder)
    return folder


def has_text(path: Path) -> bool:
    return bool(extract(path.name, path.read_bytes(), ExtractOptions(ocr=False))[0].text.strip())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--repeats", type=int, default=3, help="the best run counts")
    arguments = parser.parse_args()

    pdfs = list(filter(has_text, sorted(arguments.data.resolve().glob("pdf/*/*"))))
    mail = sorted(arguments.data.glob("enron-berkeley/documents/*"))
    with tempfile.TemporaryDirectory() as scratch:
        project = make_project(Path(scratch, "pdfs"), pdfs)
        script = [[sys.executable, "-c", PLAIN, *pdfs]]
        plain = report(f"{len(pdfs)} PDFs, plain script", script, project, arguments.repeats)
        for name, commands in (("three commands", STAGES), ("one process", [[sys.executable, "-c", IN_ONE_PROCESS]])):
            clock, used = report(f"{len(pdfs)} PDFs, {name}", commands, project, arguments.repeats)
            print(f"  {plain[0] / clock:.1f} times as fast on the clock, {plain[1] / used:.1f} times in processor time")
        report("Berkeley, three commands", STAGES, make_project(Path(scratch, "mail"), mail), arguments.repeats)


if __name__ == "__main__":
    main()
