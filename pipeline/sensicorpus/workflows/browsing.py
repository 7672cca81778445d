"""A built corpus's search index, made on first use."""

from sensicorpus.core import tables
from sensicorpus.stages.corpus import Corpus
from sensicorpus.support.files import file_hash
from sensicorpus.support.progress import counted
from sensicorpus.workflows.search import FIELDS, DocumentIndex, build_index


def document_index(corpus: Corpus) -> DocumentIndex:
    digest = file_hash(corpus.built(tables.DOCUMENTS.file, "extract"))[:12]
    path = corpus.processed / "search" / f"{digest}.sqlite"
    if not path.exists():
        for outdated in path.parent.glob("*.sqlite"):
            outdated.unlink(missing_ok=True)
        batches = counted(corpus.batches(tables.DOCUMENTS, list(FIELDS)), label="index", unit="documents")
        build_index(path, (row for batch in batches for row in batch.to_pylist()))
    return DocumentIndex(path)


def sensitive_types(corpus: Corpus) -> dict[str, list[str]]:
    return corpus.frame(tables.LABELS).query("label == 1").groupby("doc_id")["type"].agg(list).to_dict()
