"""The stages that hold something of every sentence, on as many as all of Enron has.

    python benchmarks/many_sentences.py BUILT SCRATCH 290

BUILT is the `processed/CORPUS` folder of Berkeley. Parsing so much would take hours, so its tables are copied, with new
names, ids and words. As in Enron, only the first 700,000 sentences or so have labels.
"""

import shutil
import sys
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from commands import measure

from sensicorpus.core import tables
from sensicorpus.core.numbering import id_numbers, written_ids
from sensicorpus.stages.corpus import Corpus

LABELLED_COPIES = 20
# The runner would refuse tables that no stage wrote.
RUN = "from sensicorpus.stages import {0}, corpus; print({0}.run(corpus.Corpus.open('enron')))"


def copy_of(table: pa.Table, copy: int) -> pa.Table:
    columns = {name: table[name] for name in table.column_names}
    for name in columns.keys() & {"doc_id", "file_id", "family"}:
        columns[name] = pc.utf8_replace_slice(columns[name], 0, 0, f"{copy}/")
    if "sentence_id" in columns:
        columns["sentence_id"] = pa.array(written_ids((id_numbers(table["sentence_id"]) + np.uint64(copy)).tolist()))
    if "row" in columns:
        columns["row"] = pc.add(table["row"], copy * len(table))
        columns["text"] = pc.replace_substring(table["text"], " ", f"{copy} ")
    return pa.table(columns)


def main(built: str, scratch: str, copies: str) -> None:
    project = Path(scratch).resolve()
    measure("sensicorpus", "init", project)
    measure("sensicorpus", "add", "enron", "--parser", "compact", folder=project)
    corpus = Corpus.open("enron", project)
    shutil.copytree(built, corpus.processed, ignore=shutil.ignore_patterns("release", "search", "detectors"))
    for source, table, count in (
        *((table, table, int(copies)) for table in (tables.DOCUMENTS, tables.SENTENCES, tables.OCCURRENCES)),
        (tables.LABELS, tables.SOURCE_LABELS, LABELLED_COPIES),
    ):
        with corpus.writer(table) as writer:
            original = pq.read_table(Path(built, source.file))
            for copy in range(count):
                writer.add(copy_of(original, copy))
        print(f"{table.file}: {writer.rows:,} rows", flush=True)
    for stage in ("silver", "split", "golden", "export"):
        cost = measure(sys.executable, "-c", RUN.format(stage), folder=project)
        print(f"{stage:<12}{cost}  {cost.output.splitlines()[-1][:90]}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
