"""Read a release: by its name in the current project, from a folder, or by DOI."""

# Arrow, pandas and NLTK are imported on use, so that importing the package is instant.
from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sensicorpus.release.manifest import MANIFEST, Release
from sensicorpus.support.errors import SensicorpusError, listing

if TYPE_CHECKING:
    import nltk
    import pandas as pd


def load(
    corpus: str | Path,
    type: str,
    labels: str = "silver",
    split: str = "train",
    *,
    columns: Sequence[str] | None = None,
    arrow: bool = False,
) -> Any:
    """One split as a pandas DataFrame or, with `arrow=True`, as an Arrow table."""
    import pyarrow.parquet as pq

    path, known = _find_split(corpus, type, labels, split)
    if unknown := [name for name in columns or () if name not in known]:
        raise SensicorpusError(f"No column {listing(unknown)}. The columns are: {listing(known)}.")
    table = pq.read_table(path, columns=columns and list(columns), partitioning=None)
    return table if arrow else table.to_pandas()


def trees(
    corpus: str | Path, type: str, labels: str = "silver", split: str = "train"
) -> Iterator[tuple[nltk.Tree, int]]:
    """Each sentence's parse tree and label, in the order of `load`'s rows."""
    import pyarrow.parquet as pq
    from nltk import Tree

    path, _ = _find_split(corpus, type, labels, split)
    batches = pq.ParquetFile(path).iter_batches(1024, columns=["tree", "label"])
    return ((Tree.fromstring(row["tree"]), row["label"]) for batch in batches for row in batch.to_pylist())


def corpora() -> list[str]:
    """The names of the corpora that are built in the current project."""
    return sorted(_project_releases())


def contents(corpus: str | Path) -> pd.DataFrame:
    """What a release holds: a row for each type, kind of labels and split, with its counts."""
    import pandas as pd

    return pd.DataFrame(open_release(corpus).manifest["sets"])


def open_release(corpus: str | Path) -> Release:
    if str(corpus).lower().startswith(("doi:", "https://doi.org/")):
        from sensicorpus.release.dataverse.fetching import open_published

        return open_published(str(corpus))
    built = _project_releases()
    if isinstance(corpus, str) and corpus in built:
        return Release(built[corpus])
    for folder in (Path(corpus).expanduser(), Path(corpus).expanduser() / "release"):
        if (folder / MANIFEST).is_file():
            return Release(folder)
    raise SensicorpusError(
        f"'{corpus}' is not a built corpus, a release folder or a doi:. Built in this project: {listing(built)}."
    )


def _project_releases() -> dict[str, Path]:
    for folder in (Path.cwd(), *Path.cwd().parents):
        if manifests := sorted(folder.glob(f"processed/*/release/{MANIFEST}")):
            return {manifest.parents[1].name: manifest.parent for manifest in manifests}
        if (folder / "params.yaml").exists():
            break
    return {}


def _find_split(corpus: str | Path, type: str, labels: str, split: str) -> tuple[Path, list[str]]:
    """A split's file, and its columns."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    release = open_release(corpus)
    path = release.file(release.split_file(type, labels, split))
    try:
        return path, pq.read_schema(path).names
    except pa.ArrowInvalid as error:
        raise SensicorpusError(f"{path} is damaged: {error}") from error
