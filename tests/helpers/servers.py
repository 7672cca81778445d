"""A loopback file server that can misbehave in the ways that real ones do."""

import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote


class Handler(BaseHTTPRequestHandler):
    def answer(self, status, body=b"", headers=None, length=None):
        self.send_response(status)
        for name, value in {"Content-Length": len(body) if length is None else length, **(headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()
        with suppress(OSError):
            self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def serving(handler, state):
    """Sets `state.url`, and gives each request the state as `self.server.state`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        server.state, state.url = state, f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield state
        finally:
            server.shutdown()


class Files:
    """Serves `files` by path. Each request for a path first uses up one of its `faults`."""

    def __init__(self):
        self.files, self.faults, self.requests = {}, {}, []
        self.stalling, self.closing = threading.Event(), threading.Event()


class _FileHandler(Handler):
    def do_GET(self):
        state, path = self.server.state, unquote(self.path)
        state.requests.append((path, dict(self.headers)))
        fault = state.faults[path].pop(0) if state.faults.get(path) else None
        if isinstance(fault, int):
            return self.answer(fault, b"<html>No.</html>", {"Retry-After": 0} if fault == 429 else {})
        if fault == "html":
            return self.answer(200, b"<html>This page has moved.</html>")
        if fault == "redirect" or str(fault).startswith("http"):
            return self.answer(302, headers={"Location": self.path if fault == "redirect" else fault})
        if path not in state.files:
            return self.answer(404)
        content = state.files[path]
        start = 0 if fault == "no ranges" else int(self.headers.get("Range", "bytes=0-")[6:-1])
        if start >= len(content):
            return self.answer(416)
        headers = {"Content-Range": f"bytes {start}-{len(content) - 1}/{len(content)}"} if start else {}
        rest = content[start:]
        self.answer(
            206 if start else 200, rest[: len(rest) // 2] if fault in ("drop", "stall") else rest, headers, len(rest)
        )
        if fault == "stall":
            state.stalling.set()
            state.closing.wait(30)
        return None


@contextmanager
def file_server():
    with serving(_FileHandler, Files()) as state:
        try:
            yield state
        finally:
            state.closing.set()
