"""A release's description as Dataverse's citation block."""

import html
import re
from typing import Any

from sensicorpus.release.licences import find_licence, same_name
from sensicorpus.support.errors import SensicorpusError, listing


def missing_metadata(about: dict[str, Any], collection: str | None, contact: str | None) -> list[str]:
    missing = [f"export.{key}" for key in ("title", "description", "authors", "licence") if not about[key]]
    missing += [] if collection else ["publish.collection"]
    return missing + (
        [] if re.fullmatch(r"[^@\s]+@[^@\s]+\.\w+", contact or "") else ["publish.contact (an e-mail address)"]
    )


def choose_licence(name: str, offered: list[dict[str, Any]]) -> dict[str, str]:
    for licence in offered:
        if same_name(licence["name"], name) or licence["uri"] == find_licence(name).uri:
            return {"name": licence["name"], "uri": licence["uri"]}
    names = listing(licence["name"] for licence in offered)
    raise SensicorpusError(f"The server does not offer the licence '{name}'. Set export.licence to one of: {names}.")


def _field(name: str, value: Any, kind: str = "primitive") -> dict[str, Any]:
    return {"typeName": name, "typeClass": kind, "multiple": isinstance(value, list), "value": value}


def _compound(name: str, part: str, values: list[str]) -> dict[str, Any]:
    return _field(name, [{part: _field(part, value)} for value in values], "compound")


def described_fields(about: dict[str, Any], contact: str) -> list[dict[str, Any]]:
    """The fields that params decide."""
    description = html.escape(f"{about['description']} {about['credit']}".strip(), quote=False)  # shown as HTML
    return [
        _field("title", about["title"]),
        _compound("author", "authorName", about["authors"]),
        _compound("datasetContact", "datasetContactEmail", [contact]),
        _compound("dsDescription", "dsDescriptionValue", [description]),
    ]


def new_dataset(fields: list[dict[str, Any]], licence: dict[str, str], marker: str) -> dict[str, Any]:
    subject = _field("subject", ["Computer and Information Science"], "controlledVocabulary")
    other_id = _field("otherId", [{"otherIdValue": _field("otherIdValue", marker)}], "compound")
    return {"license": licence, "metadataBlocks": {"citation": {"fields": [*fields, subject, other_id]}}}


def updated(
    version: dict[str, Any], fields: list[dict[str, Any]], licence: dict[str, str], contact: str
) -> dict[str, Any]:
    """A version's metadata with `fields` put in. What someone added on the server's own pages stays."""
    blocks = version["metadataBlocks"]
    citation = {field["typeName"]: field for field in [*blocks["citation"]["fields"], *fields]}
    # A server may leave contacts' addresses out of its answers, and yet requires them.
    contacts = citation.get("datasetContact", {}).get("value") or [{}]
    address = {"datasetContactEmail": _field("datasetContactEmail", contact)}
    citation["datasetContact"] = _field("datasetContact", [address | own for own in contacts], "compound")
    kept = {key: value for key, value in version.items() if key != "files"}  # the server drops whatever is not sent
    return kept | {"license": licence, "metadataBlocks": blocks | {"citation": {"fields": list(citation.values())}}}


def title(version: dict[str, Any]) -> str:
    fields = version["metadataBlocks"]["citation"]["fields"]
    return next((field["value"] for field in fields if field["typeName"] == "title"), "")
