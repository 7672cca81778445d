import hashlib
import json
import random
import subprocess
import sys
import time

import pytest
import requests

from helpers.servers import file_server
from sensicorpus.support import http
from sensicorpus.support.downloads import Downloader, Remote, Unavailable, starts_with

CONTENT = b"%PDF-" + random.Random(0).randbytes(200_000)
HASHES = {"sha256": hashlib.sha256(CONTENT).hexdigest()}


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(http, "TIMEOUT", (5, 0.5))
    with file_server() as state:
        state.files["/a.pdf"] = state.files["/second/a.pdf"] = CONTENT
        yield state


def remote(server, hashes=HASHES):
    return Remote(
        "a.pdf", [f"{server.url}/a.pdf", f"{server.url}/second/a.pdf"], hashes, check=starts_with(b"%PDF-", "a PDF")
    )


@pytest.mark.parametrize("faults", [["drop"] * 8, ["stall"], ["redirect"], [429, 503], ["drop", "no ranges"]])
def test_passing_faults_are_overcome_at_the_same_location(server, tmp_path, faults):
    server.faults["/a.pdf"] = list(faults)
    assert Downloader(tmp_path).fetch(remote(server)).read_bytes() == CONTENT
    assert [path for path, _ in server.requests] == ["/a.pdf"] * (len(faults) + ("no ranges" not in faults))
    assert ("Range" in server.requests[-1][1]) == (faults[0] in ("drop", "stall"))
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.pdf", "downloads.json"]


@pytest.mark.parametrize(("faults", "requests_made"), [([403], 1), ([404], 1), (["html"], 1), ([500] * 9, 5)])
def test_lasting_faults_move_on_to_the_next_location(server, tmp_path, faults, requests_made):
    server.faults["/a.pdf"] = faults
    assert Downloader(tmp_path).fetch(remote(server, {})).read_bytes() == CONTENT
    assert len(server.requests) == requests_made + 1
    assert json.loads((tmp_path / "downloads.json").read_text())["a.pdf"] == HASHES | {
        "from": f"{server.url}/second/a.pdf"
    }


def test_a_file_that_cannot_be_had_says_what_was_tried_and_where_to_put_it(server, tmp_path):
    server.faults["/a.pdf"], server.files["/second/a.pdf"] = [403], CONTENT + b"!"
    with pytest.raises(Unavailable, match=f"(?s)a.pdf: HTTP 403.*second/a.pdf: its sha256 is.*{tmp_path}/a.pdf"):
        Downloader(tmp_path).fetch(remote(server))
    assert not list(tmp_path.iterdir())


def test_a_recorded_hash_is_enforced_and_a_wrong_copy_is_left_alone(server, tmp_path):
    path = Downloader(tmp_path).fetch(remote(server, {}))
    Downloader(tmp_path).fetch(remote(server, {}))
    assert len(server.requests) == 1
    path.write_bytes(b"%PDF- another")
    with pytest.raises(Unavailable, match="Move it away"):
        Downloader(tmp_path).fetch(remote(server, {}))
    assert path.read_bytes() == b"%PDF- another"


def test_a_mirror_goes_first_as_a_url_or_a_folder(server, tmp_path):
    Downloader(tmp_path / "one", f"{server.url}/second").fetch(remote(server))
    assert Downloader(tmp_path / "two", str(tmp_path / "one")).fetch(remote(server)).read_bytes() == CONTENT
    assert [path for path, _ in server.requests] == ["/second/a.pdf"]
    assert server.requests[0][1]["User-Agent"].startswith("sensicorpus/")


def test_a_killed_download_resumes(server, tmp_path):
    server.faults["/a.pdf"] = ["stall"]
    code = "import sys, pathlib; from sensicorpus.support.downloads import *; "
    code += "Downloader(pathlib.Path(sys.argv[1])).fetch(Remote('a.pdf', [sys.argv[2]]))"
    with subprocess.Popen([sys.executable, "-c", code, tmp_path, f"{server.url}/a.pdf"]) as process:
        while process.poll() is None and sum(p.stat().st_size for p in tmp_path.glob(".*.part")) < len(CONTENT) // 2:
            time.sleep(0.02)
        process.kill()
    assert not (tmp_path / "a.pdf").exists()
    assert Downloader(tmp_path).fetch(remote(server)).read_bytes() == CONTENT
    assert server.requests[-1][1]["Range"] == f"bytes={len(CONTENT) // 2}-"


@pytest.mark.parametrize(("asked", "seconds"), [("7", 7), ("86400", http.LONGEST_PAUSE), ("soon", 0.004)])
def test_retry_after_is_honoured_within_a_bound(asked, seconds):
    response = requests.Response()
    response.headers["Retry-After"] = asked
    assert http.pause(3, response) == seconds
