"""Tell what each column of a load file or a table of texts holds."""

import re
from typing import NamedTuple

from sensicorpus.core.params import Section
from sensicorpus.support.errors import SensicorpusError, listing
from sensicorpus.support.spreadsheets import Sheet


class Columns(Section):
    """The columns that the user names. The others go by their usual names."""

    id: str | None = None
    """For a load file or a table: the column of ids or Bates numbers."""
    text: str | None = None
    """For a load file or a table: the column of texts, or of their paths."""
    native: str | None = None
    """For a load file or a table: the column of paths to native files."""
    family: str | None = None
    """For a load file or a table: the column of families."""
    label: str | None = None
    """For a load file or a table: the column of each row's types."""
    split: str | None = None
    """For a load file or a table: the column of its own splits."""


class Roles(NamedTuple):
    """Each role's column in a sheet, or ""."""

    id: str
    text: str
    native: str
    family: str
    label: str
    split: str
    title: str
    date: str


_BATES = (
    "begbates batesbegin beginbates batesbeg batesstart startbates begdoc begno prodbeg prodbegbates productionbegin"
)
_TEXT_PATHS = "textpath textlink textfile textfilepath extractedtextpath ocrpath fulltextpath"
# In the order of preference. A table's own splits are used only if asked for.
_USUAL = {
    "id": f"{_BATES} controlnumber batesnumber bates docid documentid id document",
    "text": f"{_TEXT_PATHS} extractedtext fulltext ocrtext text body content",
    "native": "nativepath nativelink nativefile nativefilepath filepath doclink",
    "family": "begattach attachbegin beginattach begattachment attachbeg begfamily prodbegattach groupidentifier "
    "familyid groupid family parentid parentbates parentdocid",
    "label": "label labels",
    "title": "title subject emailsubject doctitle",
    "date": "date datesent sentdate docdate",
}


def bare(name: str) -> str:
    return re.sub(r"[\W_]", "", name).casefold()


def find_roles(sheet: Sheet, named: Columns) -> Roles:
    columns = {bare(written): column for column, written in sheet.columns.items()}
    roles = {}
    for role in Roles._fields:
        if given := getattr(named, role, None):
            if bare(given) not in columns:
                raise lacking(sheet, f"no column '{given}'")
            roles[role] = columns[bare(given)]
        else:
            roles[role] = next((columns[name] for name in _USUAL.get(role, "").split() if name in columns), "")
    return Roles(**roles)


def is_path(column: str, cell: str) -> bool:
    """A column of text may hold the texts, or the paths of files that do."""
    return bare(column) in _TEXT_PATHS.split() or bool(
        re.fullmatch(r"[^\n]{0,250}[\\/][^\s\\/]+\.txt|\S+\.txt", cell.strip(), re.IGNORECASE)
    )


def lacking(sheet: Sheet, what: str, hint: str = "") -> SensicorpusError:
    return SensicorpusError(
        f"{sheet.path.name} has {what}. {hint}Its columns are: {listing(sheet.columns.values(), 80)}."
    )
