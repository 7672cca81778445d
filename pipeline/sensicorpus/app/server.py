"""Put the pages together, guard them against other sites and hosts, and serve them."""

import errno
import html
import io
import logging
import os
import threading
import webbrowser
from collections.abc import Callable
from typing import IO, Any
from urllib.parse import urlsplit

import waitress
from flask import Flask, Request, Response, abort, g, render_template, request
from werkzeug.exceptions import HTTPException

from sensicorpus.app import decisions, definitions, detection, documents, overview, review, voting
from sensicorpus.app.access import PAGES, PRIVATE_FOLDER, ROLES, Access, door
from sensicorpus.app.ranking import Rankings
from sensicorpus.support.errors import SensicorpusError
from sensicorpus.support.files import write_text
from sensicorpus.support.http import is_loopback
from sensicorpus.workflows.workbench import Workbench

MAX_UPLOAD_MB = 25
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'; form-action 'self'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}
_BLUEPRINTS = (
    overview.page,
    overview.report,
    documents.page,
    review.page,
    voting.annotate,
    voting.adjudicate,
    detection.page,
    definitions.page,
    decisions.page,
)


class _Request(Request):
    def _get_file_stream(self, *_: Any, **__: Any) -> IO[bytes]:
        """An upload is never written to disk."""
        return io.BytesIO()


def create_app(workbench: Workbench, access: Access, order: str = "doubtful", recall: float = 0.9) -> Flask:
    app = Flask(__name__)
    app.request_class, app.secret_key = _Request, access.secret
    app.config |= {"SESSION_COOKIE_NAME": access.cookie_name, "SESSION_COOKIE_SAMESITE": "Lax", "REVIEW_ORDER": order}
    # A slow answer must not bring back the cookie of someone who has left the browser since.
    app.config["SESSION_REFRESH_EACH_REQUEST"] = False
    app.config["MAX_CONTENT_LENGTH"] = app.config["MAX_FORM_MEMORY_SIZE"] = MAX_UPLOAD_MB << 20
    app.extensions |= {"workbench": workbench, "rankings": Rankings(recall)}
    app.jinja_env.globals |= {"PAGES": PAGES, "ROLES": ROLES, "workbench": workbench, "MAX_UPLOAD_MB": MAX_UPLOAD_MB}
    app.jinja_env.globals["filters"] = _filters
    app.jinja_env.filters["count"] = "{:,}".format
    for blueprint in (door(access), *_BLUEPRINTS):
        app.register_blueprint(blueprint)

    @app.before_request
    def admit() -> Any:
        # Another site can point its own name at this machine, or make a browser post to it.
        if is_loopback(access.host) and not is_loopback(urlsplit(f"//{request.host}").hostname or ""):
            abort(403, "This server answers only under its own address.")
        origin = request.headers.get("Origin")
        if origin is not None and origin.partition("://")[2] != request.host:
            abort(403, "Requests from other sites are refused.")
        elsewhere = access.admit()
        if "role" in g:
            g.build = workbench.build()
        return elsewhere

    @app.after_request
    def add_headers(response: Response) -> Response:
        for name, value in _HEADERS.items():
            response.headers.setdefault(name, value)
        response.headers["Cache-Control"] = "no-store"
        return response

    def problem(message: str | None, status: int | None) -> tuple[str, int]:
        return render_template("problem.html", problem=message), status or 500

    app.register_error_handler(HTTPException, lambda error: problem(error.description, error.code))
    app.register_error_handler(413, lambda _: problem(f"The limit for an upload is {MAX_UPLOAD_MB} MB.", 413))
    app.register_error_handler(SensicorpusError, lambda error: problem(str(error), 400))
    app.register_error_handler(OSError, lambda error: problem(f"Nothing was saved: {error.strerror}.", 500))
    return app


def _filters() -> dict[str, str]:
    """Those of the search in the address, to carry into a link."""
    return {name: request.args[name] for name in ("q", "type", "tag", "split", "state") if request.args.get(name)}


def serve(app: Flask, access: Access, port: int, page: str, opens: bool, announce: Callable[[str], None]) -> None:
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    host = "127.0.0.1" if access.host == "localhost" else access.host
    # Past `inbuf_overflow` and `outbuf_overflow`, waitress would write uploads and pages to a temporary file.
    most = (MAX_UPLOAD_MB + 1) << 20
    limits = {"max_request_body_size": most, "inbuf_overflow": 2 * most, "outbuf_overflow": 8 * most}
    try:
        server: Any = waitress.create_server(app, host=host, port=port, threads=8, ident=None, **limits)
    except (OSError, ValueError) as error:
        hint = "Choose another with --port." if getattr(error, "errno", 0) == errno.EADDRINUSE else "Check --host."
        raise SensicorpusError(f"Cannot listen on {host}, port {port}: {error}. {hint}") from error
    shown = os.uname().nodename if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    for name, role in access.people:
        link = f"http://{shown}:{getattr(server, 'effective_port', port)}/enter/{access.token(name, role)}"
        link += f"?page={page}" * (page != "overview" and page in ROLES[role])
        announce(f"{name} ({role}): {link}" if name else f"Open {link}")
    announce("Whoever has a link can use the pages. Press Ctrl+C to stop.")
    if opens and not name:
        _open_in_browser(link, app.extensions["workbench"])
    server.run()


def _open_in_browser(link: str, workbench: Workbench) -> None:
    """By way of a private file, since other users of the machine can read a browser's command line."""
    path = workbench.root.resolve() / PRIVATE_FOLDER / f"{workbench.name}.html"
    write_text(path, f'<meta http-equiv="refresh" content="0;url={html.escape(link)}">')
    threading.Thread(target=webbrowser.open, args=(path.as_uri(),), daemon=True).start()
