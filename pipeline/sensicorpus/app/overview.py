"""What to do next, and the build's report."""

from collections.abc import Iterator

from flask import Blueprint, abort, g, render_template, send_file, url_for
from werkzeug import Response

from sensicorpus.annotation.votes import agreed_label
from sensicorpus.app.access import ROLES
from sensicorpus.app.voting import undecided

page, report = Blueprint("overview", __name__), Blueprint("report", __name__)


@page.get("/")
def index() -> str:
    path = g.build.corpus.processed / "stages/report.json"
    attention = g.build.corpus.read_facts("report")["attention"] if g.role == "curator" and path.exists() else []
    return render_template("overview.html", steps=list(_steps()), attention=attention, has_new_work=_has_new_work())


def _steps() -> Iterator[tuple[str, str, str]]:
    """Each is a sentence, and the words and address of a link."""
    build, pages = g.build, ROLES[g.role]
    definitions = build.definitions()
    if "types" in pages and not definitions:
        yield "The corpus has no types yet.", "Name what is sensitive", url_for("types.index")
    if "types" in pages and (blank := [type for type, text in definitions.items() if not text]):
        yield f"Annotators and reviewers have no definition of {', '.join(blank)}.", "Write it", url_for("types.index")
    if "review" in pages:
        if waiting := build.still_to_review():
            yield (
                f"{len(waiting):,} of {len(build.index):,} documents are not judged for every type.",
                "Review",
                url_for("review.index"),
            )
        if disputed := sum(None in verdict.labels.values() for verdict in build.verdicts().values()):
            yield (
                f"Reviewers disagree on {disputed:,} documents.",
                "See them",
                url_for("documents.index", state="disputed"),
            )
        if unread := len(build.index.without_text):
            yield (
                f"{unread:,} files gave no text, and need opening by other means.",
                "See them",
                url_for("documents.index", state="unread"),
            )
    if "annotate" in pages:
        own, tasks = build.ballots.votes_of(g.user) if g.user else {}, build.tasks()
        if left := sum(agreed_label(own.get(task.key, ())) is None for task in tasks):
            yield f"{left:,} of {len(tasks):,} sentences wait for your vote.", "Annotate", url_for("annotate.index")
        elif not tasks and g.role == "curator" and build.built_labels:
            yield "No sentences have been drawn for golden labels.", "Draw some", url_for("annotate.index")
    if "adjudicate" in pages and (disputes := undecided()):
        yield f"Annotators disagree on {len(disputes):,} sentences.", "Adjudicate", url_for("adjudicate.index")


def _has_new_work() -> bool:
    """Whether a curator should build again."""
    folder, receipt = g.build.folder, g.build.corpus.processed / "receipts/export.json"
    files = [folder.reviews, folder.decisions, folder.withhold, folder.types, *folder.path.glob("votes/*.jsonl")]
    built = receipt.stat().st_mtime_ns if receipt.exists() else 0
    return g.role == "curator" and any(file.exists() and file.stat().st_mtime_ns > built for file in files)


@report.get("/report", endpoint="index")
def report_page() -> str:
    return render_template("report.html")


@report.get("/report/page")
def report_file() -> Response:
    if not (path := g.build.corpus.processed / "report.html").exists():
        abort(404, f"There is no report yet. {g.build.corpus.how_to_build}")
    response = send_file(path)
    response.headers["Content-Security-Policy"] = (
        "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'self'"
    )
    return response
