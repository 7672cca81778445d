"""What each type means, as its curator wrote it in types.yaml."""

from pathlib import Path

from sensicorpus.core.ids import type_key, type_name
from sensicorpus.core.params import read_yaml
from sensicorpus.support.errors import SensicorpusError


def written_definitions(path: Path) -> dict[str, str]:
    written = (read_yaml(path, verbatim=True) if path.exists() else None) or {}
    if not isinstance(written, dict) or not all(isinstance(text, str) for text in written.values()):
        raise SensicorpusError(f"{path} must have one 'TYPE: definition' for each type.")
    return {type_name(type): text.strip() for type, text in written.items()}


def read_definitions(path: Path, types: list[str], built_in: dict[str, str]) -> dict[str, str]:
    by_key = {type_key(type): text for type, text in written_definitions(path).items()}
    return {type: by_key.get(type_key(type)) or built_in.get(type, "") for type in types}
