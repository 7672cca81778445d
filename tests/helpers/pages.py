"""Start a command's server as a user would, and drive it in Chromium."""

import re
import shutil
import subprocess
import sys
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright


@contextmanager
def running(*arguments):
    """Yields the process and the first address that it prints."""
    command = [sys.executable, "-m", "sensicorpus", *map(str, arguments), "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process, next(found[0] for line in process.stdout if (found := re.search(r"http://\S+", line)))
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
    page.keyboard.press(key)
    settle(page)


def settle(page):
    page.wait_for_selector("body[aria-busy=false]")
