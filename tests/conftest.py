import os
import shutil
from urllib.parse import urlsplit

import pytest
import requests
from hypothesis import settings

from helpers.projects import build, new_project
from sensicorpus.stages.corpus import Corpus
from sensicorpus.support import http

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--never-skip", action="store_true", help="Count a skipped test as a failed one.")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--never-skip"):
        report.outcome, report.longrepr = "failed", f"This test may not be skipped. {report.longrepr[2]}"
    return report


@pytest.fixture(autouse=True, scope="session")
def private_cache(tmp_path_factory):
    os.environ["SENSICORPUS_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(autouse=True)
def loopback_only(monkeypatch):
    """Our own requests never leave this machine, and their retries do not keep a test waiting."""
    send = requests.Session.send

    def guarded(session, request, **options):
        if request.headers["User-Agent"].startswith("sensicorpus"):
            assert http.is_loopback(urlsplit(request.url).hostname), f"a test asked for {request.url}"
        return send(session, request, **options)

    monkeypatch.setattr(requests.Session, "send", guarded)
    monkeypatch.setattr(http, "FIRST_PAUSE", 0.001)


@pytest.fixture(scope="session")
def built_sample(tmp_path_factory, private_cache):
    """The sample corpus, built once. Tests that change it take `sample`."""
    return build(new_project(tmp_path_factory.mktemp("sample")), "sample")


@pytest.fixture
def sample(built_sample, tmp_path, monkeypatch):
    root = shutil.copytree(built_sample.root, tmp_path / "project")
    monkeypatch.chdir(root)
    return Corpus.open("sample", root)


@pytest.fixture
def project(tmp_path, monkeypatch):
    """An unbuilt project, in a folder whose name has a space and an accent."""
    root = new_project(tmp_path / "my café")
    monkeypatch.chdir(root)
    return root
