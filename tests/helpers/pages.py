"""Use the pages as a person would: in Chromium against the command's own server, or form by form in this process."""

import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from itertools import takewhile

import lxml.html
import pytest
from playwright.sync_api import sync_playwright

from sensicorpus.app import server
from sensicorpus.app.access import Access
from sensicorpus.workflows.workbench import Workbench


@contextmanager
def running(*arguments, port=0):
    """Yields the process and the links that it prints."""
    command = [sys.executable, "-m", "sensicorpus", *map(str, arguments), "--port", str(port), "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            lines = takewhile(lambda line: "Ctrl+C" not in line, process.stdout)
            yield process, re.findall(r"http://\S+", "".join(lines))
        finally:
            process.kill()


@contextmanager
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not program:
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


def press(page, key):
    with page.expect_navigation():
        page.keyboard.press(key)


class Page:
    def __init__(self, person, response):
        self.person, self.status, self.address = person, response.status_code, response.request.full_path.rstrip("?")
        self.tree = lxml.html.fromstring(response.text)
        self.text = " ".join(self.tree.text_content().split())

    def texts(self, xpath):
        return [element.text_content() for element in self.tree.xpath(xpath)]

    def submit(self, button, **fields):
        """Press the first button with these words, as a browser would."""
        (element, *_) = (each for each in self.tree.iter("button") if button in each.text_content())
        form = (
            self.tree.get_element_by_id(element.get("form"))
            if element.get("form")
            else next(element.iterancestors("form"))
        )
        pressed = {element.get("name"): element.get("value")} if element.get("name") else {}
        data = {name: [value for key, value in form.form_values() if key == name] for name, _ in form.form_values()}
        answer = self.person.client.post(
            form.get("action") or self.address, data=data | pressed | fields, follow_redirects=True
        )
        return Page(self.person, answer)

    def follow(self, words):
        return self.person.open(next(link.get("href") for link in self.tree.iter("a") if words in link.text_content()))


class Person:
    def __init__(self, app, access, name, role):
        self.client = app.test_client()
        self.link = f"/enter/{access.token(name, role)}"
        self.open(self.link)

    def open(self, address, **options):
        return Page(self, self.client.get(address, follow_redirects=True, **options))


def office(corpus, *users, host="127.0.0.1"):
    """A signed-in Person for each NAME:ROLE, all on one server."""
    access = Access.create(corpus.root, corpus.name, host, users, "curator")
    app = server.create_app(Workbench(corpus), access)
    return [Person(app, access, *person) for person in access.people]
