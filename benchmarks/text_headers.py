"""Precision, recall and F1 on the lines of embedded mail headers.

Usage: python benchmarks/text_headers.py DATA [--split train] [--errors]
"""

import argparse
import json
import re
from collections import Counter
from pathlib import Path

from sensicorpus.text import find_boilerplate


def touches(line: re.Match[str], spans: list[tuple[int, int]]) -> bool:
    return any(start < line.end() and line.start() < end for start, end in spans)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", default="test", choices=["train", "test"])
    parser.add_argument("--errors", action="store_true", help="print each wrong line")
    arguments = parser.parse_args()

    counts: Counter[tuple[bool, bool]] = Counter()
    with (arguments.data / "email-headers" / f"{arguments.split}.jsonl").open() as file:
        for mail in map(json.loads, file):
            found = [span[:2] for span in find_boilerplate(mail["text"]) if span.reason.startswith("header")]
            for line in re.finditer(r"\S(?:.*\S)?", mail["text"]):
                is_header, is_found = touches(line, mail["headers"]), touches(line, found)
                counts[is_header, is_found] += 1
                if arguments.errors and is_header != is_found:
                    print("missed" if is_header else "false ", mail["id"], repr(line[0][:100]))
    right, missed, false = counts[True, True], counts[True, False], counts[False, True]
    print(f"{right + missed} header lines: {missed} missed, {false} false")
    print(f"precision {right / (right + false):.4f}, recall {right / (right + missed):.4f}", end=", ")
    print(f"F1 {2 * right / (2 * right + missed + false):.4f}")


if __name__ == "__main__":
    main()
