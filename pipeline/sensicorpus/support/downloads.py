"""The one downloader: tries each location in turn, resumes, and keeps a file only once it is verified."""

import hashlib
import json
import shutil
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

import requests
import urllib3

from sensicorpus.support import http
from sensicorpus.support.errors import SensicorpusError
from sensicorpus.support.files import atomic, file_hash, write_json
from sensicorpus.support.progress import bar

LEDGER = "downloads.json"
CONNECTIONS_PER_HOST = 2
MOST_RESUMES = 200


@dataclass(frozen=True)
class Lookup:
    """A location that must be asked for first: `urls` turns the JSON at `url` into addresses."""

    url: str
    urls: Callable[[Any], list[str]]


@dataclass(frozen=True)
class Remote:
    name: str  # its path in the download folder and on a mirror
    locations: Sequence[str | Lookup]
    hashes: Mapping[str, str] = field(default_factory=dict)  # by hashlib's name for the algorithm
    size: int | None = None
    check: Callable[[Path], str] | None = None  # says what is wrong with a file's content, or ""
    other_names: Sequence[str] = ()
    may_differ: Sequence[str] = ()  # locations whose copy is known not to need `hashes`
    bytes_vary: bool = False  # then `check` alone decides, and no hash is enforced
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)  # never sent on to another host


class Unavailable(SensicorpusError):
    def __init__(self, remote: Remote, target: Path, tried: list[str]) -> None:
        self.remote = remote
        attempts = "".join(f"\n  tried {attempt}" for attempt in tried)
        super().__init__(f"{remote.name} could not be had.{attempts}\n  To supply it by hand, save it as {target}")


class _Refused(Exception):
    """This location will not serve the file."""


class Downloader:
    """Fills a folder. The ledger there records each file's SHA-256 and origin, and enforces the hash afterwards."""

    def __init__(self, folder: Path, mirror: str | None = None, sha256: Mapping[str, str] | None = None) -> None:
        self.folder = folder
        self._mirror = mirror
        self._overrides = {name: digest.lower() for name, digest in (sha256 or {}).items()}
        self.ledger: dict[str, dict[str, str]] = {}
        if (folder / LEDGER).exists():
            try:
                self.ledger = json.loads((folder / LEDGER).read_bytes())
            except ValueError as error:
                raise SensicorpusError(f"{folder / LEDGER} is not valid JSON: {error}") from error
        self._lock = threading.Lock()
        self._slots: dict[str, threading.Semaphore] = defaultdict(lambda: threading.Semaphore(CONNECTIONS_PER_HOST))
        self._unreachable: set[str] = set()

    def fetch(self, remote: Remote, discard_damaged: bool = False) -> Path:
        """The verified file, downloaded unless it is there already. Raises `Unavailable`."""
        target = self.folder / remote.name
        names = (remote.name, *remote.other_names)
        if present := next((self.folder / name for name in names if (self.folder / name).is_file()), None):
            if not (fault := self._admit(remote, present, "placed by hand")):
                return present
            if not discard_damaged:  # outside a cache, it may be the user's only copy
                raise Unavailable(remote, target, [f"{present}: {fault}. Move it away to download a new copy"])
        target.parent.mkdir(parents=True, exist_ok=True)
        tried: list[str] = []
        for location in self._locations(remote, tried):
            try:
                self._copy(remote, location, target) if isinstance(location, Path) else self._get(remote, location)
            except _Refused as refusal:
                tried.append(f"{location}: {refusal}")
            else:
                return target
        raise Unavailable(remote, target, tried)

    def fetch_all(self, remotes: Sequence[Remote]) -> tuple[dict[str, Path], list[Unavailable]]:
        """The files that could be had, by name, and why the others could not."""
        paths, missing = {}, []
        pool = ThreadPoolExecutor(2 * CONNECTIONS_PER_HOST)
        try:
            futures = {remote.name: pool.submit(self.fetch, remote) for remote in remotes}
            for name, future in bar(futures.items(), label="download", unit="files", total=len(futures)):
                try:
                    paths[name] = future.result()
                except Unavailable as error:
                    missing.append(error)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
        return paths, missing

    def require_all(self, remotes: Sequence[Remote]) -> dict[str, Path]:
        paths, missing = self.fetch_all(remotes)
        if missing:
            raise SensicorpusError("\n".join(map(str, missing)))
        return paths

    def _locations(self, remote: Remote, tried: list[str]) -> Iterator[str | Path]:
        for name in (remote.name, *remote.other_names) if self._mirror else ():
            mirror = str(self._mirror)
            yield f"{mirror.rstrip('/')}/{quote(name)}" if "://" in mirror else Path(mirror, name)
        for location in remote.locations:
            if isinstance(location, str):
                yield location
                continue
            try:
                urls = location.urls(self._persist(location.url, _read_json))
            except _Refused as refusal:
                tried.append(f"{location.url}: {refusal}")
            except (ValueError, LookupError, TypeError, AttributeError):
                tried.append(f"{location.url}: the answer is not the expected JSON")
            else:
                tried.extend([] if urls else [f"{location.url}: it knows of no copy"])
                yield from urls

    def _copy(self, remote: Remote, source: Path, target: Path) -> None:
        if not source.is_file():
            raise _Refused("no such file")
        with atomic(target) as draft:
            shutil.copyfile(source, draft)
            if fault := self._admit(remote, draft, "mirror"):
                raise _Refused(fault)

    def _get(self, remote: Remote, url: str) -> None:
        target = self.folder / remote.name
        # One partial file for each URL: two locations need not serve the same bytes.
        part = target.with_name(f".{hashlib.sha256(f'{remote.name} {url}'.encode()).hexdigest()[:20]}.part")
        for resumed in (part.exists(), False):
            self._persist(url, lambda session, url: _append(session, url, part, remote), part)
            fault = self._admit(remote, part, "mirror" if self._mirror and url.startswith(self._mirror) else url)
            part.with_suffix(".tag").unlink(missing_ok=True)
            if not fault:
                part.replace(target)
                return
            part.unlink()
            if not resumed:  # otherwise the fault may lie in what an earlier run left
                raise _Refused(fault)

    def _persist(self, url: str, request: Callable[[requests.Session, str], Any], part: Path | None = None) -> Any:
        """Repeat a request while it fails for a passing reason. An attempt that gained bytes is not held against it."""
        host = urlsplit(url).netloc
        with self._lock:
            slot = self._slots[host]
        failures, most_bytes = 0, _size(part)
        with slot, http.session() as session:
            if host in self._unreachable:
                raise _Refused("the host could not be reached")
            for _ in range(MOST_RESUMES):
                try:
                    return request(session, url)
                except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
                    response, cause = getattr(error, "response", None), http.describe(error)
                    failures = 0 if _size(part) > most_bytes else failures + 1
                    most_bytes = max(most_bytes, _size(part))
                    if not http.may_pass(error) or failures >= http.ATTEMPTS:
                        if http.never_connected(error):
                            self._unreachable.add(host)
                        break
                    time.sleep(http.pause(failures, response))
        raise _Refused(cause)

    def _admit(self, remote: Remote, path: Path, origin: str) -> str:
        """Record a file in the ledger, or say what is wrong with it."""
        digest = file_hash(path)
        recorded = self.ledger.get(remote.name, {}).get("sha256")
        expected = dict(remote.hashes)
        if origin in remote.may_differ or (recorded and self.ledger[remote.name]["from"] in remote.may_differ):
            expected = {}
        chosen = self._overrides.get(remote.name) or (None if expected or remote.bytes_vary else recorded)
        expected = {"sha256": chosen} if chosen else expected
        if remote.check and (fault := remote.check(path)):
            return fault
        if expected and not chosen and remote.size not in (None, _size(path)):
            return f"it has {_size(path):,} bytes, not {remote.size:,}"
        for algorithm, wanted in expected.items():
            if (found := digest if algorithm == "sha256" else file_hash(path, algorithm)) != wanted:
                return f"its {algorithm} is {found}, not {wanted}"
        if digest != recorded:
            with self._lock:
                self.ledger[remote.name] = {"sha256": digest, "from": origin}
                write_json(self.folder / LEDGER, dict(sorted(self.ledger.items())))
        return ""


def _size(path: Path | None) -> int:
    return path.stat().st_size if path and path.exists() else 0


def _read_json(session: requests.Session, url: str) -> Any:
    response = session.get(url, timeout=http.TIMEOUT)
    response.raise_for_status()
    return json.loads(response.content)


def _append(session: requests.Session, url: str, part: Path, remote: Remote) -> None:
    """Add the rest of a file to what `part` holds."""
    have, tag = _size(part), part.with_suffix(".tag")
    headers = {"Accept-Encoding": "identity", **remote.headers} | ({"Range": f"bytes={have}-"} if have else {})
    if have and tag.exists():
        headers["If-Range"] = tag.read_text()
    with session.get(url, headers=headers, stream=True, timeout=http.TIMEOUT) as response:
        resumes = response.status_code == 206
        misplaced = resumes and not response.headers.get("Content-Range", "").startswith(f"bytes {have}-")
        if have and (response.status_code == 416 or misplaced):
            part.unlink()
            return _append(session, url, part, remote)
        if not response.ok and response.status_code not in http.PASSING_STATUSES:
            raise _Refused(
                f"HTTP {response.status_code}. {http.message_in(response, remote.headers.values())}".strip(". ")
            )
        response.raise_for_status()
        if not resumes:
            have = 0
            version = response.headers.get("ETag", "")
            version = version if version.startswith('"') else response.headers.get("Last-Modified", "")
            tag.write_text(version) if version else tag.unlink(missing_ok=True)
        length = response.headers.get("Content-Length", "")
        total = have + int(length) if length.isdigit() else remote.size
        with (
            part.open("ab" if resumes else "wb", buffering=0) as file,
            bar(label=remote.name[-40:], unit="B", total=total) as progress,
        ):
            progress.update(have)
            # read1 hands over what has arrived, so a dropped connection loses none of it.
            # Some servers label a .gz file as gzip-encoded; that one must stay compressed.
            while chunk := response.raw.read1(1 << 20, decode_content=not remote.name.endswith(".gz")):
                progress.update(file.write(chunk))
        return None


def starts_with(magic: bytes, kind: str) -> Callable[[Path], str]:
    """A check that tells a file from the error page that a server may send in its place."""

    def check(path: Path) -> str:
        with path.open("rb") as file:
            return "" if file.read(1024).lstrip(b"\xef\xbb\xbf \t\r\n\0").startswith(magic) else f"it is not {kind}"

    return check
