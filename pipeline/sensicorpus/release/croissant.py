"""Croissant 1.1 metadata: a record set for each type, kind of labels and split."""

from typing import Any

from sensicorpus.core.tables import RELEASE_SCHEMAS
from sensicorpus.release.licences import find_licence

PARQUET = "application/x-parquet"
COLUMNS = {
    "sentence_id": ("sc:Text", "A hash of the masked text, folded for case, spacing and punctuation."),
    "doc_id": ("sc:Text", "The document that the sentence is counted under."),
    "text": ("sc:Text", "The sentence."),
    "tokens": ("sc:Text", "Its Penn Treebank tokens."),
    "tree": ("sc:Text", "Its constituency tree, in Penn brackets."),
    "label": ("sc:Integer", "1 if the sentence is sensitive, else 0."),
    "group_id": ("sc:Text", "Shared by a document, its attachments and its near-copies."),
    "redacted": ("sc:Boolean", "Whether the source had a redaction within the sentence."),
    "fold": ("sc:Integer", "From 0 to 4, the same for a whole group, for cross-validation."),
    "weight": ("sc:Float", "One over the number of its group's rows in this file, so that each group counts once."),
    "votes_sensitive": ("sc:Integer", "How many annotators found it sensitive."),
    "votes_not_sensitive": ("sc:Integer", "How many found it not sensitive."),
}
# The specification's vocabulary. Validators expect all of it, used or not.
_TERMS = (
    "arrayShape citeAs column containedIn equivalentProperty extract field fileObject fileProperty fileSet format "
    "includes isArray isLiveDataset jsonPath key md5 parentField path recordSet references regex repeated replace "
    "samplingRate separator source subField transform"
)
_CONTEXT = {
    "@language": "en",
    "@vocab": "https://schema.org/",
    "sc": "https://schema.org/",
    "cr": "http://mlcommons.org/croissant/",
    "rai": "http://mlcommons.org/croissant/RAI/",
    "dct": "http://purl.org/dc/terms/",
    "conformsTo": "dct:conformsTo",
    "data": {"@id": "cr:data", "@type": "@json"},
    "examples": {"@id": "cr:examples", "@type": "@json"},
    "dataType": {"@id": "cr:dataType", "@type": "@vocab"},
} | {term: f"cr:{term}" for term in _TERMS.split()}


def croissant(
    title: str,
    description: str,
    about: dict[str, Any],
    configs: dict[str, list[dict[str, Any]]],
    hashes: dict[str, str],
) -> dict[str, Any]:
    sets = [entry for entries in configs.values() for entry in entries]
    licence = find_licence(about["licence"])
    dataset = {
        "@context": _CONTEXT,
        "@type": "sc:Dataset",
        "conformsTo": "http://mlcommons.org/croissant/1.1",
        "name": title,
        "description": f"{description} {about['credit']}".strip(),
        "license": licence.uri or licence.name,
        "url": about["url"],
        "version": about["version"],
        "creator": [{"@type": "sc:Person", "name": name} for name in about["authors"]],
        "datePublished": about["year"] and str(about["year"]),
        "distribution": [
            {"@type": "cr:FileObject", "@id": path, "name": path, "contentUrl": path}
            | {"encodingFormat": PARQUET, "sha256": hashes[path]}
            for path in (entry["path"] for entry in sets)
        ],
        "recordSet": [_record_set(entry) for entry in sets],
    }
    return {key: value for key, value in dataset.items() if value}


def _record_set(entry: dict[str, Any]) -> dict[str, Any]:
    name = f"{entry['type']}-{entry['labels']}-{entry['split']}"
    fields = [
        {"@type": "cr:Field", "@id": f"{name}/{column}", "name": column}
        | dict(zip(("dataType", "description"), COLUMNS[column], strict=True))
        | ({"isArray": True, "arrayShape": "-1"} if column == "tokens" else {})
        | {"source": {"fileObject": {"@id": entry["path"]}, "extract": {"column": column}}}
        for column in RELEASE_SCHEMAS[entry["labels"]].names
    ]
    return {"@type": "cr:RecordSet", "@id": name, "name": name, "field": fields}
