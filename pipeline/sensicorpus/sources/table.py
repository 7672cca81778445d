"""A user's documents as the rows of a load file or of a table of texts, with the labels in its columns."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from sensicorpus.core.ids import type_key, type_name
from sensicorpus.core.splits import SPLITS
from sensicorpus.labelling.labels_file import refuse_slips, split_labels
from sensicorpus.sources.base import Job, Source, SourceFile
from sensicorpus.sources.columns import Columns, Roles, bare, find_roles, is_path, lacking
from sensicorpus.sources.own import OwnParams, listed_types
from sensicorpus.sources.production import Production, join_pages
from sensicorpus.sources.records import ENDINGS, read_records
from sensicorpus.support.errors import SensicorpusError, listing
from sensicorpus.support.files import file_stamp
from sensicorpus.support.progress import warn
from sensicorpus.support.spreadsheets import Sheet, key, yes_or_no

_SPLIT_NAMES = {split: split for split in SPLITS} | {"training": "train", "testing": "test", "": ""}
_SPLIT_NAMES |= dict.fromkeys(("val", "valid", "validation", "development"), "dev")
Row = dict[str, str]


class TableParams(OwnParams):
    columns: Columns = Columns()


class _Table:
    def __init__(self, params: TableParams) -> None:
        self._params, self.path = params, params.documents
        if not self.path.is_file():
            raise SensicorpusError(f"{self.path} does not exist.")
        self.production = Production(self.path)
        self.sheet = self._open()
        self.roles: Roles = find_roles(self.sheet, params.columns)
        if not (self.roles.text or self.roles.native or self.production.opticon):
            raise lacking(self.sheet, "no column of texts or of paths to them", "Name it with --text-column. ")
        if not self.roles.id and (self.production.opticon or self.path.suffix.lower() == ".dat"):
            raise lacking(self.sheet, "no column of Bates numbers", "Name it with --id-column. ")
        self._wide, self._long = self._find_types()

    def _open(self) -> Sheet:
        return read_records(
            self.path, [key(name) for name in (self._params.columns.text, self._params.columns.id) if name]
        )

    @property
    def types(self) -> list[str]:
        return [*self._wide, *self._long]

    def rows(self) -> Iterator[tuple[int, str, Row]]:
        """Each with its line and its id."""
        lines: dict[str, int] = {}
        for number, (line, row) in enumerate(self._open().rows, 1):
            doc_id = row[self.roles.id].strip() if self.roles.id else f"{self.path.name}#{number}"
            if not doc_id:
                raise self.sheet.error(line, f"'{self.sheet.columns[self.roles.id]}' is blank.")
            if lines.setdefault(doc_id, line) != line:
                raise self.sheet.error(line, f"line {lines[doc_id]} has the id '{doc_id}' too.")
            yield line, doc_id, row

    def _find_types(self) -> tuple[dict[str, str], list[str]]:
        """Those that have a yes/no column, with it, and those that the label column names."""
        params, label = self._params, self.roles.label
        if params.labels or params.spans or params.redacted:
            return {}, []
        columns = {bare(written): column for column, written in self.sheet.columns.items()}
        wide = {type_name(type): columns[bare(type)] for type in params.types or () if bare(type) in columns}
        others = [type_name(type) for type in params.types or () if bare(type) not in columns]
        if params.types and not others:
            return wide, []
        cells = [(line, row[label]) for line, _, row in self.rows()] if label else []
        if not any(cell.strip() for _, cell in cells):
            if others:
                raise lacking(self.sheet, f"no column {listing(others)}", "Types without labels go in types.yaml. ")
            return {}, []
        if all(_is_answer(cell) for _, cell in cells):
            if len(others) > 1:
                raise lacking(self.sheet, f"one column of yes and no for {listing(others)}")
            return wide | {others[0] if others else type_name(self.sheet.columns[label]): label}, []
        refuse_slips(self.sheet, cells, others)
        named = {type_key(name): type_name(name) for _, cell in cells[::-1] for name in split_labels(cell)}
        if absent := [type for type in others if type_key(type) not in named]:
            raise lacking(self.sheet, f"neither a column nor a label {listing(absent)}")
        return wide, others or sorted(named.values())

    def labels(self, line: int, row: Row) -> dict[str, int]:
        given = set(map(type_key, split_labels(row[self.roles.label]))) if self._long else set()
        labels = {type: int(type_key(type) in given) for type in self._long}
        for type, column in self._wide.items():
            # Review tools write a choice's own words.
            worded = {bare(type): 1, f"not{bare(type)}": 0, f"non{bare(type)}": 0}
            try:
                label = worded[bare(row[column])] if bare(row[column]) in worded else yes_or_no(row[column])
            except ValueError as error:
                raise self.sheet.error(line, f"under '{self.sheet.columns[column]}', {error}.") from error
            labels |= {} if label is None else {type: label}
        return labels

    def split(self, line: int, row: Row) -> str:
        if (written := row.get(self.roles.split, "").strip().casefold()) not in _SPLIT_NAMES:
            raise self.sheet.error(line, f"the split '{written}' is not train, dev or test.")
        return _SPLIT_NAMES[written]

    def inline_text(self, row: Row) -> str:
        cell = row.get(self.roles.text, "")
        return "" if not cell.strip() or is_path(self.roles.text, cell) else cell

    def paths(self, doc_id: str, row: Row) -> Iterator[tuple[list[str], str]]:
        """The document in each form that was produced, the best first, with the format if it is known."""
        if not self.inline_text(row):
            forms = (([row.get(self.roles.text, "")], "text"), ([row.get(self.roles.native, "")], ""))
            yield from (form for form in forms if form[0][0].strip())
            if pages := self.production.pages.get(doc_id.casefold()):
                yield list(dict.fromkeys(pages)), ""


def _is_answer(cell: str) -> bool:
    try:
        yes_or_no(cell)
    except ValueError:
        return False
    return True


def files(job: Job) -> Iterator[SourceFile]:
    table = _Table(job.params)
    roles, lost = table.roles, []
    parents = {doc_id: row[roles.family].strip() for _, doc_id, row in table.rows()} if roles.family else {}
    for line, doc_id, row in table.rows():
        metadata = {"title": row.get(roles.title, "").strip(), "date": row.get(roles.date, "").strip()}
        about = partial(
            SourceFile,
            doc_id,
            labels=table.labels(line, row),
            split=table.split(line, row),
            metadata=metadata | {"family": _head_of_family(doc_id, parents)},
        )
        forms = list(table.paths(doc_id, row))
        if not forms:
            yield about(content=table.inline_text(row).encode(), format="text")
        elif found := _first_readable(forms, table.production, job):
            yield about(found[0], format=found[1], name=found[0].name)
        else:
            lost.append(f"{doc_id} ({forms[0][0][0]})")
            yield about()
    if lost:
        warn(f"These files are missing, damaged or outside the production, and were not read: {listing(lost, 8)}")


def _head_of_family(doc_id: str, parents: dict[str, str]) -> str:
    """A family's column may name its first document, an id of its own, or each document's parent."""
    seen = {doc_id}
    while (parent := parents.get(doc_id)) and parent not in seen:
        seen.add(doc_id := parent)
    return doc_id


def _first_readable(forms: list[tuple[list[str], str]], production: Production, job: Job) -> tuple[Path, str] | None:
    for number, (written, format) in enumerate(forms, 1):
        paths = [path for path in map(production.locate, written) if path]
        # A producer leaves a text file empty where it found no text.
        if len(paths) < len(written) or (number < len(forms) and paths[0].stat().st_size <= len(b"\xef\xbb\xbf\r\n")):
            continue
        if len(paths) == 1:
            return paths[0], format
        if joined := job.derived([*map(file_stamp, paths)], ".tif", partial(join_pages, paths)):
            return joined, format
    return None


def check(params: TableParams) -> list[str]:
    table = _Table(params)
    rows = 0
    for line, _, row in table.rows():
        table.labels(line, row), table.split(line, row)
        rows += 1
    if not rows:
        raise SensicorpusError(f"{table.path.name} has no rows.")
    return table.types or listed_types(params, (doc_id for _, doc_id, _ in table.rows()))


def watch(params: TableParams) -> Iterator[object]:
    yield params.types, bool(params.labels or params.spans or params.redacted), file_stamp(params.documents)
    table = _Table(params)
    yield file_stamp(table.production.opticon)
    for _, doc_id, row in table.rows():
        yield [file_stamp(table.production.locate(path)) for paths, _ in table.paths(doc_id, row) for path in paths]


SOURCE = Source(
    "table",
    files,
    params=TableParams,
    check=check,
    watch=watch,
    takes=lambda path: path.is_file() and path.suffix.lower() in ENDINGS,
)
