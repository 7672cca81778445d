"""Residue in kept sentences, pages that gave no text, and random samples to read.

The residue check here is a wider net than the filter's own, and shares no code with it. It also catches some prose,
so its share is an upper bound on what it can see.
Usage: python benchmarks/text_residue.py DATA [--show] [--sample 200 --seed 1]
"""

import argparse
import random
import re
from pathlib import Path

from sensicorpus.formats.extraction import ExtractOptions, extract
from sensicorpus.text import find_boilerplate
from sensicorpus.text.quality import junk_reason, word_count
from sensicorpus.text.sentences import segment

COLLECTIONS = {"Berkeley": "enron-berkeley/documents/*", "EDRM": "edrm/text/*", "PDFs": "pdf/*/*"}
RESIDUE = re.compile(
    r"""(?:^|[^a-z\ ]\ ?|\ \ )(?:from|sent|to|cc|bcc|subject|date|importance|attachments?)\ ?:
    | original\ message | forwarded\ (?:by|message) | wrote: | mailto: | \w/\w+/\w+@ | x-\w+: | =20 | attached\ file:
    | \d\d/\d\d/\d{2,4}\ \d\d:\d\d | intended\ recipient | in\ error | unsubscribe | rights\ reserved | edrm | zlti
    | unclassified | foia\ waiver | release\ in\ (?:part|full) | benghazi\ comm\. | (?:case|doc)\ no\.?\ [cf]-?\d
    | protective\ order$ | page\ \w{1,3}\ of\ \d | \b[a-z]{3,}-?0\d{4,} | \bb[1-7]\b | \d{4}\ filed""",
    re.IGNORECASE | re.VERBOSE,
)


def sort_out(paths: list[Path]) -> tuple[list[str], list[tuple[str, str]]]:
    """The distinct kept sentences, and the drops with their reasons, as the default filter decides."""
    kept: dict[str, str] = {}
    drops = []
    for path in paths:
        for document in extract(path.name, path.read_bytes(), ExtractOptions()):
            for page, reason, _ in document.drops:
                print(f"  no text from {path.name}{f' page {page}' if page else ''}: {reason}")
            boilerplate = find_boilerplate(document.text)
            drops += [(reason, document.text[start:end]) for start, end, reason in boilerplate]
            for sentence in segment(document.text, boilerplate):
                fits = 5 <= word_count(sentence.tokens) <= 200
                if reason := junk_reason(sentence.text, sentence.tokens, sentence.role) if fits else "length":
                    drops.append((reason, sentence.text))
                else:
                    kept.setdefault(sentence.sentence_id, sentence.text)
    return list(kept.values()), drops


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--show", action="store_true", help="print each sentence with residue")
    parser.add_argument("--sample", type=int, default=0, help="print this many kept sentences, and as many drops")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()

    for name, pattern in COLLECTIONS.items():
        kept, drops = sort_out(sorted(arguments.data.glob(pattern)))
        flagged = list(filter(RESIDUE.search, kept))
        caught = sum(reason == "residue" for reason, _ in drops)
        print(f"{name}: {len(flagged)} of {len(kept)} kept sentences flagged ({len(flagged) / len(kept):.2%})", end="")
        print(f", after the filter dropped {caught} for residue")
        for text in flagged if arguments.show else []:
            print("  flagged", repr(text))
        chance = random.Random(arguments.seed)
        for text in chance.sample(kept, arguments.sample):
            print("  kept", repr(text))
        for reason, text in chance.sample(drops, arguments.sample):
            print("  drop", reason, repr(text))


if __name__ == "__main__":
    main()
