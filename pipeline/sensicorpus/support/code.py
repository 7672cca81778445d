"""What a module's results depend on: the modules that it imports, their data files and the libraries' versions."""

import hashlib
import re
import sys
from collections.abc import Iterable
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

from sensicorpus.support.files import file_hash

PACKAGE = Path(__file__).parents[1]
# Every stage pays for this search when it starts, and parsing the modules takes far longer.
_IMPORT = re.compile(r"^ *(?:from ([\w.]+) )?import (\([^)]*\)|[^#\n]+)", re.MULTILINE)
_DISCOVERY = re.compile(r"\bdiscover\((?:__name__|__package__|\"([\w.]+)\")")
# The libraries that are installed under another name than they are imported by.
_DISTRIBUTIONS = {
    "PIL": "pillow",
    "bs4": "beautifulsoup4",
    "docx": "python-docx",
    "oxmsg": "python-oxmsg",
    "pdfminer": "pdfminer.six",
    "pptx": "python-pptx",
    "pypff": "libpff-python",
    "ruamel": "ruamel.yaml",
    "sklearn": "scikit-learn",
    "stdnum": "python-stdnum",
}


def code_of(*modules: str, without: Iterable[str] = ()) -> dict[str, Any]:
    """A hash of the named modules and of all that they import, and the versions of the libraries that those use.

    A module that calls `discover` counts as importing the whole registry. The search stops at `without`.
    """
    barred = set(map(_module_file, without))
    found: set[Path] = set()
    libraries: set[str] = set()
    waiting = list(map(_module_file, modules))
    while waiting:
        if (module := waiting.pop()) not in found and module not in barred:
            found.add(module)
            own, others = _imports(module)
            waiting += own
            libraries |= others
    return {
        "code": digest(_module_hash(module) for module in sorted(found)),
        "libraries": {name: _version(name) for name in sorted(libraries)},
    }


def code_key(*modules: str) -> str:
    """`code_of` in a few characters, for the name of a cache."""
    return digest([code_of(*modules)])[:16]


def digest(items: Iterable[object]) -> str:
    return hashlib.sha256("\n".join(map(ascii, items)).encode()).hexdigest()


def contents_digest(paths: Iterable[Path | None]) -> str:
    return digest((path.name, file_hash(path)) for path in paths if path and path.is_file())


@cache
def _imports(module: Path) -> tuple[list[Path], set[str]]:
    source, own, others = module.read_text("utf-8"), [], set()
    for parent, names in _IMPORT.findall(source):
        for name in re.findall(r"([\w.]+)(?: as \w+)?", names):
            dotted = f"{parent}.{name}".strip(".")
            if (top := dotted.partition(".")[0]) == PACKAGE.name:
                own.append(_module_file(dotted))
            elif top not in sys.stdlib_module_names:
                others.add(top)
    for package in _DISCOVERY.findall(source):
        folder = (_module_file(package) if package else module).parent
        own += [*folder.glob("*.py"), *folder.glob("*/__init__.py")]
    return own, others


def _module_file(name: str) -> Path:
    """The module that a dotted name stands for, or stands in."""
    path = PACKAGE.joinpath(*name.split(".")[1:])
    for candidate in (path / "__init__.py", path.with_name(path.name + ".py")):
        if candidate.is_file():
            return candidate
    return _module_file(name.rpartition(".")[0])


@cache
def _module_hash(module: Path) -> str:
    """A module's source, with the templates, word lists and model folders beside it that it names."""
    source = module.read_text("utf-8")
    named = [path for path in _data_beside(module.parent) if f'"{path.name}' in source]
    return contents_digest([module, *(file for path in named for file in [path, *sorted(path.rglob("*"))])])


@cache
def _data_beside(folder: Path) -> list[Path]:
    return [path for path in sorted(folder.glob("[!_]*")) if path.suffix != ".py" and not any(path.glob("*.py"))]


@cache
def _version(library: str) -> str | None:
    try:
        return metadata.version(_DISTRIBUTIONS.get(library, library))
    except metadata.PackageNotFoundError:
        return None
