"""The server that every page shares, and who may talk to it."""

import errno
import hashlib
import hmac
import logging
import os
import secrets
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import waitress
from flask import Blueprint, Flask, Response, abort, g, request
from werkzeug.exceptions import HTTPException

from sensicorpus.annotation.folder import annotator_id
from sensicorpus.support.errors import SensicorpusError
from sensicorpus.support.files import atomic
from sensicorpus.support.http import is_loopback

MAX_UPLOAD_MB = 25
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'; form-action 'self'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


@dataclass(frozen=True)
class Access:
    """Without `keys`, anyone on this machine may use the pages under a name of their choice."""

    host: str = "127.0.0.1"
    keys: dict[str, str] = field(default_factory=dict)  # by person

    @classmethod
    def create(cls, host: str, people: Iterable[str], secret_file: Path) -> "Access":
        """Keys come from a stored secret, so that links outlive a restart."""
        if not (names := [annotator_id(name) for name in people]):
            if not is_loopback(host):
                raise SensicorpusError(f"Others can reach {host}, so each person needs a secret link. Add --user NAME.")
            return cls(host)
        if not secret_file.exists():
            with atomic(secret_file) as draft:
                draft.touch(0o600)
                draft.write_text(secrets.token_hex(32))
        secret = secret_file.read_bytes()
        return cls(host, {name: hmac.new(secret, name.encode(), hashlib.sha256).hexdigest()[:32] for name in names})


def create_app(access: Access, home: str, *pages: Blueprint) -> Flask:
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = MAX_UPLOAD_MB << 20
    app.add_url_rule("/", "home", lambda: app.send_static_file(home))
    for page in pages:
        app.register_blueprint(page, url_prefix="/api")

    @app.before_request
    def admit() -> None:
        # Another site can point its own name at this machine, or make a browser post to it.
        if is_loopback(access.host) and not is_loopback(urlsplit(f"//{request.host}").hostname or ""):
            abort(403, "This server answers only under its own address.")
        origin = request.headers.get("Origin")
        if origin is not None and origin.partition("://")[2] != request.host:
            abort(403, "Requests from other sites are refused.")
        g.user = None
        if access.keys and request.path.startswith("/api/"):
            offered = request.headers.get("X-Key", "").encode()
            g.user = next(
                (name for name, key in access.keys.items() if hmac.compare_digest(key.encode(), offered)), None
            )
            if not g.user:
                abort(403, "Open the secret link that you were given.")

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    app.register_error_handler(HTTPException, lambda error: ({"error": error.description}, error.code))
    app.register_error_handler(413, lambda _: ({"error": f"The limit for an upload is {MAX_UPLOAD_MB} MB."}, 413))
    app.register_error_handler(SensicorpusError, lambda error: ({"error": str(error)}, 400))
    app.register_error_handler(OSError, lambda error: ({"error": f"Nothing was saved: {error.strerror}."}, 500))
    return app


def current_user() -> str:
    if not (name := g.user or unquote(request.headers.get("X-Name", ""))):
        abort(401, "Give your name.")
    return annotator_id(name)


def read_body(convert: Callable[[Any], Any]) -> Any:
    """The request's JSON through `convert`, with a 400 for anything that does not fit."""
    try:
        return convert(request.get_json())
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        abort(400, f"The request does not fit: {error}.")


def serve(app: Flask, access: Access, port: int, announce: Callable[[str], None]) -> None:
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    host = "127.0.0.1" if access.host == "localhost" else access.host
    # Uploads stay in memory: past `inbuf_overflow`, waitress would write them to a temporary file.
    limits = {"max_request_body_size": (MAX_UPLOAD_MB + 1) << 20, "inbuf_overflow": (MAX_UPLOAD_MB + 2) << 20}
    try:
        server: Any = waitress.create_server(app, host=host, port=port, threads=8, ident=None, **limits)
    except (OSError, ValueError) as error:
        hint = "Choose another with --port." if getattr(error, "errno", 0) == errno.EADDRINUSE else "Check --host."
        raise SensicorpusError(f"Cannot listen on {host}, port {port}: {error}. {hint}") from error
    shown = os.uname().nodename if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    address = f"http://{shown}:{getattr(server, 'effective_port', port)}/"
    # After the #, a key is in no request line, log or Referer.
    for line in [f"{name}: {address}#{key}" for name, key in access.keys.items()] or [f"Open {address}"]:
        announce(line)
    announce("Press Ctrl+C to stop.")
    server.run()
