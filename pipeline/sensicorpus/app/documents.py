"""The pages that show whole documents: browsing them, and reviewing them in ranked order."""

import getpass
from typing import Any

from flask import Blueprint, abort, request

from sensicorpus.annotation.folder import AnnotationFolder
from sensicorpus.annotation.reviews import Review, Verdict, read_reviews, record_review
from sensicorpus.app.server import read_body
from sensicorpus.stages.corpus import Corpus
from sensicorpus.stages.shared.identity import track
from sensicorpus.workflows.search import DocumentIndex

MOST_TAGS, LONGEST_TAG = 50, 100


def browse_page(index: DocumentIndex, types: list[str], sensitive: dict[str, list[str]], corpus: Corpus) -> Blueprint:
    """`sensitive` has each document's types as they were built. Reviews since then are laid over it."""
    page = Blueprint("browse", __name__)
    reviews_file, register = AnnotationFolder(corpus.annotation).reviews, track(corpus)

    @page.get("/search")
    def search() -> dict[str, Any]:
        reviews, type, tag = read_reviews(reviews_file, register)[0], request.args.get("type"), request.args.get("tag")
        types_of = sensitive | {doc_id: [t for t, label in r.labels.items() if label] for doc_id, r in reviews.items()}
        tags_of = {doc_id: review.tags for doc_id, review in reviews.items()}

        def allowed(doc_id: str) -> bool:
            return (not type or type in types_of.get(doc_id, ())) and (not tag or tag in tags_of.get(doc_id, ()))

        count, found = index.search(request.args.get("text", ""), allowed, max(request.args.get("skip", 0, int), 0))
        found = [
            row | {"types": types_of.get(row["doc_id"], []), "tags": tags_of.get(row["doc_id"], [])} for row in found
        ]
        return {
            "count": count,
            "found": found,
            "types": types,
            "tags": sorted({t for tags in tags_of.values() for t in tags}),
        }

    @page.get("/document")
    def document() -> dict[str, str]:
        return index.get(request.args.get("id", "")) or abort(404, "There is no such document.")

    return page


def review_page(
    queue: list[dict[str, Any]], index: DocumentIndex, definitions: dict[str, str], corpus: Corpus
) -> Blueprint:
    page = Blueprint("review", __name__)
    reviews_file, register = AnnotationFolder(corpus.annotation).reviews, track(corpus)
    positions = {entry["doc_id"]: position for position, entry in enumerate(queue)}

    def view(start: int, pass_reviewed: bool) -> dict[str, Any]:
        reviews = read_reviews(reviews_file, register)[0]
        open_positions = (
            at for at in range(start, len(queue)) if not (pass_reviewed and queue[at]["doc_id"] in reviews)
        )
        position = next(open_positions, len(queue))
        shown = {
            "corpus": corpus.name,
            "position": position,
            "total": len(queue),
            "done": len(reviews.keys() & positions),
        }
        if position == len(queue):
            return shown
        entry = queue[position]
        review = reviews.get(entry["doc_id"], Verdict([]))
        types = [
            {"name": type, "definition": definitions[type], "probability": entry["probabilities"].get(type)}
            | {"label": review.labels.get(type, suggested)}
            for type, suggested in entry["labels"].items()
        ]
        return shown | {
            "document": index.get(entry["doc_id"]),
            "types": types,
            "tags": review.tags,
            "reviewed": bool(review.labels),
        }

    @page.get("/review")
    def show() -> dict[str, Any]:
        position = request.args.get("position", type=int)
        return view(max(position or 0, 0), pass_reviewed=position is None)

    @page.post("/review")
    def decide() -> dict[str, Any]:
        def convert(body: Any) -> tuple[int, Review]:
            tags = sorted({" ".join(tag.lower().split()) for tag in body.get("tags", ())} - {""})
            if len(tags) > MOST_TAGS or any(len(tag) > LONGEST_TAG for tag in tags):
                raise ValueError(f"a document takes up to {MOST_TAGS} tags of {LONGEST_TAG} characters")
            labels = {type: int(body["labels"][type]) for type in definitions}
            return positions[body["doc_id"]], Review(
                body["doc_id"], labels, tags, register.contents[body["doc_id"]], by=getpass.getuser()
            )

        position, review = read_body(convert)
        record_review(reviews_file, review)
        return view(position + 1, pass_reviewed=True)

    return page
