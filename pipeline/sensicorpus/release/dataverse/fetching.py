"""Fetch published files by DOI: only those that are needed, verified, and cached for use offline."""

import json
import os
import re
import shutil
from collections.abc import Callable, Iterator
from dataclasses import asdict
from filecmp import cmp
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

import requests
from filelock import FileLock

from sensicorpus.release.dataverse import metadata
from sensicorpus.release.dataverse.client import Dataverse, DataverseError, File
from sensicorpus.release.manifest import MANIFEST, Release, set_path
from sensicorpus.support import http
from sensicorpus.support.downloads import Downloader, Remote
from sensicorpus.support.errors import SensicorpusError, listing
from sensicorpus.support.files import atomic, cache_folder, write_json, write_text
from sensicorpus.support.progress import bar, warn

HARVARD = "https://dataverse.harvard.edu"
RESOLVER = "https://doi.org/"
AUTHORS_COLLECTIONS = ("monsanto-w-trees", "enron-w-trees")
_REFERENCE = re.compile(r"(?:doi:|https://doi\.org/)(10\.\d+/[^@\s]+)(?:@v?(\d+)(?:\.(\d+))?)?", re.IGNORECASE)


class Published:
    """One published version of a dataset. `reference` is a DOI, with @VERSION unless the latest is meant."""

    def __init__(self, reference: str, server: str | None = None, with_token: bool = True) -> None:
        if not (parts := _REFERENCE.fullmatch(reference.strip())):
            raise SensicorpusError(
                f"'{reference}' is not a DOI. Write doi:10.7910/DVN/ABC123, or add @1.0 for a version."
            )
        self.doi = f"doi:{parts[1]}"  # older servers mind its letter case
        self._server = server or os.environ.get("DATAVERSE_URL")
        self._is_named = with_token and bool(self._server)
        self._cache = cache_folder("dataverse", quote(f"doi:{parts[1].upper()}", safe=""))
        self.version = f"{int(parts[2])}.{int(parts[3] or 0)}" if parts[2] else self._latest_version()
        self.folder = self._cache / self.version
        listing_path = self._cache / f"{self.version}.json"
        if not listing_path.exists():
            write_json(
                listing_path,
                [asdict(file) for file in self._in_either_case(lambda: self._api().files(self.doi, self.version))],
            )
        self.files = {record["path"]: File(**record) for record in json.loads(listing_path.read_bytes())}

    def fetch(self, path: str, sha256: str | None = None) -> Path:
        if not (file := self.files.get(path)):
            raise SensicorpusError(f"Version {self.version} of {self.doi} has no {path}.")
        hashes = {"sha256": sha256} if sha256 else {file.algorithm: file.checksum}
        with FileLock(self._cache / "lock"):  # a data loader's workers may all ask at once
            api = self._api()
            remote = Remote(path, [api.file_url(file)], hashes, headers=api.download_headers())
            return Downloader(self.folder).fetch(remote, discard_damaged=True)

    def _api(self) -> Dataverse:
        remembered = self._cache / "server"
        if not self._server:
            self._server = remembered.read_text() if remembered.exists() else _resolve(self.doi)
        if not remembered.exists():
            write_text(remembered, self._server)
        # A DOI may lead to any server, so the token goes only to one that the user has named.
        return Dataverse(self._server, token_for(self._server) if self._is_named else None)

    def _in_either_case(self, request: Callable[[], Any]) -> Any:
        try:
            return request()
        except DataverseError as error:
            if error.status != 404 or self.doi[4:].isupper():
                raise
        self.doi = f"doi:{self.doi[4:].upper()}"
        return request()

    def _latest_version(self) -> str:
        cached = sorted(tuple(map(int, path.stem.split("."))) for path in self._cache.glob("[0-9]*.json"))
        try:
            api = self._api()
            api.attempts = 1 if cached else api.attempts  # with a copy at hand, do not keep the user waiting
            latest = self._in_either_case(lambda: api.version(self.doi, ":latest-published"))
        except DataverseError as error:
            if not cached:
                (self._cache / "server").unlink(missing_ok=True)
                raise DataverseError(f"No published version of {self.doi} could be had. {error}") from None
            version = ".".join(map(str, cached[-1]))
            warn(f"Using the cached version {version} of {self.doi}, as the server gave no newer one. {error}")
            return version
        return f"{int(latest['versionNumber'])}.{int(latest['versionMinorNumber'])}"


def token_for(server: str) -> str | None:
    """The user's token, unless it would travel unencrypted."""
    is_safe = server.startswith("https://") or http.is_loopback(urlsplit(server).hostname or "")
    return os.environ.get("DATAVERSE_API_TOKEN", "").strip() or None if is_safe else None


def _resolve(doi: str) -> str:
    """The installation that a DOI points at."""
    try:
        url = RESOLVER + quote(doi.removeprefix("doi:"))
        target = urlsplit(http.session().get(url, allow_redirects=False, timeout=http.TIMEOUT).headers["Location"])
    except (requests.RequestException, KeyError):
        raise DataverseError(f"{RESOLVER} did not say where {doi} is. Set DATAVERSE_URL to its server.") from None
    return f"{target.scheme}://{target.netloc}{target.path.rpartition('/')[0]}"


class PublishedRelease(Release):
    def __init__(self, dataset: Published) -> None:
        super().__init__(dataset.fetch(MANIFEST).parent)
        self._dataset = dataset

    def file(self, name: str) -> Path:
        return self._dataset.fetch(name, self.manifest["files"][name]["sha256"])


def open_published(reference: str) -> Release:
    return PublishedRelease(Published(reference))


def datasets(reference: str, server: str | None) -> Iterator[tuple[Published, str, str]]:
    """The dataset of a DOI, or each one in a collection of the authors', with its title and a folder name."""
    if reference not in AUTHORS_COLLECTIONS:
        yield Published(reference, server), "", ""
        return
    api = Dataverse(server or HARVARD)
    for doi in api.datasets_in(reference):
        title = metadata.title(api.version(doi, ":latest-published"))
        yield Published(doi, api.server, bool(server)), title, re.sub(r"\W+", "_", title or doi).strip("_")[:100]


def choose_files(dataset: Published, type: str | None, labels: str | None, split: str | None) -> dict[str, str | None]:
    """The files to fetch, each with its SHA-256 if a manifest gives one."""
    if MANIFEST not in dataset.files and not (type or labels or split):
        return dict.fromkeys(dataset.files)
    release = PublishedRelease(dataset)
    stems = {set_path(s["type"], s["labels"], s["split"], "") for s in release.matching_sets(type, labels, split)}
    files = release.manifest["files"]
    wanted = [name for name in files if "/" not in name or name.rpartition(".")[0] + "." in stems]
    return {name: files[name]["sha256"] for name in wanted} | {MANIFEST: None}


def download(dataset: Published, files: dict[str, str | None], folder: Path | None) -> Path:
    """Fill the cache and, if one is given, a folder. Returns where the files are."""
    paths = {name: dataset.fetch(name, sha256) for name, sha256 in bar(files.items(), label="fetch", unit="files")}
    if folder is None:
        return dataset.folder
    taken = [name for name, path in paths.items() if (folder / name).exists() and not cmp(folder / name, path, False)]
    if taken:
        raise SensicorpusError(f"{folder} already has other files named {listing(taken, 5)}. Choose another folder.")
    for name, path in paths.items():
        with atomic(folder / name) as draft:
            shutil.copyfile(path, draft)
    return folder
