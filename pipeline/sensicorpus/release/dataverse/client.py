"""The few calls of Dataverse's native API that publishing and fetching need."""

import json
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import quote

import requests

from sensicorpus.support import http
from sensicorpus.support.errors import SensicorpusError
from sensicorpus.support.files import stays_inside

POLL_SECONDS, LONGEST_WAIT = 2.0, 1800.0
UPLOAD_TIMEOUT = (60.0, 900.0)  # the answer comes only once the file is stored
_DATASET = "/api/datasets/:persistentId"
_NEEDS_A_PERSON = {"InReview", "FileValidationFailed"}


class DataverseError(SensicorpusError):
    """`status` is None if no answer came. If `uncertain`, the request may have been carried out."""

    def __init__(self, message: str, status: int | None = None, uncertain: bool = False) -> None:
        super().__init__(message)
        self.status = status
        self.uncertain = uncertain


@dataclass(frozen=True)
class File:
    path: str
    id: int
    algorithm: str  # as hashlib names it
    checksum: str
    restricted: bool = False
    description: str = ""
    categories: list[str] = field(default_factory=list)

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> "File":
        data = record["dataFile"]
        name = data.get("originalFileName") or record["label"]  # ingest renames tables to .tab
        path = f"{record.get('directoryLabel') or ''}/{name}".removeprefix("/")
        if not stays_inside(path):
            raise DataverseError(f"The dataset is refused: its file '{path}' points outside it.")
        checksum = data["checksum"]
        return cls(
            path,
            int(data["id"]),
            checksum["type"].lower().replace("-", ""),
            checksum["value"].lower(),
            bool(record.get("restricted")),
            record.get("description") or data.get("description") or "",
            record.get("categories") or [],
        )


class Dataverse:
    def __init__(self, server: str, token: str | None = None) -> None:
        self.server = server.rstrip("/")
        self.attempts = http.ATTEMPTS
        self._token = token
        self._session = http.session()
        if token:
            self._session.headers[http.TOKEN_HEADER] = token

    def licences(self) -> list[dict[str, Any]]:
        return [licence for licence in self._call("GET", "/api/licenses")["data"] if licence.get("active", True)]

    def datasets_in(self, collection: str) -> list[str]:
        items = self._call("GET", f"/api/dataverses/{quote(collection, safe='')}/contents")["data"]
        return [
            f"{item['protocol']}:{item['authority']}{item.get('separator', '/')}{item['identifier']}"
            for item in items
            if item["type"] == "dataset"
        ]

    def create(self, collection: str, metadata: dict[str, Any]) -> str:
        path = f"/api/dataverses/{quote(collection, safe='')}/datasets"
        return self._call("POST", path, json={"datasetVersion": metadata})["data"]["persistentId"]

    def version(self, doi: str, version: str = ":latest") -> dict[str, Any]:
        return self._call("GET", f"{_DATASET}/versions/{version}", doi, {"excludeFiles": "true"})["data"]

    def set_metadata(self, doi: str, metadata: dict[str, Any]) -> None:
        self._call("PUT", f"{_DATASET}/versions/:draft", doi, json=metadata)

    def files(self, doi: str, version: str = ":latest") -> list[File]:
        # In one answer. The server sorts by name alone, so pages could skip or repeat files of one name.
        answer = self._call("GET", f"{_DATASET}/versions/{version}/files", doi, timeout=UPLOAD_TIMEOUT)
        if len(answer["data"]) < answer.get("totalCount", 0):
            raise DataverseError(f"{self.server} listed only {len(answer['data']):,} of the files of {doi}.")
        return [File.from_record(record) for record in answer["data"]]

    def upload(self, doi: str, path: str, source: Path, replacing: File | None, restrict: bool) -> File:
        folder, _, name = path.rpartition("/")
        details: dict[str, Any] = {"directoryLabel": folder, "tabIngest": "false", "restrict": restrict}
        if replacing:  # it inherits nothing
            details |= {"forceReplace": True, "description": replacing.description, "categories": replacing.categories}
        parts = {"file": (name, source.read_bytes()), "jsonData": (None, json.dumps(details))}
        target = (f"/api/files/{replacing.id}/replace", None) if replacing else (f"{_DATASET}/add", doi)
        return File.from_record(self._call("POST", *target, files=parts, timeout=UPLOAD_TIMEOUT)["data"]["files"][0])

    def delete(self, file: File) -> None:
        self._call("DELETE", f"/api/files/{file.id}")

    def publish(self, doi: str) -> None:
        self._call("POST", f"{_DATASET}/actions/:publish", doi, {"type": "major"})

    def wait_until_free(self, doi: str) -> bool:
        """Wait for the dataset's locks to go, and say whether there were any."""
        deadline, waited = time.monotonic() + LONGEST_WAIT, False
        while locks := {lock["lockType"] for lock in self._call("GET", f"{_DATASET}/locks", doi)["data"]}:
            if locks & _NEEDS_A_PERSON or time.monotonic() > deadline:
                raise SensicorpusError(f"{doi} is locked ({', '.join(sorted(locks))}). Ask the server's curators.")
            time.sleep(POLL_SECONDS)
            waited = True
        return waited

    def download_headers(self) -> dict[str, str]:
        return {http.TOKEN_HEADER: self._token} if self._token else {}

    def file_url(self, file: File) -> str:
        return f"{self.server}/api/access/datafile/{file.id}?format=original"

    def _call(
        self, method: str, path: str, doi: str | None = None, query: dict[str, Any] | None = None, **options: Any
    ) -> dict[str, Any]:
        """A read is retried freely. A write is retried only on 429, when it is known not to have been carried out."""
        options = {"params": {"persistentId": doi, **(query or {})}, "timeout": http.TIMEOUT} | options
        failures = 0
        while True:
            try:
                # A redirect would carry the token to wherever it points.
                response = self._session.request(method, self.server + path, allow_redirects=not self._token, **options)
                response.raise_for_status()
                return self._envelope(response, path)
            except requests.RequestException as error:
                failures += 1
                status = None if error.response is None else error.response.status_code
                repeatable = status == 429 or (method == "GET" and http.may_pass(error))
                if not repeatable or failures >= self.attempts:
                    uncertain = not http.never_connected(error) and (status or 500) >= 500
                    raise DataverseError(self._explain(error, path), status, uncertain) from None
                time.sleep(http.pause(failures, error.response))

    def _envelope(self, response: requests.Response, path: str) -> dict[str, Any]:
        if response.is_redirect:
            raise DataverseError(f"{self.server} redirects elsewhere. Give the server's own address.")
        try:
            if "data" in (answer := json.loads(response.content)) or answer["status"] == "OK":
                return answer
        except (ValueError, KeyError, TypeError):
            pass
        raise DataverseError(f"{self.server}{path} did not answer as Dataverse does.", response.status_code, True)

    def _explain(self, error: requests.RequestException, path: str) -> str:
        detail = ""
        if error.response is not None:
            detail = http.message_in(error.response, self.download_headers().values())
            detail = detail or "A proxy or firewall answered, not Dataverse."
        return f"{self.server}{path}: {http.describe(error)}. {detail}".strip()
