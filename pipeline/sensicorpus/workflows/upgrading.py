"""Bring a project of an earlier release up to date. Each step is atomic and may be repeated."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from filelock import FileLock

from sensicorpus.core.params import read_params, read_yaml
from sensicorpus.sources import SOURCES
from sensicorpus.stages.project import FORMAT, PARAMS, PIPELINE, project_format
from sensicorpus.workflows.scaffold import TEMPLATE, add_shared_lines, round_trip_yaml, save_yaml


def upgrade(root: Path) -> Iterator[str]:
    """Yields each change once it is made."""
    with FileLock(root / f".{PARAMS}.lock"):
        project_format(root)  # refuses a later one
        read_params(root / PARAMS, SOURCES)
        yield from (f"{name}: added the lines that it lacked" for name in add_shared_lines(root))
        # Last, since it is what marks the project as up to date.
        if (root / PIPELINE).exists():
            yield from _upgrade_pipeline(root)


def _upgrade_pipeline(root: Path) -> list[str]:
    """Our stages gain the files that they now read and write. The user's stages, entries and comments stay."""
    read_yaml(root / PIPELINE)  # for its message on a damaged file
    theirs, ours = (round_trip_yaml().load(folder / PIPELINE) for folder in (root, TEMPLATE))
    changes = []
    for name, stage in ours["stages"].items():
        if name not in theirs["stages"]:
            theirs["stages"][name] = stage
            changes.append(f"added the {name} stage")
            continue
        for kind in ("deps", "outs", "metrics", "plots"):
            own = theirs["stages"][name].get("do", theirs["stages"][name])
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
