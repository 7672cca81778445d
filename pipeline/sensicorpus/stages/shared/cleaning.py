"""The clean stage's work on one batch of documents. Workers run it, so it imports little."""

from typing import Any

import pyarrow as pa

from sensicorpus.text.boilerplate import find_boilerplate


def clean_documents(notices: dict[str, str], documents: pa.Table) -> list[dict[str, Any]]:
    return [
        {
            "doc_id": document["doc_id"],
            "spans": [span._asdict() for span in find_boilerplate(document["text"], notices)],
        }
        for document in documents.to_pylist()
    ]
