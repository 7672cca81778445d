"""Find and read the authors' tree files: bare, wrapped, zipped, and labelled with vote shares."""

import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from sensicorpus.core.ids import type_name
from sensicorpus.core.splits import SPLITS
from sensicorpus.core.trees import bracketed, escape, read_tree, unescape
from sensicorpus.sources import enron, monsanto
from sensicorpus.support.errors import SensicorpusError, listing
from sensicorpus.support.files import stays_inside

ANNOTATORS = 3
_TYPES = {str(topic): type for topic, type in enron.TYPES.items()}
_TYPES |= {f"trees{number}": type for number, type in enumerate(monsanto.TYPES.values())}
_FILE_NAME = re.compile(r"(.*?)_?(train|dev|test)(_.*)?\.txt", re.IGNORECASE)
_WRAPPED = re.compile(r"\(\d+ ([^\s()]+) (\(.*\)) \(\d+ [^()]*\)\)")


@dataclass(frozen=True)
class TreeSet:
    type: str
    labels: str
    split: str
    path: Path
    member: str = ""  # within a zip file
    sensitive_class: str = ""  # for Monsanto's wrapped files, whose labels are the documents' classes


@dataclass(frozen=True)
class TreeLine:
    label: str
    tokens: list[str]
    tree: str  # with X for every label, so that a model cannot read the answer off the tree
    document: str = ""


def read_line(line: str) -> TreeLine:
    """One bare or wrapped tree. Raises ValueError."""
    line, document = line.strip(" \t\r\n\ufeff"), ""
    if wrapped := _WRAPPED.fullmatch(line):
        document, line = wrapped.groups()
    labels, tokens = [], []

    def leaf(label: str, written: str) -> str:
        tokens.append(unescape(written))
        return branch(label, [escape(tokens[-1])])

    def branch(label: str, children: list[str]) -> str:
        labels.append(label)
        return bracketed("X", children)

    tree = read_tree(line, leaf, branch)
    return TreeLine(labels[-1], tokens, tree, document)


def read_set(tree_set: TreeSet) -> Iterator[tuple[TreeLine, int]]:
    """Each tree with its label or, for a golden set, with the number of annotators who marked it."""
    where = f"{tree_set.path.name}/{tree_set.member}".rstrip("/")
    try:
        source = zipfile.Path(tree_set.path, tree_set.member) if tree_set.member else tree_set.path
        with source.open("r", encoding="utf-8", errors="replace", newline="\n") as file:
            for number, line in enumerate(file, 1):
                if line.strip():
                    try:
                        tree = read_line(line)
                        yield tree, _value(tree.label, tree_set)
                    except ValueError as error:
                        raise SensicorpusError(f"{where}, line {number}: {error}.") from error
    except zipfile.BadZipFile as error:
        raise SensicorpusError(f"{where} is damaged: {error}") from error


def _value(label: str, tree_set: TreeSet) -> int:
    labels = tree_set.labels
    if tree_set.sensitive_class:
        if f"trees{label}" not in _TYPES:
            raise ValueError(f"the label '{label}' is not a class from 0 to 3")
        return int(label == tree_set.sensitive_class)
    if labels == "golden" and re.fullmatch(r"0(\.\d+)?|1(\.0+)?", label):
        return round(float(label) * ANNOTATORS)
    if labels == "silver" and label in ("0", "1", "4"):  # the Enron files write 4 for sensitive
        return int(label != "0")
    raise ValueError(f"the label '{label}' is not {'a vote share' if labels == 'golden' else '0, 1 or 4'}")


def find_sets(location: Path, rename: list[str] | None = None) -> list[TreeSet]:
    """The sets in a file or under a folder, named after the folder, zip file or prefix that they stand under."""
    if not location.exists():
        raise SensicorpusError(f"{location} does not exist.")
    candidates: dict[tuple[str, str, str], dict[bool, list[TreeSet]]] = {}
    for path, member, folder in _text_files(location):
        name = _FILE_NAME.fullmatch(PurePosixPath(member).name or path.name)
        # A "manual_sensitive" file is the "any" rule applied to the vote shares beside it.
        if name and not name[0].startswith(".") and "manual_sensitive" not in name[0]:
            type = _TYPES.get(name[1] or folder) or type_name(name[1] or folder)
            found = TreeSet(type, "golden" if "manual_fraction" in name[0] else "silver", name[2].lower(), path, member)
            if "_orig" in name[0] and (number := re.fullmatch(r"trees([0-3])", name[1] or folder)):
                found = replace(found, sensitive_class=number[1])
            candidates.setdefault((type, found.labels, found.split), {}).setdefault("_orig" in name[0], []).append(
                found
            )
    sets = []
    for (type, _, split), by_wrapping in candidates.items():
        choices = by_wrapping[max(by_wrapping)]  # a wrapped file also names each sentence's document
        if len(choices) > 1:
            names = listing(f"{choice.path}/{choice.member}".rstrip("/") for choice in choices)
            raise SensicorpusError(f"Several files could be {type}'s {split} split: {names}. Keep one.")
        sets += choices
    if not sets:
        raise SensicorpusError(f"{location} holds no tree files, such as train.txt, dev.txt, test.txt or trees0.zip.")
    types = sorted({tree_set.type for tree_set in sets})
    if rename and len(rename) != len(types):
        raise SensicorpusError(f"types: must give a name for each of these, in this order: {listing(types)}.")
    names_by_type = dict(zip(types, map(type_name, rename or types), strict=True))
    sets = [replace(tree_set, type=names_by_type[tree_set.type]) for tree_set in sets]
    return sorted(sets, key=lambda found: (found.type, found.labels != "silver", SPLITS.index(found.split)))


def _text_files(location: Path) -> Iterator[tuple[Path, str, str]]:
    for path in sorted(location.rglob("*")) if location.is_dir() else [location]:
        if path.suffix.lower() == ".txt":
            yield path, "", path.resolve().parent.name
        elif path.suffix.lower() == ".zip":
            try:
                with zipfile.ZipFile(path) as archive:
                    members = sorted(archive.namelist())
            except zipfile.BadZipFile as error:
                raise SensicorpusError(f"{path} is damaged: {error}") from error
            for member in members:
                if not stays_inside(member):
                    raise SensicorpusError(f"{path.name} is refused: its member '{member}' points outside it.")
                inner = PurePosixPath(member).parent.name
                known = (name for name in (path.stem, inner, path.resolve().parent.name) if name in _TYPES)
                yield path, member, next(known, inner or path.stem)
