"""Errors at sentence boundaries that follow . ? or !, in mail paragraphs wrapped at 72 columns.

Usage: python benchmarks/text_sentences.py DATA [--half 0] [--errors]
"""

import argparse
import json
import re
import textwrap
import zlib
from itertools import accumulate
from pathlib import Path

from sensicorpus.text import split_sentences


def scored(text: str, ends: list[int]) -> set[int]:
    """The boundaries inside a paragraph that follow the punctuation, with any closing quotes or brackets."""
    return {end for end in ends if end < len(text) and re.search(r"""[.?!]["')\]]*$""", text[:end])}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--half", type=int, choices=[0, 1], help="only the half to tune on (0) or the other (1)")
    parser.add_argument("--errors", action="store_true", help="print each wrong boundary")
    arguments = parser.parse_args()

    boundaries = missed = false = 0
    with (arguments.data / "email-sentences" / "paragraphs.jsonl").open() as file:
        for paragraph in map(json.loads, file):
            if arguments.half not in (None, zlib.crc32(paragraph["document"].encode()) % 2):
                continue
            sentences = [" ".join(sentence.split()) for sentence in paragraph["sentences"]]
            text = textwrap.fill(" ".join(sentences), 72, break_long_words=False, break_on_hyphens=False)
            gold = scored(text, [end - 1 for end in accumulate(len(sentence) + 1 for sentence in sentences)])
            found = scored(text, [span.end for span in split_sentences(text)])
            boundaries, missed, false = boundaries + len(gold), missed + len(gold - found), false + len(found - gold)
            for end in sorted(gold ^ found) if arguments.errors else []:
                print("missed" if end in gold else "false ", repr(f"{text[max(0, end - 40) : end]}¦{text[end:][:30]}"))
    print(f"{boundaries} boundaries: {missed + false} errors ({missed} missed, {false} false breaks)")


if __name__ == "__main__":
    main()
