"""Who may see which page. A secret link signs a person in, and Flask's signed cookie keeps them so."""

import hashlib
import secrets
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from flask import Blueprint, abort, g, redirect, render_template, request, session, url_for
from itsdangerous import BadData, URLSafeSerializer
from werkzeug import Response

from sensicorpus.annotation.folder import annotator_id
from sensicorpus.support.errors import SensicorpusError, listing
from sensicorpus.support.files import atomic
from sensicorpus.support.http import is_loopback

# Each page's heading, in the order of the navigation.
PAGES = {
    "overview": "Overview",
    "documents": "Documents",
    "review": "Review",
    "annotate": "Annotate",
    "adjudicate": "Adjudicate",
    "detect": "Detect",
    "report": "Report",
    "types": "Types",
    "decisions": "My decisions",
}
# An annotator sees nothing that shows labels or others' votes.
ROLES = {
    "annotator": {"overview", "annotate", "decisions"},
    "adjudicator": {"overview", "adjudicate", "decisions"},
    "reviewer": {"overview", "documents", "review", "detect", "decisions"},
    "curator": set(PAGES),
}
PRIVATE_FOLDER = ".sensicorpus"  # in the project, and ignored by Git


@dataclass(frozen=True)
class Access:
    secret: str
    host: str
    people: tuple[tuple[str, str], ...]  # name and role. With no name, whoever has the link types one

    @classmethod
    def create(cls, root: Path, corpus: str, host: str, users: Iterable[str], role: str) -> "Access":
        """A user is NAME, who gets `role`, or NAME:ROLE. The secret is stored, so that links outlive a restart."""
        people = []
        for name, _, given in (user.partition(":") for user in users):
            if given and given.lower() not in ROLES:
                raise SensicorpusError(f"No role '{given}'. The roles are: {listing(ROLES)}.")
            people.append((annotator_id(name), given.lower() or role))
        if not people and not is_loopback(host):
            raise SensicorpusError(f"Others can reach {host}, so each person needs a secret link. Add --user NAME.")
        path = root / PRIVATE_FOLDER / f"{corpus}.secret"
        if not path.exists():
            path.parent.mkdir(0o700, exist_ok=True)
            with atomic(path) as draft:
                draft.touch(0o600)
                draft.write_text(secrets.token_hex(32))
        return cls(path.read_text(), host, tuple(people) or (("", role),))

    @property
    def cookie_name(self) -> str:
        """Browsers send a cookie to every port, so two corpora's servers must not share one."""
        return f"sensicorpus-{hashlib.sha256(self.secret.encode()).hexdigest()[:8]}"

    def token(self, name: str, role: str) -> str:
        return URLSafeSerializer(self.secret, "link").dumps([name, role])

    def admit(self) -> Response | None:
        """Before each request. It sets `g.user` and `g.role`."""
        if request.endpoint in ("static", "door.enter"):
            return None
        if tuple(session.get("link", ())) not in self.people:
            abort(403, "Open the secret link that the command printed, or that you were given. Nothing was saved.")
        name, g.role = session["link"]
        g.user, g.may_rename = name or session.get("name", ""), not name
        if request.blueprint in PAGES and request.blueprint not in ROLES[g.role]:
            abort(403, f"Your link is for the role of {g.role}, which does not open this page.")
        if not g.user and request.blueprint in ("review", "annotate", "adjudicate", "decisions"):
            return redirect(url_for("door.name", next=request.full_path if request.method == "GET" else None))
        return None


def door(access: Access) -> Blueprint:
    page = Blueprint("door", __name__)

    @page.get("/enter/<token>")
    def enter(token: str) -> Response:
        try:
            person = tuple(URLSafeSerializer(access.secret, "link").loads(token))
        except BadData:
            person = ()
        if person not in access.people:
            abort(403, "This link is not one of those that the server was started with.")
        session["link"], session.permanent = person, True
        return redirect(url_for(f"{start}.index") if (start := request.args.get("page")) in PAGES else "/")

    @page.route("/name", methods=["GET", "POST"])
    def name() -> Response | str:
        if not g.may_rename:
            abort(403, "Your link gives your name.")
        if request.method == "GET":
            return render_template("name.html")
        session["name"] = annotator_id(request.form["name"])
        return redirect(own_address(request.args.get("next")))

    return page


def own_address(address: str | None) -> str:
    """An address from a request, if it is one of this server's."""
    is_own = address and address.startswith("/") and address[1:2] not in ("/", "\\") and address.isprintable()
    return address if address and is_own else "/"
