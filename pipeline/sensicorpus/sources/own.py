"""What the sources of users' own documents share."""

from collections.abc import Iterable
from pathlib import Path

from sensicorpus.core.ids import type_name
from sensicorpus.core.params import Params
from sensicorpus.labelling.labels_file import read_labels
from sensicorpus.labelling.names import DocumentNames
from sensicorpus.labelling.spans_file import read_spans
from sensicorpus.support.errors import SensicorpusError, listing


class OwnParams(Params):
    documents: Path


def listed_types(params: OwnParams, doc_ids: Iterable[str]) -> list[str]:
    """The types of the labels and spans files. A labels file that fits none of the documents is refused."""
    if params.redacted and not params.redacted.exists():
        raise SensicorpusError(f"{params.redacted} does not exist.")
    types = read_spans(params.spans, params.types).types if params.spans else []
    if not params.labels:
        return types or [*map(type_name, params.types or ())]
    labels_file, doc_ids = read_labels(params.labels, params.types), list(doc_ids)
    names = DocumentNames(doc_ids)
    # A row may name a part of a file, such as a mailbox's message.
    spellings = (name for entry in labels_file.entries for name in _with_containers(entry.document))
    if not any(map(names.matches, spellings)) and not any(doc_id.lower().endswith(".zip") for doc_id in doc_ids):
        named = listing((entry.document for entry in labels_file.entries), 3)
        raise SensicorpusError(
            f"{params.labels.name} names {named}, but {params.documents} holds {listing(doc_ids, 3)}. None match."
        )
    return list(dict.fromkeys([*labels_file.types, *types]))


def _with_containers(name: str) -> list[str]:
    return [name, name.partition("#")[0], name.rstrip("0123456789.")]
