"""Where a project is, and whether this release can work on it."""

import re
from pathlib import Path

from sensicorpus.support.errors import SensicorpusError

PARAMS, PIPELINE = "params.yaml", "dvc.yaml"
FORMAT = 2  # of a project's files. dvc.yaml states it, but for the first.


def find_root() -> Path:
    for folder in (Path.cwd(), *Path.cwd().parents):
        if (folder / PARAMS).is_file():
            return folder
    raise SensicorpusError(f"No {PARAMS} here or above. Go to your project, or start one with: sensicorpus init DIR")


def project_format(root: Path) -> int:
    if not (root / PIPELINE).exists():  # built by plain commands alone
        return FORMAT
    stated = re.search(rb"\bproject_format: *(\d+)", (root / PIPELINE).read_bytes())
    if stated and int(stated[1]) > FORMAT:
        raise SensicorpusError("A later release of sensicorpus made this project. Install that one.")
    return int(stated[1]) if stated else 1


def require_current(root: Path) -> None:
    if project_format(root) < FORMAT:
        raise SensicorpusError("An earlier release of sensicorpus made this project. Run: sensicorpus upgrade")
