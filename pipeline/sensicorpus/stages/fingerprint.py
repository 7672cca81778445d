"""One small file for each stage that changes when its params, its code or its outside inputs do.

DVC follows neither imports nor a corpus's merged params, so each stage depends on this file instead.
"""

import hashlib
import re
import sys
from collections.abc import Iterable
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

from sensicorpus.annotation.folder import AnnotationFolder
from sensicorpus.parsing import models
from sensicorpus.stages import STAGES
from sensicorpus.stages.corpus import Corpus
from sensicorpus.support.files import file_hash, write_json

PACKAGE = Path(__file__).parents[1]
# Every stage pays for this search when it starts, and parsing the modules takes far longer.
_IMPORT = re.compile(r"^ *(?:from ([\w.]+) )?import (\([^)]*\)|[^#\n]+)", re.MULTILINE)
_DISTRIBUTIONS = {"pdfminer": "pdfminer.six", "docx": "python-docx", "sklearn": "scikit-learn", "PIL": "pillow"}
_DISTRIBUTIONS |= {"bs4": "beautifulsoup4", "oxmsg": "python-oxmsg"}
_OTHER_PARAMS = {
    "download": {"source", "documents", "topics", "keep_unjudged"},
    "silver": {"source", "seed", "types"},
    "split": {"source", "seed", "preset"},
    "golden": {"seed"},
    "benchmark": {"seed", "preset"},
}


def run(corpus: Corpus) -> str:
    for stage in STAGES:
        write_json(corpus.processed / "fingerprints" / f"{stage}.json", fingerprint(stage, corpus))
    return "params, code and inputs noted"


def fingerprint(stage: str, corpus: Corpus) -> dict[str, Any]:
    if stage == "benchmark" and not corpus.params.benchmark.enabled:
        return {}
    params = corpus.params.model_dump(mode="json", include={stage, *_OTHER_PARAMS.get(stage, ())})
    params = corpus.params.published() if stage == "export" else params
    return {"params": params, "inputs": _inputs(stage, corpus), **_code(stage)}


def _inputs(stage: str, corpus: Corpus) -> str | None:
    """What a stage reads that is not another stage's output."""
    params, annotation = corpus.params, AnnotationFolder(corpus.annotation)
    match stage:
        case "download":
            return _digest(_listing(corpus))
        case "parse" if params.source != "released":
            return models.signature(params.parse.model)
        case "silver":
            return _contents([_own_files(corpus)[1], annotation.reviews])
        case "split":
            return _contents([annotation.pins])
        case "golden":
            return _contents([*annotation.vote_files(), annotation.decisions])
        case "benchmark":
            return _digest([_stamp(params.benchmark.glove)])
        case "export":
            return _contents([annotation.types, annotation.withhold])
    return None


def _own_files(corpus: Corpus) -> tuple[Path | None, Path | None]:
    """The documents folder and the labels file, where a corpus has them."""
    from sensicorpus.sources import SOURCES

    source = SOURCES[corpus.params.source]
    return corpus.params.documents or source.documents, corpus.params.labels or source.labels


def _listing(corpus: Corpus) -> list[object]:
    from sensicorpus.sources.folder import files_in

    documents, labels = _own_files(corpus)
    if documents and labels:
        files = files_in(documents, labels, corpus.params.types)
        return [(file.doc_id, _stamp(file.path), file.metadata) for file in files]
    return [_stamp(path) for path in [documents, *sorted(documents.rglob("*"))]] if documents else []


def _stamp(path: Path | None) -> object:
    """Enough to tell that a file may have changed. `download` then hashes it, and only a real change goes further."""
    try:
        status = path.stat() if path else None
    except OSError:
        return None
    return status and (str(path), status.st_size, status.st_mtime_ns, status.st_ctime_ns)


def _digest(items: Iterable[object]) -> str:
    return hashlib.sha256("\n".join(map(ascii, items)).encode()).hexdigest()


def _contents(paths: Iterable[Path | None]) -> str:
    return _digest((path.name, file_hash(path)) for path in paths if path and path.is_file())


def _code(stage: str) -> dict[str, Any]:
    """A hash of the modules that a stage imports, directly or not, and the versions of the libraries that they use."""
    modules: set[Path] = set()
    libraries: set[str] = set()
    waiting = [PACKAGE / "stages" / f"{stage}.py"]
    while waiting:
        if (module := waiting.pop()) not in modules:
            modules.add(module)
            own, others = _imports(module)
            waiting += own
            libraries |= others
    return {
        "code": _digest(_module_hash(module) for module in sorted(modules)),
        "libraries": {name: version for name in sorted(libraries) if (version := _version(name))},
    }


@cache
def _imports(module: Path) -> tuple[list[Path], set[str]]:
    own, others = [], set()
    for parent, names in _IMPORT.findall(module.read_text("utf-8")):
        for name in re.findall(r"([\w.]+)(?: as \w+)?", names):
            top, *parts = f"{parent}.{name}".strip(".").split(".")
            if top == PACKAGE.name:
                own.append(_module_file(parts))
            elif top not in sys.stdlib_module_names:
                others.add(top)
    return own, others


def _module_file(parts: list[str]) -> Path:
    """The module that a dotted name stands for, or stands in."""
    path = PACKAGE.joinpath(*parts)
    for candidate in (path / "__init__.py", path.with_name(path.name + ".py")):
        if candidate.is_file():
            return candidate
    return _module_file(parts[:-1])


@cache
def _module_hash(module: Path) -> str:
    """A module's source, with the templates beside it that it names."""
    source = module.read_text("utf-8")
    data = [path for path in _templates(module.parent) if path.name in source]
    return _contents([module, *data])


@cache
def _templates(folder: Path) -> list[Path]:
    return [path for path in sorted(folder.glob("*.*")) if path.suffix != ".py"]


@cache
def _version(library: str) -> str | None:
    try:
        return metadata.version(_DISTRIBUTIONS.get(library, library))
    except metadata.PackageNotFoundError:
        return None
