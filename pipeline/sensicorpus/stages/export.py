"""Write the release: the sets, the files that describe them, and the manifest."""

from pathlib import Path

import pandas as pd

from sensicorpus.annotation.folder import AnnotationFolder
from sensicorpus.core import tables
from sensicorpus.release.describing import describe_release
from sensicorpus.release.manifest import set_path
from sensicorpus.release.sets import SetKey, SetWriter
from sensicorpus.release.support import support
from sensicorpus.release.versions import version_of
from sensicorpus.stages.corpus import Corpus
from sensicorpus.stages.shared import release_rows
from sensicorpus.stages.shared.summary import about, summarise
from sensicorpus.support.errors import SensicorpusError, listing
from sensicorpus.support.files import atomic

_ONLY_CHOICES = ("source", "preset", "extract", "silver", "split", "golden")  # these params hold no words of the user's


def run(corpus: Corpus) -> str:
    gather = release_rows.imported if corpus.source.imported else release_rows.built
    keys, withholder, batches = gather(corpus)
    types = list(dict.fromkeys(type for type, _, _ in keys))
    if named := [type for type in types if withholder.mask(type) != type]:
        raise SensicorpusError(f"The type {listing(named)} bears a term from withhold.yaml as its name. Rename it.")
    with atomic(corpus.release) as folder:
        folder.mkdir()
        sets = SetWriter(folder, keys)
        for key, rows in batches:
            sets.add(key, rows)
        sets.close()
        counts = sets.counts()
        params = corpus.params.published()
        params |= {name: withholder.mask_all(value) for name, value in params.items() if name not in _ONLY_CHOICES}
        build = summarise(corpus) | {"withheld": {"removed": len(withholder.removed), "masked": withholder.masked}}
        build["missing_documents"] = withholder.mask_all(build["missing_documents"])
        build["support"] = {set_path(*key, "")[:-1]: support(_read_back(folder, key)) for key in keys}
        version = corpus.params.export.version or version_of(folder, AnnotationFolder(corpus.annotation).published)
        describe_release(
            folder,
            withholder.mask_all(about(corpus, types)) | {"version": version},
            params,
            build,
            counts,
            corpus.source.references,
        )
    with corpus.writer(tables.WITHHELD) as withheld:
        withheld.add_rows(withholder.removed)
    result = f"{sum(entry['rows'] for entry in counts):,} rows in {len(counts)} sets"
    if withholder.removed or withholder.masked:
        result += f"; withheld {len(withholder.removed):,} sentences and masked {withholder.masked:,}"
    return result


def _read_back(folder: Path, key: SetKey) -> pd.DataFrame:
    return pd.read_parquet(folder / set_path(*key), columns=["doc_id", "group_id", "label"])
