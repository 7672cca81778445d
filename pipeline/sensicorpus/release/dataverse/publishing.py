"""Make a Dataverse dataset hold a release, in steps that are safe to repeat after a crash at any point.

Each step is written to the record before it is sent. So a rerun knows a dataset or a file for its own even if the
server's answer never came.
"""

import json
import re
import secrets
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from sensicorpus.release.dataverse import metadata
from sensicorpus.release.dataverse.client import Dataverse, DataverseError, File
from sensicorpus.release.manifest import MANIFEST, Release
from sensicorpus.release.versions import rows_digest
from sensicorpus.support import http
from sensicorpus.support.errors import SensicorpusError, listing
from sensicorpus.support.files import file_hash, write_json
from sensicorpus.support.progress import bar


@dataclass
class Record:
    """What published.json remembers."""

    server: str
    doi: str | None = None
    marker: str | None = None  # put in the dataset's metadata, to find it again if its DOI was never heard
    described: dict[str, Any] = field(default_factory=dict)  # the metadata that was last sent
    file_ids: list[int] = field(default_factory=list)  # the files that we uploaded
    sending: dict[str, str] = field(default_factory=dict)  # the checksums of an upload that has had no answer
    sending_path: str = ""
    released: dict[str, str] = field(default_factory=dict)  # our last published version, and a hash of its rows
    restricted: list[str] = field(default_factory=list)  # the paths that were so when they were last seen


@dataclass(frozen=True)
class Step:
    action: str  # add, replace or delete
    path: str
    file: File | None = None
    restrict: bool = False


class Publisher:
    def __init__(self, api: Dataverse, release: Release, record_path: Path, collection: str, contact: str) -> None:
        self._api, self._release, self._record_path, self._collection = api, release, record_path, collection
        try:
            self.record = Record(**json.loads(record_path.read_bytes())) if record_path.exists() else Record(api.server)
        except (ValueError, TypeError) as error:
            raise SensicorpusError(f"{record_path} cannot be read: {error}") from error
        if self.record.server != api.server and (self.record.doi or self.record.marker):
            raise SensicorpusError(f"{record_path} is about {self.record.server}. Move it away to publish elsewhere.")
        self.record.server = api.server
        # The manifest goes last, so that a half-sent draft never describes files that it lacks.
        self._paths = [*release.manifest["files"], MANIFEST]
        if unfit := [path for path in self._paths if not re.fullmatch(r"[A-Za-z0-9_./-]+", path)]:
            raise SensicorpusError(f"Dataverse takes only ASCII in folder names. Rename the type in {unfit[0]}.")
        about = release.manifest["about"]
        self._this_release = {"version": about["version"], "rows": rows_digest(release.folder)}
        if self.record.released.get("version") == about["version"] and self.record.released != self._this_release:
            raise SensicorpusError(
                f"Version {about['version']} is published already, with other rows. Raise export.version."
            )
        self._contact = contact
        self._fields = metadata.described_fields(about, contact)
        self._licence = metadata.choose_licence(about["licence"], api.licences())
        self._described = {item["typeName"]: item["value"] for item in self._fields} | {"license": self._licence}
        if self.record.marker and not self.record.doi:
            self.record.doi = self._find_by_marker()

    def plan(self) -> list[Step]:
        """What differs between the release and the dataset."""
        present = self._api.files(self.record.doi) if self.record.doi else []
        self._recognise_unanswered_upload(present)
        ours = {file.path: file for file in present if file.id in self.record.file_ids}
        theirs = {file.path: file for file in present if file.id not in self.record.file_ids}
        if clashes := [path for path in self._paths if path in theirs and not self._matches(theirs[path])]:
            raise SensicorpusError(
                f"Someone else uploaded {listing(clashes)} to the dataset. Move or delete them there."
            )
        # Access is never widened. Where anything is restricted, a new file may hold the same text.
        self.record.restricted = sorted(
            {file.path for file in present if file.restricted}
            | {*self.record.restricted} - {file.path for file in present}
        )
        steps = [Step("delete", path, file) for path, file in ours.items() if path not in self._paths]
        for path in self._paths:
            if path not in theirs and not (path in ours and self._matches(ours[path])):
                restrict = ours[path].restricted if path in ours else bool(self.record.restricted)
                steps.append(Step("replace" if path in ours else "add", path, ours.get(path), restrict))
        return steps

    def metadata_differs(self) -> bool:
        return bool(self.record.doi) and self.record.described != self._described

    def upload(self) -> str:
        """Bring the draft in line with the release, check every checksum, and return the DOI."""
        doi = self.record.doi or self._create()
        self._persist(doi, lambda: self._carry_out(doi))
        if left := self.plan():
            raise SensicorpusError(f"These files on the server differ from ours: {listing(s.path for s in left)}.")
        return doi

    def release(self, doi: str) -> str:
        """Publish the draft, wait until that has really happened, and return the version number."""

        def publish_draft() -> None:
            if self._api.version(doi)["versionState"] == "DRAFT":
                self._api.publish(doi)

        self._persist(doi, publish_draft)
        for failures in range(1, http.ATTEMPTS + 1):
            self._api.wait_until_free(doi)
            if (version := self._api.version(doi))["versionState"] == "RELEASED":
                self.record.released = self._this_release
                self._save()
                return f"{version['versionNumber']}.{version['versionMinorNumber']}"
            time.sleep(http.pause(failures))
        raise SensicorpusError(f"The server took the request, but {doi} is still a draft. See its page for the reason.")

    def _persist(self, doi: str, work: Callable[[], None]) -> None:
        """Repeat work that starts by looking at the server, while it fails for a lock or a passing reason."""
        for failures in range(1, http.ATTEMPTS + 1):
            self._api.wait_until_free(doi)
            try:
                return work()
            except DataverseError as error:
                # A lock shows only as a vague 400 or 403, and may be gone by the time we look.
                if failures == http.ATTEMPTS or not (error.uncertain or error.status in (400, 403, 409)):
                    raise
                time.sleep(http.pause(failures))
        return None

    def _create(self) -> str:
        self.record.marker = self.record.marker or f"sensicorpus-{secrets.token_hex(8)}"
        self.record.described = self._described
        self._save()
        body = metadata.new_dataset(self._fields, self._licence, self.record.marker)
        self.record.doi = self._api.create(self._collection, body)
        self._save()
        return self.record.doi

    def _find_by_marker(self) -> str | None:
        # The search index lags behind, so the collection itself is read, newest dataset first.
        for doi in bar(self._api.datasets_in(self._collection)[::-1], label="looking for our draft", unit="datasets"):
            try:
                if str(self.record.marker) in json.dumps(self._api.version(doi)):
                    return doi
            except DataverseError as error:
                if error.status not in (401, 403, 404):  # someone else's draft
                    raise
        return None

    def _carry_out(self, doi: str) -> None:
        steps = self.plan()
        self._save()
        if self.metadata_differs():
            changed = [item for item in self._fields if self.record.described.get(item["typeName"]) != item["value"]]
            self._api.set_metadata(doi, metadata.updated(self._api.version(doi), changed, self._licence, self._contact))
            self.record.described = self._described
            self._save()
        for step in bar(steps, label="publish", unit="files"):
            self._api.wait_until_free(doi)
            if step.action == "delete" and step.file:
                self._api.delete(step.file)
            else:
                self._send(doi, step)

    def _send(self, doi: str, step: Step) -> None:
        source = self._release.folder / step.path
        self.record.sending_path = step.path
        self.record.sending = {name: file_hash(source, name) for name in ("md5", "sha1", "sha256", "sha512")}
        self._save()
        sent = self._api.upload(doi, step.path, source, step.file, step.restrict)
        self.record.file_ids.append(sent.id)
        self.record.sending, self.record.sending_path = {}, ""
        self._save()
        if step.restrict and not sent.restricted:
            self._api.delete(sent)
            raise SensicorpusError(
                f"The server would not restrict {step.path}, so it was taken out of the draft again."
            )
        if sent.path != step.path or not self._matches(sent):
            raise DataverseError(
                f"{step.path} arrived as {sent.path} with the checksum {sent.checksum}.", uncertain=True
            )

    def _recognise_unanswered_upload(self, present: list[File]) -> None:
        for file in present:
            same_name = re.sub(r"-\d+(?=\.\w+$)", "", file.path) == self.record.sending_path
            if (
                same_name
                and self.record.sending.get(file.algorithm) == file.checksum
                and file.id not in self.record.file_ids
            ):
                self.record.file_ids.append(file.id)

    def _matches(self, file: File) -> bool:
        return file_hash(self._release.folder / file.path, file.algorithm) == file.checksum

    def _save(self) -> None:
        write_json(self._record_path, asdict(self.record))
