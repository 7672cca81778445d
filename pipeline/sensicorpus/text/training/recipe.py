"""Train the prose model. Its card says what the data is.

Usage: python -m sensicorpus.text.training.recipe DATA PYTHON_WITH_0.3.0 WORK_FOLDER
"""

import argparse
import json
import random
import tarfile
from collections.abc import Iterator
from pathlib import Path
from zlib import crc32

import numpy as np

from sensicorpus.text.prose.features import describe
from sensicorpus.text.prose.kinds import FRAGMENT, PROSE
from sensicorpus.text.prose.network import WEIGHTS
from sensicorpus.text.spans import Span
from sensicorpus.text.training.examples import UNKNOWN, Example, Labelled, examples
from sensicorpus.text.training.fit import Group, fit
from sensicorpus.text.training.invented import Inventor
from sensicorpus.text.training.material import gather
from sensicorpus.text.training.teacher import taught

_INVENTED, _ARTICLES, _EPOCHS = 20_000, 150, 4
_LINES_TOGETHER, _SENTENCES_TOGETHER = 100, 16
_MOST_LINES = 400  # of one mail, so that a long log does not outweigh the rest
# People's labels count for more than the teacher's, and the teacher's small collections for more than its large one.
_PEOPLE, _SMALL_COLLECTION = 3.0, 2.0
_MAIL_KINDS = {
    "paragraph": PROSE,
    "salutation": FRAGMENT,
    "log_data": "log",
    "patch": "code",
    "raw_code": "code",
    "tabular": "table",
    "technical": "log",
    "mua_signature": "mail_footer",
    "personal_signature": "signature",
    "quotation_marker": "label",
}


def is_held_out(mail_id: object) -> bool:
    """A third of the mailing lists' mails is never trained on."""
    return crc32(str(mail_id).encode()) % 3 == 0


def mails(data: Path) -> list[Labelled]:
    rows = map(json.loads, (data / "mailing-lists" / "dev.jsonl").read_bytes().splitlines())
    return [
        Labelled(row["text"], [Span(start, end, _MAIL_KINDS[k]) for start, end, k in row["labels"] if k in _MAIL_KINDS])
        for row in rows
        if not is_held_out(row["id"])
    ]


def real_documents(data: Path, python: Path, work: Path) -> Iterator[tuple[Labelled, float]]:
    with tarfile.open(data / "privacy-incidents.tar.gz") as archive:
        archive.extractall(work / "articles", filter="data")
    articles = sorted((work / "articles").glob("*/dat/*/*.txt"), key=lambda path: path.name)[:_ARTICLES]
    for name, files, weight in (
        ("berkeley", data.glob("enron-berkeley/documents/*"), 1.0),
        ("articles", articles, 1.0),
        ("edrm", data.glob("edrm/text/*"), _SMALL_COLLECTION),
        ("pdf", data.glob("pdf/*/*"), _SMALL_COLLECTION),
    ):
        yield from ((document, weight) for document in taught(python, sorted(files), work / f"{name}.jsonl"))


def grouped(documents: list[tuple[Labelled, float]], lexicon: np.ndarray, chance: random.Random) -> list[Group]:
    """Mail repeats itself, so a sentence counts once, and a run of lines by how much of it is new."""

    def group(part: list[Example], weight: float, are_lines: bool) -> Group:
        texts, places, kinds = zip(*part, strict=True)
        return Group(describe(texts, places, lexicon, are_lines), np.array(kinds), weight)

    groups: list[Group] = []
    seen: set[str] = set()
    sentences: dict[float, dict[Example, None]] = {}
    for document, weight in documents:
        lines, found = examples(document, lexicon)
        sentences.setdefault(weight, {}).update(dict.fromkeys(found))
        for at in range(0, min(len(lines), _MOST_LINES) if weight == _PEOPLE else len(lines), _LINES_TOGETHER):
            part = lines[at : at + _LINES_TOGETHER]
            if new := {line.text for line in part if line.kind != UNKNOWN} - seen:
                groups += [group(part, weight, True)] * (chance.random() < 2 * len(new) / len(part))
                seen |= new
    for weight, distinct in sentences.items():
        mixed = chance.sample(list(distinct), len(distinct))
        starts = range(0, len(mixed), _SENTENCES_TOGETHER)
        groups += [group(mixed[at : at + _SENTENCES_TOGETHER], weight, False) for at in starts]
    return groups


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("data", "python", "work"):
        parser.add_argument(name, type=Path)
    arguments, chance = parser.parse_args(), random.Random(0)
    arguments.work.mkdir(parents=True, exist_ok=True)
    material = gather(arguments.data / "treebanks", chance)
    inventor = Inventor(material, chance)
    documents = [(mail, _PEOPLE) for mail in mails(arguments.data)]
    documents += real_documents(arguments.data, arguments.python, arguments.work)
    documents += [(inventor.document(), 1.0) for _ in range(_INVENTED)]
    groups = grouped(documents, material.lexicon, chance)
    print(f"{sum(len(group.kinds) for group in groups):,} lines and sentences")
    np.savez_compressed(WEIGHTS, allow_pickle=False, lexicon=material.lexicon, **fit(groups, _EPOCHS, chance))


if __name__ == "__main__":
    main()
