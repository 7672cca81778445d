"""Bring a project of an earlier release up to date. Each step is atomic and may be repeated."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa
from filelock import FileLock

from sensicorpus.annotation.folder import AnnotationFolder
from sensicorpus.annotation.meanings import Meanings
from sensicorpus.core import tables
from sensicorpus.core.params import read_params, read_yaml
from sensicorpus.sources import SOURCES
from sensicorpus.stages.corpus import Corpus
from sensicorpus.stages.project import FORMAT, PARAMS, PIPELINE, project_format
from sensicorpus.stages.shared.entries import WITHHELD
from sensicorpus.stages.shared.identity import track
from sensicorpus.stages.shared.withheld import SENTENCES, withhold_list
from sensicorpus.support.errors import SensicorpusError
from sensicorpus.workflows.scaffold import TEMPLATE, add_shared_lines, allow_git, round_trip_yaml, save_yaml


def upgrade(root: Path) -> Iterator[str]:
    """Yields each change once it is made."""
    with FileLock(root / f".{PARAMS}.lock"):
        project_format(root)  # refuses a later one
        corpora = read_params(root / PARAMS, SOURCES)
        yield from (f"{name}: added the lines that it lacked" for name in add_shared_lines(root))
        if allow_git(root):
            yield ".dvc/config: DVC now works with the project's Git repository"
        for name, params in corpora.items() if project_format(root) == 1 else ():
            yield from _note_identities(Corpus(root, name, params.with_paths_from(root)))
        # Last, since it is what marks the project as up to date.
        if (root / PIPELINE).exists():
            yield from _upgrade_pipeline(root)


def _note_identities(corpus: Corpus) -> Iterator[str]:
    """The work of format 1 has only names and ids. The last build, if it is there, tells what they meant."""
    documents, files, sentences = (corpus.processed / t.file for t in (tables.DOCUMENTS, tables.FILES, tables.SEGMENTS))
    if corpus.source.imported or not (documents.exists() and files.exists()):
        return
    annotation, listed = AnnotationFolder(corpus.annotation), withhold_list(corpus)
    hashes = {row["doc_id"]: row["sha256"] for row in _rows(files, ["doc_id", "sha256"])}

    def with_hashes(columns: list[str]) -> Iterator[dict[str, Any]]:
        for row in _rows(documents, [name for name in columns if name != "sha256"]):
            yield row | {"sha256": hashes.get(row["doc_id"])}

    register = track(corpus, with_hashes)
    if register.path:
        yield f"{register.path.relative_to(corpus.root)}: noted the contents of {len(register.contents):,} documents"
    names = {row["public_id"]: row["doc_id"] for row in _rows(documents, ["public_id", "doc_id"])}
    by_id = {entry: names[entry] for entry in listed.documents if entry in names}
    records = {e: {"doc_id": name, "content": register.contents[name], "says": True} for e, name in by_id.items()}
    Meanings(annotation.meanings, WITHHELD).store(records)
    rows = _rows(sentences, ["sentence_id", "text"]) if sentences.exists() and listed.sentences else ()
    texts = {row["sentence_id"]: {"text": row["text"]} for row in rows if row["sentence_id"] in listed.sentences}
    Meanings(annotation.meanings, SENTENCES).store(texts)
    if records or texts:
        yield f"{annotation.meanings.relative_to(corpus.root)}: noted what the ids in withhold.yaml mean"


def _rows(path: Path, columns: list[str]) -> Iterator[dict[str, Any]]:
    try:
        yield from (row for batch in tables.read_batches(path, 256, columns) for row in batch.to_pylist())
    except pa.ArrowInvalid as error:
        raise SensicorpusError(f"{path} is damaged. Delete it, and run the upgrade again.") from error


def _upgrade_pipeline(root: Path) -> list[str]:
    """Our stages gain the files that they now read and write. The user's stages, entries and comments stay."""
    read_yaml(root / PIPELINE)  # for its message on a damaged file
    theirs, ours = (round_trip_yaml().load(folder / PIPELINE) for folder in (root, TEMPLATE))
    writers = {_file_of(entry): name for name, stage in ours["stages"].items() for entry in stage["do"]["outs"]}
    changes = []
    for name, stage in ours["stages"].items():
        if name not in theirs["stages"]:
            theirs["stages"][name] = stage
            changes.append(f"added the {name} stage")
            continue
        own = theirs["stages"][name].get("do", theirs["stages"][name])
        for entry in [entry for entry in own.get("outs", ()) if writers.get(_file_of(entry), name) != name]:
            own["outs"].remove(entry)
            changes.append(f"{name} no longer writes {_file_of(entry)}")
        for kind in ("deps", "outs", "metrics", "plots"):
            listed = set(map(_file_of, own.get(kind, ())))
            for entry in stage["do"].get(kind, ()):
                if _file_of(entry) not in listed:
                    own.setdefault(kind, []).insert(0, entry)  # a comment after the list stays after it
                    changes.append(f"{name} now lists {_file_of(entry)} under {kind}")
    if project_format(root) < FORMAT:
        others = [entry for entry in theirs.pop("vars", ()) if "project_format" not in entry]
        theirs.insert(0, "vars", [*ours["vars"], *others])
        changes.append(f"the project's format is now {FORMAT}")
    if changes:
        save_yaml(root / PIPELINE, theirs)
    return [f"{PIPELINE}: {change}" for change in changes]


def _file_of(entry: Any) -> str:
    """An entry is a path, or a path with its options."""
    return str(entry if isinstance(entry, str) else next(iter(entry)))
