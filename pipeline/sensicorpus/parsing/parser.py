"""The engine, opened by a model's name."""

from pathlib import Path
from typing import Self

from sensicorpus.parsing.engine import Engine
from sensicorpus.parsing.store import engine_folder


class Parser(Engine):
    @classmethod
    def load(cls, name_or_folder: str | Path = "compact", embeddings: Path | None = None) -> Self:
        """`embeddings` is a folder with MiniLM's files, which `compact` otherwise takes from the model hub."""
        return cls(engine_folder(str(name_or_folder)), Path(embeddings) if embeddings else None)
