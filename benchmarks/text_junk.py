"""Junk that is kept and prose that is lost, by people's labels of mailing lists, and samples of other collections.

Usage: python benchmarks/text_junk.py DATA [--trained-on] [--errors] [--sample 200 --seed 1]
"""

import argparse
import json
import random
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any
from zlib import crc32

from sensicorpus.core.params import Filter
from sensicorpus.formats.extraction import ExtractOptions, extract
from sensicorpus.text import find_boilerplate
from sensicorpus.text.quality import junk_reasons, word_count
from sensicorpus.text.sentences import segment

COLLECTIONS = {
    "Berkeley": "enron-berkeley/documents/*",
    "EDRM": "edrm/text/*",
    "PDFs": "pdf/*/*",
    "TAB": "tab/cases.jsonl",
    "Office": "formats/office/*",
}
JUNK = {
    "patch",
    "log_data",
    "raw_code",
    "tabular",
    "personal_signature",
    "mua_signature",
    "inline_headers",
    "technical",
}
LEFT_ASIDE = {"too_short", "other_language"}
SHOWN = 160  # characters


def sort_out(text: str) -> list[tuple[int, int, str, str]]:
    """Each span with the reason for which a default build drops it, or "", and its text. Repeats stay."""
    boilerplate, limits = find_boilerplate(text), Filter()
    sentences = segment(text, boilerplate)
    reasons = junk_reasons([each.original for each in sentences], [each.role for each in sentences])
    found, covered = [], bytearray(len(text))
    for each, reason in zip(sentences, reasons, strict=True):
        words = word_count(each.tokens)
        if not limits.min_words <= words <= limits.max_words and reason != "other_language":
            reason = "too_short" if words < limits.min_words else "too_long"
        found.append((each.start, each.end, reason, each.original))
        covered[each.start : each.end] = b"\1" * (each.end - each.start)
    return found + [(start, end, reason, text[start:end]) for start, end, reason in boilerplate if not covered[start]]


def score(mails: Iterable[dict[str, Any]], show_errors: bool) -> None:
    counts: Counter[str] = Counter()
    seen = set()
    for mail in mails:
        labels = [""] * len(mail["text"])
        for start, end, label in mail["labels"]:
            labels[start:end] = [label] * len(labels[start:end])
        for start, end, reason, text in sort_out(mail["text"]):
            held = Counter(labels[at] for at in range(start, end) if not mail["text"][at].isspace())
            if reason not in LEFT_ASIDE:
                counts.update(paragraphs=held["paragraph"], lost=held["paragraph"] * bool(reason))
            is_counted = not reason and text not in seen and held["quotation"] <= held.total() / 2
            is_junk = is_counted and sum(held[label] for label in JUNK) > held.total() / 2
            counts.update(kept=int(is_counted), junk=int(is_junk))
            seen.add("" if reason else text)
            if show_errors and (is_junk or (reason and reason not in LEFT_ASIDE and held["paragraph"] > 1)):
                print(f"lost as {reason}" if reason else f"kept {held.most_common(1)[0][0]}", repr(text[:SHOWN]))
    print(f"junk: {counts['junk']} of {counts['kept']} kept sentences ({counts['junk'] / counts['kept']:.1%})")
    print(f"lost: {counts['lost']} of {counts['paragraphs']} characters ({counts['lost'] / counts['paragraphs']:.1%})")


def texts(paths: Iterable[Path]) -> Iterator[str]:
    for path in sorted(paths):
        if path.suffix == ".jsonl":
            yield from (json.loads(line)["text"] for line in path.read_bytes().splitlines())
        else:
            yield from (document.text for document in extract(path.name, path.read_bytes(), ExtractOptions()))


def draw(name: str, documents: Iterable[str], size: int, seed: int) -> None:
    found = [(reason, " ".join(text.split())) for each in documents for _, _, reason, text in sort_out(each)]
    kept = list(dict.fromkeys(row for row in found if not row[0]))
    dropped = [row for row in found if row[0]]
    print(f"## {name}: {len(kept):,} distinct sentences kept, and {len(dropped):,} drops besides repeats")
    for rows in (kept, dropped):
        for reason, text in sorted(random.Random(seed).sample(rows, min(size, len(rows)))):
            print(f"{reason}|{text[:SHOWN]}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--trained-on", action="store_true", help="score the mails that the model was trained on")
    parser.add_argument("--errors", action="store_true", help="print each wrong span")
    parser.add_argument("--sample", type=int, help="print this many kept sentences of each collection, and drops")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()

    if arguments.sample:
        for name, pattern in COLLECTIONS.items():
            draw(name, texts(arguments.data.glob(pattern)), arguments.sample, arguments.seed)
    else:
        mails = map(json.loads, (arguments.data / "mailing-lists" / "dev.jsonl").read_bytes().splitlines())
        # The recipe holds out the same third.
        chosen = [mail for mail in mails if bool(crc32(str(mail["id"]).encode()) % 3) == arguments.trained_on]
        score(chosen, arguments.errors)


if __name__ == "__main__":
    main()
