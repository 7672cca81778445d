"""How well personal data is masked, and how fast beside Presidio.

    python benchmarks/personal_data.py DATA [--part held-out] [--presidio PYTHON] [--errors]

PYTHON is that of an environment with presidio-analyzer and spaCy's en_core_web_lg. personal_sets.py describes DATA.
"""

import argparse
import json
import re
import subprocess
import time
from collections import Counter
from pathlib import Path

from personal_sets import PARTS, ewt, identifiers, tab

from sensicorpus.text import find_personal

NUMBERS = {"STREET_ADDRESS", "ZIP_CODE", "CREDIT_CARD", "PHONE_NUMBER", "EMAIL_ADDRESS", "IBAN_CODE", "IP_ADDRESS"}
NUMBERS |= {"US_SSN", "US_DRIVER_LICENSE"}
PRESIDIO = """
import json, sys, time
from presidio_analyzer import AnalyzerEngine
engine = AnalyzerEngine()
engine.registry.remove_recognizer("EmailRecognizer")  # it downloads a list
texts = json.load(sys.stdin)
engine.analyze("Ask Ada Quill.", "en")
began = time.process_time()
found = [[(r.start, r.end) for r in engine.analyze(text, "en") if r.entity_type == "PERSON"] for text in texts]
print(json.dumps([found, time.process_time() - began]))
"""


def people(text):
    return [(start, end) for start, end, kind in find_personal(text) if kind == "person"]


def by_document(documents):
    for sentences in documents:
        spans, offset = people("\n\n".join(text for text, _ in sentences)), 0
        for text, _ in sentences:
            yield [(start - offset, end - offset) for start, end in spans]
            offset += len(text) + 2


def name_scores(sentences, found, errors=False):
    counts = Counter()
    for (text, tokens), spans in zip(sentences, found, strict=True):
        for start, end, tag in tokens:
            if "@" not in text[start:end]:
                outcome = tag == "PER", any(left < end and start < right for left, right in spans)
                counts[outcome] += 1
                if errors and outcome[0] != outcome[1]:
                    print(
                        "   ",
                        "missed" if outcome[0] else "false",
                        text[start:end],
                        "|",
                        text[max(0, start - 40) : end + 40],
                    )
    right, missed, false = counts[True, True], counts[True, False], counts[False, True]
    recall, precision = right / (right + missed), right / (right + false)
    return f"recall {recall:.3f}, precision {precision:.3f} ({missed} missed and {false} false, of {right + missed})"


def names(data, part, presidio, errors):
    documents = list(ewt(data, part))
    sentences = [sentence for document in documents for sentence in document]
    texts = [text for text, _ in sentences]
    people("Ask Ada Quill, of 4 Elm Street.")
    for title, run in (("by sentence", lambda: map(people, texts)), ("by document", lambda: by_document(documents))):
        began = time.process_time()
        found = list(run())
        rate = len(texts) / (time.process_time() - began)
        scores = name_scores(sentences, found, errors and "document" in title)
        print(f"Names {title}: {scores}; {rate:,.0f} sentences a CPU second")
    if presidio:
        found, seconds = json.loads(
            subprocess.check_output([presidio, "-c", PRESIDIO], input=json.dumps(texts).encode())
        )
        print(f"Presidio: {name_scores(sentences, found)}; {len(texts) / seconds:,.0f} sentences a CPU second")


def unmasked(text):
    letters = list(text)
    for start, end, _ in find_personal(text):
        letters[start:end] = "\0" * (end - start)
    return "".join(letters)


def court_cases(data, part, errors):
    """A surname or a case number is kept if it stands anywhere in its case."""
    counts = Counter()
    for case in tab(data, part):
        text, left = case["text"], unmasked(case["text"])
        direct = (span for span in case["spans"] if span["identifier_type"] == "DIRECT")
        for kind, word in {(span["entity_type"], text[span["start"] : span["end"]].split()[-1]) for span in direct}:
            kept = re.search(rf"(?<!\w){re.escape(word)}(?!\w)", left)
            counts[kind, bool(kept)] += 1
            if errors and kept and kind in ("PERSON", "CODE"):
                print("    kept", word, "|", repr(left[max(0, kept.start() - 50) : kept.end() + 30]))
    for kind, title in (("PERSON", "Surnames"), ("CODE", "Case numbers")):
        print(f"{title} kept: {counts[kind, True]} of {counts[kind, True] + counts[kind, False]}")


def addresses_and_numbers(data, part, errors):
    counts = Counter()
    for text, spans in identifiers(data, held_out=part == "held-out"):
        left = unmasked(text)
        for start, end, kind in (span for span in spans if span[2] in NUMBERS):
            rest = left[start:end]
            outcome = "whole" if "\0" not in rest else "part" if re.search(r"\w\w", rest) else "masked"
            counts[outcome] += 1
            if errors and outcome != "masked":
                print("   ", outcome, kind, repr(left[max(0, start - 30) : end + 10].replace("\0", "#")))
    print(f"Addresses and numbers kept whole: {counts['whole']} of {counts.total()}; in part: {counts['part']}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("data", type=Path)
    parser.add_argument("--part", choices=PARTS, default="tune")
    parser.add_argument("--presidio")
    parser.add_argument("--errors", action="store_true")
    options = parser.parse_args()
    names(options.data, options.part, options.presidio, options.errors)
    court_cases(options.data, options.part, options.errors)
    addresses_and_numbers(options.data, options.part, options.errors)
