"""The thesis authors' tree files as rows to audit, and as votes."""

from collections import defaultdict
from pathlib import Path

import pandas as pd

from sensicorpus.annotation.importing import ByAnnotator
from sensicorpus.annotation.votes import ANSWERS, UNNAMED, Vote
from sensicorpus.core.ids import text_id
from sensicorpus.release.audit import COLUMNS, Batches
from sensicorpus.sources.tree_files import ANNOTATORS, find_sets, read_set
from sensicorpus.support.errors import SensicorpusError
from sensicorpus.support.workers import batched
from sensicorpus.text.identity import sentence_id


def tree_file_batches(location: Path) -> Batches:
    for found in find_sets(location):
        least = ANNOTATORS / 2 if found.labels == "golden" else 0
        for lines in batched(read_set(found), 8192):
            rows = [
                (
                    text_id(text := " ".join(line.tokens)),
                    line.document or None,
                    text,
                    line.document or None,
                    int(value > least),
                )
                for line, value in lines
            ]
            yield (found.type, found.labels, found.split), pd.DataFrame(rows, columns=COLUMNS)


def from_vote_shares(location: Path, type: str | None) -> ByAnnotator:
    """The files say how many of three marked a sentence, but not who, so the first so many stand-ins do."""
    golden = [found for found in find_sets(location) if found.labels == "golden"]
    if not golden:
        raise SensicorpusError(f"{location} has no vote shares, as in trees0dev_manual_fraction.txt.")
    votes: ByAnnotator = defaultdict(list)
    for found in golden:
        for line, marked in read_set(found):
            text = " ".join(line.tokens)
            for number in range(ANNOTATORS):
                vote = Vote(type or found.type, sentence_id(text), ANSWERS[int(number < marked)], text)
                votes[f"{UNNAMED}{number + 1}"].append(vote)
    return votes
