"""A release folder, seen through its manifest."""

import json
import os
from pathlib import Path
from typing import Any

from sensicorpus.support.errors import SensicorpusError, listing
from sensicorpus.support.files import file_hash, stays_inside

FORMAT_VERSION = 1
MANIFEST = "manifest.json"


def set_path(type: str, labels: str, split: str, ending: str = "parquet") -> str:
    return f"{type}/{labels}/{split}.{ending}"


class Release:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        try:
            self.manifest: dict[str, Any] = json.loads((folder / MANIFEST).read_bytes())
            newer = self.manifest["format_version"] > FORMAT_VERSION
        except (ValueError, KeyError, TypeError) as error:
            raise SensicorpusError(f"{folder / MANIFEST} is not the manifest of a sensicorpus release.") from error
        if newer:
            raise SensicorpusError(
                f"This release has format version {self.manifest['format_version']}, and this sensicorpus reads up to "
                f"{FORMAT_VERSION}. Upgrade sensicorpus."
            )
        for name in self.manifest["files"]:
            if not stays_inside(name):
                raise SensicorpusError(f"{folder / MANIFEST} names a file outside the release: {name}")

    def matching_sets(self, type: str | None, labels: str | None, split: str | None) -> list[dict[str, Any]]:
        """None matches all. Letter case does not matter, and a wrong name lists the right ones."""
        sets = self.manifest["sets"]
        for key, wanted in (("type", type), ("labels", labels), ("split", split)):
            choices = dict.fromkeys(entry[key] for entry in sets)
            sets = [entry for entry in sets if wanted is None or entry[key].casefold() == str(wanted).casefold()]
            if not sets:
                raise SensicorpusError(f"No {key} '{wanted}' here. Choose from: {listing(choices)}.")
        return sets

    def types(self, wanted: list[str] | None = None) -> list[str]:
        """The wanted types as the release spells them, or all."""
        sets = [self.matching_sets(type, None, None)[0] for type in wanted] if wanted else self.manifest["sets"]
        return list(dict.fromkeys(entry["type"] for entry in sets))

    def split_file(self, type: str, labels: str, split: str) -> str:
        entry = self.matching_sets(str(type), str(labels), str(split))[0]
        return set_path(entry["type"], entry["labels"], entry["split"])

    def file(self, name: str) -> Path:
        if name not in self.manifest["files"] or not (self.folder / name).is_file():
            raise SensicorpusError(f"{self.folder / name} is missing from the release.")
        return self.folder / name

    def how_to_load(self, name: str) -> str:
        if not self.manifest["sets"]:
            return f"Nothing is labelled yet. Begin with: sensicorpus review {name}"
        first = self.manifest["sets"][0]
        split = f', split="{first["split"]}"' if first["split"] != "train" else ""
        call = f'sensicorpus.load("{name}", "{first["type"]}"{split})'
        return f"The release is {os.path.relpath(self.folder)}; load it with {call}"

    def altered_files(self) -> list[str]:
        """Files that were changed, removed or added since the release was written."""
        expected = {name: entry["sha256"] for name, entry in self.manifest["files"].items()}
        found = {name: file_hash(self.folder / name) for name in file_names(self.folder) if name != MANIFEST}
        return sorted(name for name in expected.keys() | found.keys() if expected.get(name) != found.get(name))


def file_names(folder: Path) -> list[str]:
    """The files of a release, without the hidden ones that file managers leave behind."""
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("[!.]*") if path.is_file())
