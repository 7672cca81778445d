"""What a model's name stands for. Nothing here downloads."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from sensicorpus.support.errors import SensicorpusError, require_extra
from sensicorpus.support.files import file_hash

COMPACT = Path(__file__).parent / "compact_model"
WEIGHTS, DESCRIPTION, TOKENIZER = "weights.safetensors", "model.json", "tokenizer.json"
CHECKPOINT = "benepar_model.bin"


class Parsed(NamedTuple):
    """A tree, or the reason why the sentence has none."""

    tree: str
    reason: str = ""
    cached: bool = False


@dataclass(frozen=True)
class Release:
    url: str
    algorithm: str
    digest: str


_RELEASE_PAGE = "https://github.com/nikitakit/self-attentive-parser/releases/download/models"
RELEASES = {
    "benepar_en3": Release(
        f"{_RELEASE_PAGE}/benepar_en3.zip",
        "sha256",
        "de97297ec17b92f7a40ef2e23fd1b4b8baed02eb8bee3d09b25ac6166ae17996",
    ),
    "benepar_en3_large": Release(f"{_RELEASE_PAGE}/benepar_en3_large.zip", "md5", "395cf4036073b377346f59254430c2d1"),
}


def ready_folder(model: str) -> Path | None:
    """The model's folder, if the engine can run it as it is."""
    if model == "compact":
        return COMPACT
    is_ready = model not in RELEASES and all(Path(model, name).is_file() for name in (DESCRIPTION, WEIGHTS))
    return Path(model) if is_ready else None


def check_available(model: str) -> None:
    """Stop, before any download, if the model is unknown or needs a conversion that cannot run here."""
    if ready_folder(model):
        return
    _check_known(model)
    require_extra(
        "benepar",
        "benepar",
        "torch",
        purpose=f"The parser {model}",
        otherwise="set `parse.model` to compact",
    )


def signature(model: str) -> str:
    """Names the model's weights, wherever the files lie."""
    if model in RELEASES:
        return f"{model}-{RELEASES[model].digest[:16]}"
    if folder := ready_folder(model):
        kind, files = "compact" if model == "compact" else "trained", [folder / WEIGHTS, folder / DESCRIPTION]
    else:
        _check_known(model)
        suffixes = {".bin", ".json", ".model", ".txt"}
        kind, files = "benepar", sorted(path for path in Path(model).iterdir() if path.suffix in suffixes)
    digest = hashlib.sha256("".join(map(file_hash, files)).encode()).hexdigest()
    return f"{kind}-{digest[:16]}"


def _check_known(model: str) -> None:
    if model not in RELEASES and not Path(model, CHECKPOINT).is_file():
        raise SensicorpusError(
            f"Unknown parser {model!r}. Choose compact, {', '.join(RELEASES)}, "
            f"a folder that holds a {CHECKPOINT}, or one that train-parser wrote."
        )
