"""What needs a curator's attention after a build. The report, the build's last lines and the workbench all show it."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any, TypedDict

import pyarrow.compute as pc

from sensicorpus.core import tables
from sensicorpus.formats.documents import HIDDEN_TEXT, NOTHING_TO_READ
from sensicorpus.stages.corpus import Corpus
from sensicorpus.stages.shared.drops import file_type, is_unread, tally
from sensicorpus.stages.shared.explanations import explain

# The lists of names that the silver stage leaves in its facts, and what each means.
SILVER_FINDINGS = {
    "labels_without_document": "Labelled, but not among the documents",
    "labels_followed": "Labels that followed their documents to another name",
    "documents_without_labels": "Files without labels, so in no set",
    "disputed_reviews": "Documents on which reviewers disagree, so that they lack that label",
    "copies_without_original": "Released copies that fit no original",
    "originals_with_several_copies": "Originals with several copies that differ, so without labels",
    "unsure_alignments": "Originals with a part that could not be aligned, and that has no labels",
}


class Item(TypedDict):
    text: str
    details: list[str]


def attention(corpus: Corpus, manifest: dict[str, Any], found: dict[str, int], misses: int) -> list[Item]:
    """`found` counts the personal data that is left of the kinds that were to be masked."""
    items = [
        Item(text=f"{heading}: {len(names):,}.", details=names) for heading, names in _lists(corpus, manifest) if names
    ]
    if found or misses:
        left = f"Personal data still found: {tally(Counter(found))}. " * bool(found)
        items.append(Item(text=f"{left}Words to check in likely-misses.csv: {misses:,}.", details=[]))
    if not manifest["sets"]:
        items.append(Item(text="Nothing is labelled yet, so the release is empty.", details=[]))
    return [*_extraction(corpus), *items]


def _lists(corpus: Corpus, manifest: dict[str, Any]) -> Iterator[tuple[str, list[str]]]:
    build, silver, golden = manifest["build"], corpus.read_facts("silver"), corpus.read_facts("golden")
    yield "Documents that could not be downloaded", build["missing_documents"]
    yield from ((heading, silver.get(fact, [])) for fact, heading in SILVER_FINDINGS.items())
    thin = (
        (name, behind)
        for name, behind in build["support"].items()
        if behind.get("too_thin") or not behind and not build["imported"]
    )
    yield (
        "Splits that are too thin to trust",
        [f"{name.replace('/', ' ')}: {_why_thin(behind)}" for name, behind in thin],
    )
    conflicts = {type: reasons.get("conflicting_labels", 0) for type, reasons in build.get("excluded", {}).items()}
    yield (
        "Types that lose sentences to conflicting labels",
        [f"{type}: {count:,} sentences" for type, count in conflicts.items() if count],
    )
    yield "Sentences that await adjudication", golden.get("disputed", [])
    yield (
        "Votes for sentences that are gone",
        [f"{vote['annotator']}, {vote['type']}: {vote['text']}" for vote in golden.get("orphans", ())],
    )
    yield "Types with no definition", [type for type, text in manifest["about"]["definitions"].items() if not text]


def _why_thin(behind: dict[str, Any]) -> str:
    if not behind.get("sensitive_groups"):
        return "it has no sensitive sentence"
    groups, share = behind["sensitive_groups"], behind["largest_sensitive_share"]
    return f"its sensitive sentences come from {groups} group{'s' * (groups > 1)}, {share:.0%} of them from one"


def _extraction(corpus: Corpus) -> Iterator[Item]:
    drops: dict[str, list[dict[str, Any]]] = defaultdict(list)
    for batch in corpus.batches(tables.DROPPED, ["doc_id", "stage", "reason", "page", "detail"]):
        for drop in batch.filter(pc.equal(batch["stage"], "extract")).to_pylist():
            drops[drop["doc_id"]].append(drop)
    types: Counter[str] = Counter()
    lists: dict[str, list[str]] = defaultdict(list)
    for batch in corpus.batches(tables.DOCUMENTS, ["doc_id", "name", "format", "text"]) if drops else ():
        for doc_id, name, format, text in zip(*batch.to_pydict().values(), strict=True):
            if not (reasons := {drop["reason"] for drop in drops.get(doc_id, ())}):
                continue
            line = f"{doc_id}{f' ({name})' if name else ''}: {' '.join(map(_in_words, drops[doc_id][:5]))}"
            if is_unread(text, reasons):
                types[file_type(name or doc_id, format)] += 1
                lists["unread"].append(line)
            elif reasons & HIDDEN_TEXT:
                lists["Files with hidden text, which was left out and may be a failed redaction"].append(line)
            elif not text.strip():
                lists["Files with no text in them"].append(line)
            elif reasons - NOTHING_TO_READ:
                lists["Files with a part that could not be read"].append(line)
    if unread := lists.pop("unread", None):
        yield Item(text=f"Files that could not be read: {len(unread):,} ({tally(types)}).", details=unread)
    yield from (Item(text=f"{heading}: {len(lines):,}.", details=lines) for heading, lines in lists.items())


def _in_words(drop: dict[str, Any]) -> str:
    page, detail = f"Page {drop['page']}: " if drop["page"] else "", f" ({drop['detail']})" if drop["detail"] else ""
    return f"{page}{explain(drop['reason'])}{detail}"
