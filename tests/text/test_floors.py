"""Floors under the measured figures, on text that was made for the purpose."""

import random
import re
import textwrap
from itertools import accumulate

from helpers.headers import HEADERS
from helpers.projects import prose
from sensicorpus.text import find_boilerplate, split_sentences

SENTENCES = [
    *("Dr. Quill saw it at 9 a.m. on Jan. 5.", "Did the U.S. buyer pay?", "It cost $3.5 million, i.e. too much."),
    *("We sold it to Acme Corp. in May.", "They merged with Reed Inc.", "The price fell by 2.5%.", "No!", "I agree."),
    *('He wrote "do not send this."', "See Fig. 3 and pp. 10-12.", "(It was late.)", "Ask J. R. Marsh about it."),
    *("The farm is on St. John Ave. near the mill.", "We need seed, soil, etc.", "Call ext. 4412 today.", "So be it."),
    *("Plan B failed.", "We chose plan B.", "Quill et al. (2001) disagree.", "Visit example.com for the draft."),
]
LOOKALIKES = [
    *("From what I hear, it is off.", "To be fair, we were late.", "Date the letter today.", "Subject to that, yes."),
    *("This is what she wrote:", "Note: the figures are not final.", "We meet at 9:15 on 5/7/2001.", "Thanks,\nAda"),
]


def test_header_lines_are_found_with_an_f1_of_at_least_0_985():
    chance, right, wrong = random.Random(0), 0, 0
    for number in range(200):
        parts = []
        for _ in range(3):
            body = textwrap.fill(" ".join(prose(number, chance.randint(1, 4))), chance.choice([60, 72, 200]))
            parts += [(body, False), (chance.choice(LOOKALIKES), False), (chance.choice([*HEADERS.values()]), True)]
        mark = chance.choice(["", "", "> "])
        pieces = [textwrap.indent(part, mark) + "\n\n" for part, _ in parts]
        text = "".join(pieces)
        found = [span for span in find_boilerplate(text) if span.reason.startswith("header")]
        for start, piece, (_, is_header) in zip(accumulate(map(len, pieces), initial=0), pieces, parts, strict=False):
            for line in re.finditer(r"[^\s>].*", piece):
                is_found = any(span.start < start + line.end() and start + line.start() < span.end for span in found)
                right, wrong = right + (is_found and is_header), wrong + (is_found != is_header)
    assert right > 1000
    assert 2 * right / (2 * right + wrong) >= 0.985


def test_at_most_27_boundaries_in_a_thousand_are_wrong():
    """That is the share that 60 errors are of the benchmark's 2,190 boundaries."""
    chance, boundaries, errors = random.Random(0), 0, 0
    for number in range(300):
        sentences = chance.sample(SENTENCES + prose(number, 10), 6)
        text = textwrap.fill(" ".join(sentences), 72, break_on_hyphens=False)
        gold = {end - 1 for end in accumulate(len(sentence) + 1 for sentence in sentences)}
        boundaries, errors = (
            boundaries + len(gold) - 1,
            errors + len(gold ^ {end for _, end, _ in split_sentences(text)}),
        )
    assert errors <= 0.027 * boundaries
