"""Write a new project's files."""

import io
import shutil
from pathlib import Path
from typing import Any

from configobj import ConfigObj
from dulwich.repo import Repo
from ruamel.yaml import YAML

from sensicorpus.annotation.folder import AnnotationFolder
from sensicorpus.sources import sample
from sensicorpus.stages.project import PARAMS
from sensicorpus.support.errors import SensicorpusError
from sensicorpus.support.files import atomic, write_text

# The repository is itself a project, and its files are the template. A wheel carries them in `template`.
_PACKAGE = Path(__file__).parents[1]
TEMPLATE = _PACKAGE / "template" if (_PACKAGE / "template").is_dir() else _PACKAGE.parents[1]
_EVERY_NEW = 13
_OWN_FILES = ("dvc.yaml", PARAMS)
_SHARED_FILES = (".dvc/.gitignore", ".dvcignore", ".gitignore", "annotation/.gitattributes")


def create_project(folder: Path) -> None:
    if present := [name for name in _OWN_FILES if (folder / name).exists()]:
        raise SensicorpusError(f"{folder} already has {' and '.join(present)}. Nothing was changed.")
    add_shared_lines(folder)
    _configure_dvc(folder)
    votes = [path.relative_to(TEMPLATE) for path in AnnotationFolder(TEMPLATE / "annotation/sample").vote_files()]
    for path in [*votes, Path("annotation/sample/README.md"), Path("dvc.yaml")]:
        if not (folder / path).exists():
            write_text(folder / path, (TEMPLATE / path).read_text("utf-8"))
    # A clone's own params may have gained corpora since.
    params = round_trip_yaml().load(TEMPLATE / PARAMS)
    params["build"][:], params["corpora"] = ["sample"], {"sample": {"source": "sample"}}
    save_yaml(folder / PARAMS, params)


def add_examples(folder: Path) -> None:
    """The sample's documents, with a few of them set aside as new ones that have no labels."""
    header, *rows = sample.LABELS.read_text("utf-8").splitlines()
    new = {row.partition(",")[0] for row in rows[::_EVERY_NEW]}
    for path in sample.DOCUMENTS.iterdir():
        with atomic(folder / ("new" if path.name in new else "documents") / path.name) as draft:
            shutil.copyfile(path, draft)
    write_text(
        folder / "labels.csv", "".join(f"{row}\n" for row in [header, *rows] if row.partition(",")[0] not in new)
    )


def add_shared_lines(folder: Path) -> list[str]:
    """Add our lines to the files that hold the user's too. Returns the files that changed."""
    changed = []
    for name in _SHARED_FILES:
        lines = (folder / name).read_text("utf-8").splitlines() if (folder / name).exists() else []
        if new := [line for line in (TEMPLATE / name).read_text("utf-8").splitlines() if line not in lines]:
            write_text(folder / name, "\n".join(lines + new) + "\n")
            changed.append(name)
    return changed


def _configure_dvc(folder: Path) -> None:
    config = ConfigObj(str(TEMPLATE / ".dvc/config"))
    config.merge(ConfigObj(str(folder / ".dvc/config")))
    config.filename = None
    write_text(folder / ".dvc/config", "\n".join(config.write()) + "\n")
    # DVC must be told whether there is Git. With a repository from the start, that never changes.
    if not _is_in_git(folder):
        Repo.init(str(folder), default_branch=b"main").close()


def allow_git(folder: Path) -> bool:
    """Stop telling DVC that there is no Git, where there is by now. Returns whether that changed anything."""
    config = ConfigObj(str(folder / ".dvc/config"))
    if not _is_in_git(folder) or config.get("core", {}).pop("no_scm", None) is None:
        return False
    config.filename = None
    write_text(folder / ".dvc/config", "\n".join(config.write()) + "\n")
    return True


def _is_in_git(folder: Path) -> bool:
    return any((parent / ".git").exists() for parent in (folder.resolve(), *folder.resolve().parents))


def round_trip_yaml() -> YAML:
    yaml = YAML()
    yaml.width, yaml.preserve_quotes = 4096, True
    yaml.indent(mapping=2, sequence=4, offset=2)
    yaml.representer.add_representer(type(None), lambda out, _: out.represent_scalar("tag:yaml.org,2002:null", "null"))
    return yaml


def save_yaml(path: Path, params: Any) -> None:
    text = io.StringIO()
    round_trip_yaml().dump(params, text)
    write_text(path, text.getvalue())
