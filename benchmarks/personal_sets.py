"""The labelled sets for masking, each in parts to train on, to tune on and to hold out.

    python benchmarks/personal_sets.py DATA OUT    # writes the tagger's training files, without the other parts

DATA holds names/, tab/, identifiers/, enron-berkeley/, edrm/, mailing-lists/ and treebanks/.
"""

import json
import random
import re
import sys
import zlib
from pathlib import Path

from sensicorpus.formats.extraction import ExtractOptions, extract
from sensicorpus.parsing.training.treebank import read_treebank
from sensicorpus.text import find_boilerplate, split_sentences
from sensicorpus.text.sentences import segment

PARTS = ("train", "tune", "held-out")
KINDS = {"PER": "person", "person": "person", "PERSON": "person", "LOC": "place", "location": "place", "GPE": "place"}
KINDS |= {"STREET_ADDRESS": "address", "ZIP_CODE": "address"}
TITLE = re.compile(r"(?:(?:Mr|Mrs|Ms|Miss|Dr|Sir|Dame|Lord|Lady|Judge|Justice|Professor|Prof)\b\.? *)*")


def part_of(key):
    return PARTS[zlib.crc32(key.encode()) % 3]


def json_lines(path):
    return [json.loads(line) for line in path.read_text("utf-8").split("\n") if line]


def ewt(data, part):
    """Documents, as lists of sentences: the text, and each token's start, end and tag."""
    documents = (data / "names/ewt-dev.iob2").read_text("utf-8").split("# newdoc id = ")[1:]
    for document in documents[PARTS.index(part) :: 3]:
        sentences = []
        for block in document.strip().split("\n\n"):
            text, position, tokens = re.search("# text = (.*)", block)[1], 0, []
            for _, token, tag, *_ in (line.split("\t") for line in block.split("\n") if "\t" in line):
                start = text.index(token, position)
                tokens.append((start, position := start + len(token), tag[2:]))
            sentences.append((text, tokens))
        yield sentences


def conll(path):
    """Twitter's handles and links are left out."""
    for block in re.split(r"\n\s*\n", path.read_text("utf-8")):
        text, spans, before = "", [], ""
        for token, tag in (parts for parts in map(str.split, block.split("\n")) if len(parts) == 2):
            if not token.startswith(("@", "http", "-DOCSTART")) and before != "@":
                spans.append((len(text), len(text) + len(token), tag[2:]))
                text += token + " "
            before = token
        yield text, spans


def tab(data, part):
    return json_lines(data / "tab/cases.jsonl")[PARTS.index(part) :: 3]


def tab_sentences(case):
    text = case["text"]
    spans = [(TITLE.match(text, span["start"]).end(), span["end"], span["entity_type"]) for span in case["spans"]]
    for start, end, _ in split_sentences(text):
        own = [(left - start, right - start, kind) for left, right, kind in spans if start <= left < end]
        # Its PERSON spans also hold descriptions, such as "the applicant's son".
        if all(kind != "PERSON" or not text[start + left : start + right][:1].islower() for left, right, kind in own):
            yield text[start:end], own


def identifiers(data, held_out):
    """A quarter of the templates are held out."""
    for row in json_lines(data / "identifiers/dev.jsonl"):
        template = row["text"]
        for start, end, kind in sorted(row["spans"], reverse=True):
            template = f"{template[:start]}{{{kind}}}{template[end:]}"
        if (zlib.crc32(template.encode()) % 4 == 0) == held_out:
            yield row["text"], row["spans"]


def plain_text(data):
    """Mail, with a share of its headers and signatures, and other prose."""
    chance = random.Random(0)
    files = [path for path in sorted((data / "enron-berkeley/documents").iterdir()) if part_of(path.name) != "held-out"]
    files += sorted(path for path in (data / "edrm/text").rglob("*") if path.is_file())
    texts = [document.text for path in files for document in extract(path.name, path.read_bytes(), ExtractOptions())]
    for text in texts + [row["text"] for row in json_lines(data / "mailing-lists/dev.jsonl")]:
        boilerplate = find_boilerplate(text)
        sentences = [sentence.original for sentence in segment(text, boilerplate)]
        yield from chance.sample(sentences, min(len(sentences), 60))
        lines = [line.strip() for start, end, _ in boilerplate for line in text[start:end].split("\n") if line.strip()]
        yield from chance.sample(lines, min(len(lines), 2))
    for name, count in (("gum", 3000), ("masc", 4000), ("craft", 500)):
        yield from (" ".join(tree.words) for tree in chance.sample(read_treebank(data / "treebanks" / name), count))


def main(data, out):
    rows = [row for name in ("btc", "wnut17", "wikigold") for row in conll(data / f"names/{name}.conll")]
    rows += 2 * [sentence for document in ewt(data, "train") for sentence in document]
    rows += [sentence for case in tab(data, "train") for sentence in tab_sentences(case)]
    rows += 3 * list(identifiers(data, held_out=False))
    out.mkdir(exist_ok=True)
    with (out / "labelled.jsonl").open("w", encoding="utf-8") as file:
        for text, spans in rows:
            known = [(start, end, KINDS[kind]) for start, end, kind in spans if kind in KINDS]
            file.write(json.dumps({"text": text, "spans": known}) + "\n")
    scored = {text for part in PARTS[1:] for document in ewt(data, part) for text, _ in document}
    lines = (line for line in dict.fromkeys(plain_text(data)) if line not in scored)
    (out / "text.txt").write_text("\n".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
