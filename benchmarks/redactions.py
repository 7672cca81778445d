"""Redact Berkeley's mail at random, print it with stamps, scan half of it, and score the labels of `--redacted`.

    python benchmarks/redactions.py DATA SCRATCH [SEED]

It draws 100 messages of 300 to 4,000 characters. One sentence in six loses all of its words, or a run of two to five.
"""

import io
import random
import re
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pypdfium2
from commands import measure
from PIL import Image, ImageFilter
from reportlab.pdfgen.canvas import Canvas

from sensicorpus.formats.extraction import ExtractOptions, extract
from sensicorpus.text import find_boilerplate
from sensicorpus.text.sentences import segment

MESSAGES, REDACTED_SHARE = 100, 1 / 6
CODES = {"B5": "B5", "(b)(6)": "B6", "(b)(7)(C)": "B7C"}
FONT, SIZE, LEFT, RIGHT, TOP, BOTTOM = "Times-Roman", 11, 72, 510, 720, 80


def draw_holes(text, chance, has_codes):
    holes = []
    for sentence in segment(text, find_boilerplate(text)):
        words = [word.span() for word in re.compile(r"\S+").finditer(text, sentence.start, sentence.end)]
        if len(words) >= 5 and chance.random() < REDACTED_SHARE:
            length = len(words) if chance.random() < 0.5 else chance.randint(2, 5)
            first = chance.randint(0, len(words) - length)
            holes.append((words[first][0], words[first + length - 1][1], chance.choice([*CODES]) if has_codes else ""))
    return holes


def printed(text, holes, number, is_black):
    """The words are set anew in lines of another width. A hole is a box, with its exemption in it or in the margin."""
    file = io.BytesIO()
    page, x, y, pages, labelled = Canvas(file, (612, 792)), LEFT, TOP, 0, set()

    def end_page():
        nonlocal pages
        pages += 1
        page.setFont("Helvetica", 9)
        page.drawString(LEFT, 760, f"UNCLASSIFIED U.S. Department of State Case No. F-2016-07895 Doc No. C0{number:07}")
        page.drawString(440, 40, f"REL{number * 100 + pages:07}")
        page.showPage()

    for word in re.finditer(r"\S+|\n\s*\n", text):
        width = page.stringWidth(f"{word[0]} ", FONT, SIZE)
        if word[0].isspace() or x + width > RIGHT:
            x, y = LEFT, y - (26 if word[0].isspace() else 15)
        if y < BOTTOM:
            end_page()
            y = TOP
        if word[0].isspace():
            continue
        page.setFont(FONT, SIZE)
        if not (hole := next((hole for hole in holes if hole[0] <= word.start() < hole[1]), None)):
            page.drawString(x, y, word[0])
        elif is_black:
            page.rect(x, y - 3, width, 13, stroke=0, fill=1)
            if hole not in labelled:
                page.drawString(RIGHT + 15 + 40 * ((y, pages) in labelled), y, hole[2])
                labelled |= {hole, (y, pages)}
        elif hole not in labelled:
            page.drawString(x, y, hole[2])
            labelled.add(hole)
            width = max(width, page.stringWidth(f"{hole[2]}  ", FONT, SIZE))
        x += width
    end_page()
    page.save()
    return file.getvalue()


def scanned(pdf, chance):
    pages, noise = [], np.random.default_rng(chance.getrandbits(32))
    for page in pypdfium2.PdfDocument(pdf):
        picture = page.render(200 / 72, grayscale=True).to_pil().rotate(chance.uniform(-0.7, 0.7), fillcolor=255)
        pixels = np.asarray(picture.filter(ImageFilter.GaussianBlur(0.7)), float)
        pages.append(Image.fromarray(pixels + noise.normal(0, 25, pixels.shape) > 150))
    file = io.BytesIO()
    pages[0].save(file, "PDF", resolution=200, save_all=True, append_images=pages[1:])
    return file.getvalue()


def make_project(documents, project, chance):
    measure("sensicorpus", "init", project)
    for folder in ("originals", "released"):
        (project / folder).mkdir()
    truth, paths = {}, sorted(documents.iterdir())
    for path in chance.sample(paths, len(paths)):
        text = extract(path.name, path.read_bytes(), ExtractOptions())[0].text
        if len(truth) < MESSAGES and 300 <= len(text) <= 4000:
            (project / "originals" / path.name).write_bytes(path.read_bytes())
            truth[path.name] = draw_holes(text, chance, has_codes=chance.random() < 0.75), len(truth) % 2
            pdf = printed(text, truth[path.name][0], len(truth), is_black=chance.random() < 0.5)
            name = f"{path.stem}.pdf" if chance.random() < 0.5 else f"REL{len(truth) * 100 + 1:07}.pdf"
            (project / "released" / name).write_bytes(scanned(pdf, chance) if truth[path.name][1] else pdf)
    measure("sensicorpus", "add", "mail", "--documents", "originals", "--redacted", "released", folder=project)
    return truth


def main(data, scratch, seed="0"):
    project = Path(scratch, f"redactions-{seed}")
    truth = make_project(Path(data, "enron-berkeley/documents"), project, random.Random(int(seed)))
    for stage in ("download", "extract", "clean", "segment", "filter", "parse", "silver"):
        cost = measure("sensicorpus", stage, "mail", folder=project)
    print(f"silver: {cost}\n{cost.output}")
    places = pd.read_parquet(project / "processed/mail/occurrences.parquet").drop_duplicates("sentence_id", keep=False)
    marked = pd.read_parquet(project / "processed/mail/stages/marked.parquet")
    given = marked.groupby("sentence_id").apply(lambda rows: set(rows["type"][rows["label"] == 1]))
    rows = []
    for sentence_id, doc_id, start, end in places.to_numpy():
        holes, is_scan = truth[doc_id]
        types = {CODES.get(code, "REDACTED") for first, last, code in holes if first < end and start < last}
        found = given.get(sentence_id)
        rows.append(
            (("typed", "scanned")[is_scan], found is not None, bool(found) == bool(types), found == types, bool(types))
        )
    scores = pd.DataFrame(rows, columns=["copy", "labelled", "right", "right_type", "sensitive"])
    scores.assign(doc_id=places["doc_id"].to_numpy(), start=places["start"].to_numpy()).to_csv(project / "scores.csv")
    for name, part in [*scores.groupby("copy"), ("all", scores)]:
        labelled = part[part["labelled"]]
        print(
            f"{name}: {len(part):,} sentences that stand once, {part['sensitive'].sum()} redacted; "
            f"{part['labelled'].mean():.1%} labelled, of which {labelled['right'].mean():.1%} right, "
            f"and {labelled['right_type'].mean():.1%} with the right type too"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
