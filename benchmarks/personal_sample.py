"""Print released sentences to read for names that are left and for false masks, with what is masked in braces.

    python benchmarks/personal_sample.py CORPUS    # in a project in which it is built

The sentences come from documents that the tagger was not trained on.
"""

import re
import sys
from pathlib import PurePath

from personal_sets import part_of

from sensicorpus.core import tables
from sensicorpus.stages.corpus import Corpus

COUNT = 300

rows = Corpus.open(sys.argv[1]).frame(tables.FILTERED, ["doc_id", "text", "original"])
rows = rows[[name.endswith(".pdf") or part_of(PurePath(name).name) == "held-out" for name in rows["doc_id"]]]
for row in rows.sample(COUNT, random_state=0).itertuples():
    parts = re.split(r"(\[[A-Z_]+\])", row.text)
    found = re.fullmatch("".join("(.+?)" if at % 2 else re.escape(part) for at, part in enumerate(parts)), row.original)
    print("".join(f"{{{found[at // 2 + 1]}|{part[1:4]}}}" if at % 2 else part for at, part in enumerate(parts)))
