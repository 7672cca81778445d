"""A loopback stand-in for Dataverse, with the behaviour that its API guide documents."""

import copy
import hashlib
import io
import json
import random
import re
import threading
from contextlib import contextmanager
from urllib.parse import parse_qsl, urlsplit

from werkzeug.formparser import parse_form_data

from helpers.servers import Handler, file_server, serving

TOKEN = "0f0f0f0f-test-token"
LICENCES = [{"name": "CC BY 4.0", "uri": "http://creativecommons.org/licenses/by/4.0", "active": True}]


class Refusal(Exception):
    pass


class Dataset:
    def __init__(self, metadata):
        self.draft, self.released = {"metadata": metadata, "files": []}, []
        self.locks = []  # each look at the locks ends one

    def editable(self):
        if self.locks:
            raise Refusal(400, "Failed to add file to dataset.")
        self.draft = self.draft or copy.deepcopy(self.released[-1])
        return self.draft

    def version(self, name, has_token):
        if name in (":draft", ":latest") and self.draft and has_token:
            return self.draft
        number = len(self.released) if name in (":latest", ":latest-published") else name.removesuffix(".0")
        if not str(number).isdigit() or not 0 < int(number) <= len(self.released):
            raise Refusal(404, f"Dataset version {name} not found")
        return self.released[int(number) - 1]


class StandIn:
    """`before` and `after` may return a status to answer with in HTML, before or after a request takes effect."""

    def __init__(self, storage):
        self.storage, self.datasets, self.requests = storage, {}, []
        self.algorithm, self.validation_fails, self.corrupts = "MD5", False, False
        self.before = self.after = lambda method, path: None
        self._chance = random.Random(0)
        self.lock, self._last_id = threading.RLock(), 0

    def add_file(self, dataset, name, content, details):
        files, folder = dataset.editable()["files"], details.get("directoryLabel", "")
        if re.search(r'[:<>;#/"*|?\\]', name) or not re.fullmatch(r"[A-Za-z0-9_. /-]*", folder):
            raise Refusal(400, "File Name or Directory Name contains invalid characters")
        stem, ending = name.rsplit(".", 1)
        self._last_id += 1
        content += b"!" * self.corrupts
        digest = hashlib.new(self.algorithm.replace("-", ""), content).hexdigest()
        data = {"id": self._last_id, "filesize": len(content), "checksum": {"type": self.algorithm, "value": digest}}
        if ending in ("csv", "tsv", "xlsx") and str(details.get("tabIngest")).lower() != "false":
            data["originalFileName"], name, ending = name, f"{stem}.tab", "tab"
            dataset.locks += ["Ingest"] * 2
        taken, copies = {file["label"] for file in files if file.get("directoryLabel", "") == folder}, 0
        while name in taken:
            name = f"{stem}-{(copies := copies + 1)}.{ending}"
        record = {"label": name, "dataFile": data, "restricted": str(details.get("restrict")).lower() == "true"}
        record |= {key: details[key] for key in ("description", "categories", "directoryLabel") if details.get(key)}
        files.append(record)
        self.storage.files[f"/{data['id']}"] = content
        return files[-1]

    def is_restricted(self, file_id):
        files = (file for dataset in self.datasets.values() for each in dataset.released for file in each["files"])
        return any(file["restricted"] for file in files if file["dataFile"]["id"] == file_id)

    def handle(self, method, path, query, token, body):
        if token not in (None, TOKEN) or (method != "GET" and not token):
            raise Refusal(401, f"Bad api key '{token}'")
        if path == "/api/licenses":
            return LICENCES
        if path.endswith("/contents"):
            visible = [doi for doi, dataset in self.datasets.items() if token or dataset.released]
            return [
                {"type": "dataset", "protocol": "doi", "authority": "10.5072", "identifier": d[12:]} for d in visible
            ]
        if re.fullmatch(r"/api/dataverses/[\w-]+/datasets", path):
            fields = {field["typeName"] for field in body["datasetVersion"]["metadataBlocks"]["citation"]["fields"]}
            if not fields >= {"title", "author", "datasetContact", "dsDescription", "subject"}:
                raise Refusal(403, "Validation Failed")
            doi = f"doi:10.5072/FK2/T{len(self.datasets)}X{self.url.rsplit(':', 1)[1]}"
            self.datasets[doi] = Dataset(body["datasetVersion"])
            return {"id": len(self.datasets), "persistentId": doi}
        if found := re.fullmatch(r"/api/files/(\d+)(/replace)?", path):
            return self._change_file(int(found[1]), body if found[2] else None)
        if query.get("persistentId") not in self.datasets:
            raise Refusal(404, "Dataset with Persistent ID not found.")
        action = path.removeprefix("/api/datasets/:persistentId/")
        return self._on_dataset(self.datasets[query["persistentId"]], method, action, query, token, body)

    def _change_file(self, file_id, upload):
        for dataset in self.datasets.values():
            for file in (dataset.draft or dataset.released[-1])["files"]:
                if file["dataFile"]["id"] == file_id:
                    if upload and upload[1] == self.storage.files[f"/{file_id}"]:
                        raise Refusal(400, "You may not replace a file with a file that has duplicate content.")
                    dataset.editable()["files"].remove(file)
                    return {"files": [self.add_file(dataset, *upload)]} if upload else None
        raise Refusal(400, "The file is not in the latest version.")

    def _on_dataset(self, dataset, method, action, query, token, body):
        if action == "add":
            return {"files": [self.add_file(dataset, *body)]}
        if action == "locks":
            locks, dataset.locks = dataset.locks, dataset.locks[1:]
            if locks == ["finalizePublication"] and not self.validation_fails:
                dataset.released.append(dataset.draft | {"number": len(dataset.released) + 1})
                dataset.draft = None
            return [{"lockType": lock} for lock in locks[:1]]
        if action == "actions/:publish":
            if query.get("type") != "major" or dataset.locks or not dataset.draft:
                raise Refusal(403, "The dataset cannot be published now.")
            dataset.locks = ["finalizePublication"] * 2
            return {}
        if method == "PUT":
            if "files" in body:
                raise Refusal(400, "You may not add files via this api.")
            if not all("datasetContactEmail" in contact for contact in _contacts(body)):
                raise Refusal(403, "Validation Failed: Point of Contact E-mail is required.")
            dataset.editable()["metadata"] = body
            return body
        version = dataset.version(action.split("/")[1], bool(token))
        if action.endswith("/files"):
            # It sorts by name alone, so files of one name come in another order each time.
            files = sorted(version["files"], key=lambda file: (file["label"], self._chance.random()))
            start = int(query.get("offset", 0))
            return files[start : start + min(int(query["limit"]), 7) if "limit" in query else None], len(files)
        shown = copy.deepcopy(version["metadata"])
        for contact in _contacts(shown):  # as with :ExcludeEmailFromExport
            del contact["datasetContactEmail"]
        if "number" not in version or version is dataset.draft:
            return shown | {"versionState": "DRAFT"}
        return shown | {
            "versionState": "RELEASED",
            "versionNumber": version["number"],
            "versionMinorNumber": 0,
        }


def _contacts(metadata):
    fields = metadata["metadataBlocks"]["citation"]["fields"]
    return [contact for field in fields if field["typeName"] == "datasetContact" for contact in field["value"]]


class _Handler(Handler):
    def respond(self):
        state, url = self.server.state, urlsplit(self.path)
        raw = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        with state.lock:
            state.requests.append((self.command, self.path))
            if not self.headers["User-Agent"].startswith("sensicorpus/"):
                return self.answer(403, b"<html>Forbidden</html>")
            if status := state.before(self.command, url.path):
                return self.answer(status, b"<html>Trouble</html>", {"Location": state.storage.url + "/elsewhere"})
            if found := re.fullmatch(r"/api/access/datafile/(\d+)", url.path):
                assert url.query == "format=original"
                if state.is_restricted(int(found[1])) and self.headers["X-Dataverse-key"] != TOKEN:
                    return self.answer(403, b'{"status": "ERROR", "message": "Not authorized to access this object."}')
                return self.answer(303, headers={"Location": f"{state.storage.url}/{found[1]}"})
            try:
                data = state.handle(
                    self.command, url.path, dict(parse_qsl(url.query)), self.headers["X-Dataverse-key"], self._body(raw)
                )
            except Refusal as refusal:
                return self.answer(
                    refusal.args[0], json.dumps({"status": "ERROR", "message": refusal.args[1]}).encode()
                )
            if status := state.after(self.command, url.path):
                return self.answer(status, b"<html>Trouble</html>")
            envelope = {"data": data[0], "totalCount": data[1]} if isinstance(data, tuple) else {"data": data}
            return self.answer(
                201 if url.path.endswith("/datasets") else 200, json.dumps({"status": "OK"} | envelope).encode()
            )

    do_GET = do_POST = do_PUT = do_DELETE = respond

    def _body(self, raw):
        if not self.headers.get("Content-Type", "").startswith("multipart"):
            return json.loads(raw) if raw else None
        request = {
            "wsgi.input": io.BytesIO(raw),
            "CONTENT_LENGTH": str(len(raw)),
            "CONTENT_TYPE": self.headers["Content-Type"],
        }
        _, form, files = parse_form_data(request)
        return files["file"].filename, files["file"].read(), json.loads(form["jsonData"])


@contextmanager
def dataverse():
    with file_server() as storage, serving(_Handler, StandIn(storage)) as state:
        yield state
