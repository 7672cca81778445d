"""Speed of extraction, cleaning and segmenting, each run in a fresh process on one core.

On the PDFs that have text it is compared with a plain pdfminer.six and Punkt script.
Usage: python benchmarks/text_speed.py DATA [--repeats 3]
"""

import argparse
import os
import resource
import subprocess
import sys
import time
from pathlib import Path


def ours(paths: list[str]) -> int:
    from sensicorpus.text import find_boilerplate
    from sensicorpus.text.extraction import ExtractOptions, extract
    from sensicorpus.text.sentences import segment

    options = ExtractOptions(ocr=False)
    texts = [document.text for path in paths for document in extract(path, Path(path).read_bytes(), options)]
    return sum(len(segment(text, find_boilerplate(text))) for text in texts)


def plain(paths: list[str]) -> int:
    from nltk.tokenize import PunktSentenceTokenizer
    from pdfminer.high_level import extract_text

    punkt = PunktSentenceTokenizer()
    return sum(len(punkt.tokenize(extract_text(path))) for path in paths)


def measure(script: str, paths: list[Path]) -> tuple[float, float, int]:
    """Seconds of processor time, children included, seconds on the clock, and sentences."""
    code = f"import sys; from text_speed import {script}; print({script}(sys.argv[1:]))"
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parent)}
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    run = subprocess.run([sys.executable, "-c", code, *paths], env=environment, capture_output=True, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    used = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return used, time.perf_counter() - start, int(run.stdout)


def report(name: str, script: str, paths: list[Path], repeats: int) -> float:
    used, clock, sentences = min(measure(script, paths) for _ in range(repeats))
    print(f"{name}: {len(paths)} files, {sentences} sentences, {used:.2f} s of processor time, {clock:.2f} s in all")
    return used


def has_text(path: Path) -> bool:
    from sensicorpus.text.extraction import ExtractOptions, extract

    return bool(extract(path.name, path.read_bytes(), ExtractOptions(ocr=False))[0].text.strip())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--repeats", type=int, default=3, help="the best run counts")
    arguments = parser.parse_args()

    pdfs = list(filter(has_text, sorted(arguments.data.glob("pdf/*/*"))))
    baseline = report("PDFs, plain script", "plain", pdfs, arguments.repeats)
    print(f"{baseline / report('PDFs, sensicorpus', 'ours', pdfs, arguments.repeats):.1f} times as fast")
    mail = sorted(arguments.data.glob("enron-berkeley/documents/*"))
    report("Berkeley, sensicorpus", "ours", mail, arguments.repeats)


if __name__ == "__main__":
    main()
