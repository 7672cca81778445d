"""Write the release: the sets, the files that describe them, and the manifest."""

from sensicorpus.annotation.folder import AnnotationFolder
from sensicorpus.core import tables
from sensicorpus.release.describing import describe_release
from sensicorpus.release.sets import SetWriter
from sensicorpus.release.withholding import read_withhold_list
from sensicorpus.stages.corpus import Corpus
from sensicorpus.stages.shared import release_rows
from sensicorpus.stages.shared.summary import about, summarise
from sensicorpus.support.errors import listing
from sensicorpus.support.files import atomic
from sensicorpus.support.progress import warn


def run(corpus: Corpus) -> str:
    listed = read_withhold_list(AnnotationFolder(corpus.annotation).withhold)
    gather = release_rows.imported if corpus.source.imported else release_rows.built
    keys, withholder, batches = gather(corpus, listed)
    with atomic(corpus.release) as folder:
        with SetWriter(folder, keys) as sets:
            for key, rows in batches:
                sets.add(key, rows)
        withholder.require_matches()
        counts = sets.counts()
        described = about(corpus, list(dict.fromkeys(type for type, _, _ in keys)))
        described["definitions"] = {type: withholder.mask(text) for type, text in described["definitions"].items()}
        build = summarise(corpus) | {"withheld": {"removed": len(withholder.removed), "masked": withholder.masked}}
        describe_release(folder, described, corpus.params.published(), build, counts, corpus.source.references)
    with corpus.writer(tables.WITHHELD) as withheld:
        withheld.add_rows(withholder.removed)
    if unmatched := withholder.unmatched(listed.terms):
        warn(f"No sentence has these terms from withhold.yaml: {listing(unmatched)}")
    result = f"{sum(entry['rows'] for entry in counts):,} rows in {len(counts)} sets"
    if withholder.removed or withholder.masked:
        result += f"; withheld {len(withholder.removed):,} sentences and masked {withholder.masked:,}"
    return result
