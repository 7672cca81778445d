"""Enter a corpus in a project's params, once it is known to be buildable."""

import datetime
import os
from pathlib import Path
from typing import Any

from filelock import FileLock

from sensicorpus.annotation.folder import AnnotationFolder
from sensicorpus.core.params import read_params, read_yaml, resolve
from sensicorpus.parsing.models import check_available
from sensicorpus.sources import SOURCES
from sensicorpus.sources.base import Source
from sensicorpus.stages.project import PARAMS, require_current
from sensicorpus.support.errors import SensicorpusError, listing
from sensicorpus.support.files import write_text
from sensicorpus.support.progress import warn
from sensicorpus.workflows.scaffold import round_trip_yaml, save_yaml


def add_corpus(
    root: Path, name: str, source_name: str | None, given: dict[str, Any], exclusive: bool, parser: str | None
) -> list[str]:
    """`given` has the params that options set. Returns what to tell the user."""
    require_current(root)
    source = _choose_source(name, source_name, given)
    entry = {"source": source.name}
    entry |= {key: _stored(value, root) if isinstance(value, Path) else value for key, value in given.items()}
    # The source's defaults are written out, so that the user sees where to change them.
    sections: dict[str, Any] = {section: dict(values) for section, values in source.defaults.items()}
    if parser:
        check_available(parser)
        sections["parse"] = {"model": _stored(Path(parser), root) if Path(parser).is_dir() else parser}
    if exclusive:
        sections["silver"] = {"exclusive": True}
    sections.setdefault("export", {})["year"] = datetime.date.today().year

    alone = read_yaml(root / PARAMS) | {"corpora": {name: entry | sections}, "build": []}
    params = resolve(alone, SOURCES)[name].with_paths_from(root)
    types = source.check(params) if source.check else []
    _enter(root, name, entry | ({"types": types} if types else {}) | sections)
    try:
        check_available(params.parse.model)
    except SensicorpusError as error:
        warn(str(error))

    lines = [f"Added '{name}' to {PARAMS}" + (f", with the types {listing(types)}." if types else ".")]
    template = AnnotationFolder(root / "annotation" / name).types
    if not source.title and not template.exists():
        heading = "# Say what makes a sentence sensitive under each type. Annotators and the release show it.\n"
        write_text(template, heading + "".join(f'{type}: ""\n' for type in types))
        how = "" if types or "redacted" in given else ", one 'TYPE: definition' a line"
        lines.append(f"Define the types in {template.relative_to(root)}{how}.")
    return [*lines, f"Build it with: dvc repro report@{name}"]


def _choose_source(name: str, chosen: str | None, given: dict[str, Any]) -> Source:
    built_in = listing(source.name for source in SOURCES.values() if source.title)
    documents, named = given.get("documents"), SOURCES.get(name)
    if chosen and chosen not in SOURCES:
        raise SensicorpusError(f"No source '{chosen}'. The built-in ones are: {built_in}.")
    if chosen:
        source = SOURCES[chosen]
    elif named and named.title and (not documents or (named.check and "labels" not in given)):
        source = named
    else:
        source = next((each for each in SOURCES.values() if documents and each.takes(documents)), SOURCES["folder"])
    if not source.title and not documents:
        raise SensicorpusError(f"Your own corpus needs --documents. The built-in ones are: {built_in}.")
    if not source.check and given.keys() - {"preset"}:
        raise SensicorpusError(f"{source.name} brings its own documents, labels and types.")
    if "columns" in given and "columns" not in source.params.model_fields:
        raise SensicorpusError(f"{documents} is no load file or table, so it has no columns to name.")
    return source


def _enter(root: Path, name: str, entry: dict[str, Any]) -> None:
    with FileLock(root / f".{PARAMS}.lock"):
        if name.casefold() in map(str.casefold, read_params(root / PARAMS, SOURCES)):
            raise SensicorpusError(f"{PARAMS} already has a corpus '{name}'. Edit it there, or choose another name.")
        params = round_trip_yaml().load(root / PARAMS)
        params["corpora"][name] = entry
        params["build"].append(name)
        save_yaml(root / PARAMS, params)


def _stored(path: Path, root: Path) -> str:
    """Relative if it is inside the project, so that the project can move."""
    path = Path(os.path.abspath(path))  # noqa: PTH100 (resolve() would follow links out of the project)
    return (path.relative_to(root) if path.is_relative_to(root) else path).as_posix()
