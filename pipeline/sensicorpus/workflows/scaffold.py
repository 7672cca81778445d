"""Write a project's files: for a new project, and for a corpus that is added to one."""

import datetime
import io
import os
from pathlib import Path
from typing import Any

from filelock import FileLock
from ruamel.yaml import YAML

from sensicorpus.annotation.folder import AnnotationFolder
from sensicorpus.core.params import SOURCE_DEFAULTS, read_params, read_yaml, resolve
from sensicorpus.labelling.labels_file import DocumentNames, read_labels
from sensicorpus.parsing.models import check_available
from sensicorpus.sources import SOURCES
from sensicorpus.sources.tree_files import find_sets
from sensicorpus.stages.corpus import PARAMS
from sensicorpus.support.errors import SensicorpusError, listing
from sensicorpus.support.files import list_files, write_text
from sensicorpus.support.progress import warn

# The repository is itself a project, and its files are the template. A wheel carries them in `template`.
_PACKAGE = Path(__file__).parents[1]
TEMPLATE = _PACKAGE / "template" if (_PACKAGE / "template").is_dir() else _PACKAGE.parents[1]
_OWN_FILES = ("dvc.yaml", PARAMS)
_SHARED_FILES = (".dvc/.gitignore", ".dvcignore", ".gitignore", "annotation/.gitattributes")


def create_project(folder: Path) -> None:
    if present := [name for name in _OWN_FILES if (folder / name).exists()]:
        raise SensicorpusError(f"{folder} already has {' and '.join(present)}. Nothing was changed.")
    for name in _SHARED_FILES:  # the user's lines stay
        lines = (folder / name).read_text("utf-8").splitlines() if (folder / name).exists() else []
        lines += [line for line in (TEMPLATE / name).read_text("utf-8").splitlines() if line not in lines]
        write_text(folder / name, "\n".join(lines) + "\n")
    _configure_dvc(folder)
    votes = [path.relative_to(TEMPLATE) for path in AnnotationFolder(TEMPLATE / "annotation/sample").vote_files()]
    for path in [*votes, Path("annotation/sample/README.md"), Path("dvc.yaml")]:
        if not (folder / path).exists():
            write_text(folder / path, (TEMPLATE / path).read_text("utf-8"))
    # A clone's own params may have gained corpora since.
    params = _yaml().load(TEMPLATE / PARAMS)
    params["build"][:], params["corpora"] = ["sample"], {"sample": {"source": "sample"}}
    _save(folder / PARAMS, params)


def _configure_dvc(folder: Path) -> None:
    from configobj import ConfigObj

    config = ConfigObj(str(TEMPLATE / ".dvc/config"))
    config.merge(ConfigObj(str(folder / ".dvc/config")))
    config.filename = None
    if not any((parent / ".git").exists() for parent in (folder.resolve(), *folder.resolve().parents)):
        config["core"]["no_scm"] = "true"
    write_text(folder / ".dvc/config", "\n".join(config.write()) + "\n")


def add_corpus(
    root: Path,
    name: str,
    source: str | None,
    documents: Path | None,
    labels: Path | None,
    types: list[str],
    exclusive: bool,
    preset: str | None,
    parser: str | None,
) -> list[str]:
    """Enter a corpus in params.yaml, once it is known to be buildable. Returns what to tell the user."""
    source = source or (name if name in SOURCES and not (documents and labels) else "folder")
    _check_arguments(source, documents, labels, types)
    entry: dict[str, Any] = {"source": source}
    entry |= {key: _stored(path, root) for key, path in (("documents", documents), ("labels", labels)) if path}
    if documents and labels:
        types = _check_folder(documents, labels, types)
    elif documents:
        find_sets(documents, types)
    entry |= ({"types": types} if types else {}) | ({"preset": preset} if preset else {})
    # The source's defaults are written out, so that the user sees where to change them.
    entry |= {section: dict(values) for section, values in SOURCE_DEFAULTS.get(source, {}).items()}
    if parser:
        check_available(parser)
        entry["parse"] = {"model": _stored(Path(parser), root) if Path(parser).is_dir() else parser}
    if exclusive:
        entry["silver"] = {"exclusive": True}
    entry["export"] = {"year": datetime.date.today().year}

    with FileLock(root / f".{PARAMS}.lock"):
        if name.casefold() in map(str.casefold, read_params(root / PARAMS)):
            raise SensicorpusError(f"{PARAMS} already has a corpus '{name}'. Edit it there, or choose another name.")
        params = _yaml().load(root / PARAMS)
        params["corpora"][name] = entry
        params["build"].append(name)
        model = resolve(read_yaml(root / PARAMS) | {"corpora": {name: entry}, "build": []})[name].parse.model
        _save(root / PARAMS, params)
    try:
        check_available(str(root / model) if (root / model).is_dir() else model)
    except SensicorpusError as error:
        warn(str(error))

    lines = [f"Added '{name}' to {PARAMS}" + (f", with the types {listing(types)}." if types else ".")]
    template = AnnotationFolder(root / "annotation" / name).types
    if source == "folder" and not template.exists():
        heading = "# Say what makes a sentence sensitive under each type. Annotators and the release show it.\n"
        write_text(template, heading + "".join(f'{type}: ""\n' for type in types))
        lines.append(f"Define the types in {template.relative_to(root)}.")
    return [*lines, f"Build it with: dvc repro report@{name}"]


def _check_arguments(source: str, documents: Path | None, labels: Path | None, types: list[str]) -> None:
    built_in = listing(name for name in SOURCES if name != "folder")
    if source not in SOURCES:
        raise SensicorpusError(f"No source '{source}'. The built-in ones are: {built_in}.")
    if source == "folder" and not (documents and labels):
        raise SensicorpusError(f"Your own corpus needs --documents and --labels. The built-in ones are: {built_in}.")
    if source == "released" and labels:
        raise SensicorpusError("The authors' tree files carry their labels, so leave out --labels.")
    if source not in ("folder", "released") and (documents or labels or types):
        raise SensicorpusError(f"{source} brings its own documents, labels and types.")


def _check_folder(documents: Path, labels: Path, types: list[str]) -> list[str]:
    labels_file, files = read_labels(labels, types), list_files(documents, without=labels)
    names = DocumentNames(files)
    if not any(names.find(entry.document) for entry in labels_file.entries):
        named = listing((entry.document for entry in labels_file.entries), 3)
        raise SensicorpusError(f"{labels.name} names {named}, but {documents} holds {listing(files, 3)}. None match.")
    return labels_file.types


def _stored(path: Path, root: Path) -> str:
    """Relative if it is inside the project, so that the project can move."""
    path = Path(os.path.abspath(path))  # noqa: PTH100 (resolve() would follow links out of the project)
    return (path.relative_to(root) if path.is_relative_to(root) else path).as_posix()


def _yaml() -> YAML:
    yaml = YAML()
    yaml.width, yaml.preserve_quotes = 4096, True
    yaml.indent(mapping=2, sequence=4, offset=2)
    yaml.representer.add_representer(type(None), lambda out, _: out.represent_scalar("tag:yaml.org,2002:null", "null"))
    return yaml


def _save(path: Path, params: Any) -> None:
    text = io.StringIO()
    _yaml().dump(params, text)
    write_text(path, text.getvalue())
