import multiprocessing
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from sensicorpus.formats.extraction import ExtractOptions, extract
from sensicorpus.support.isolation import Failure, run_limited


@pytest.mark.parametrize(
    "function, arguments, seconds, reason",
    [
        (time.sleep, (60,), 0.2, "timeout"),
        (sum, (range(10**15),), 0.2, "timeout"),
        (os._exit, (1,), 60, "crash"),
        (bytearray, (2**30,), 60, "out_of_memory"),
        (int, ("x",), 60, "unreadable"),
    ],
)
def test_a_failure_is_named_and_the_next_call_works(function, arguments, seconds, reason):
    with pytest.raises(Failure, match=reason):
        run_limited(function, arguments, seconds, 300)
    assert run_limited(abs, (-1,), 60, 300) == 1


def test_the_child_is_reused():
    assert run_limited(os.getpid, (), 60, 300) == run_limited(os.getpid, (), 60, 300) != os.getpid()


def test_threads_get_their_own_answers():
    with ThreadPoolExecutor(3) as pool:
        results = pool.map(lambda number: extract("a.txt", b"%d" % number, ExtractOptions()), range(30))
        assert [documents[0].text for documents in results] == [str(number) for number in range(30)]


def test_a_daemonic_worker_can_extract():
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.apply(extract, ("a.txt", b"Some words.", ExtractOptions()))[0].text == "Some words."


def test_a_busy_child_dies_with_its_killed_parent():
    code = """
import os, time
from sensicorpus.support.isolation import run_limited
print(run_limited(os.getpid, (), 60, 300), flush=True)
run_limited(time.sleep, (60,), 60, 300)
"""
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) as parent:
        child = parent.stdout.readline().decode().strip()
        time.sleep(0.2)
        parent.kill()

    def is_running():
        state = subprocess.run(["ps", "-o", "stat=", "-p", child], capture_output=True, text=True).stdout.strip()
        return state[:1] not in ("", "Z")

    for _ in range(100):
        if not is_running():
            break
        time.sleep(0.1)
    assert not is_running()


def test_an_interrupt_ends_the_calls_of_other_threads():
    code = """
import os, signal, threading, time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from sensicorpus.support.isolation import Failure, interruptible, run_limited

def read_slowly():
    run_limited(abs, (1,), 60, 300)
    threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
    for _ in range(2):
        with suppress(Failure):
            run_limited(time.sleep, (3600,), 3600, 300)

with suppress(KeyboardInterrupt), interruptible(), ThreadPoolExecutor(1) as pool:
    pool.submit(read_slowly).result()
assert run_limited(abs, (-1,), 60, 300) == 1
"""
    assert subprocess.run([sys.executable, "-c", code], timeout=120).returncode == 0


def test_a_failure_keeps_the_exception():
    with pytest.raises(Failure) as caught:
        run_limited(int, ("x",), 60, 300)
    assert caught.value.detail == "ValueError: invalid literal for int() with base 10: 'x'"


def test_memory_is_limited_where_the_system_refuses_to():
    """As macOS does. The child that is changed here dies of it."""
    refuse = """
import resource
resource.setrlimit(resource.RLIMIT_DATA, (resource.getrlimit(resource.RLIMIT_DATA)[1],) * 2)
def refuse(*_): raise ValueError("current limit exceeds maximum limit")
resource.setrlimit = refuse
"""
    run_limited(exec, (refuse, {}), 60, 300)
    with pytest.raises(Failure, match="out_of_memory"):
        run_limited(exec, ("import time; held = b'x' * (400 * 2**20); time.sleep(20)", {}), 60, 300)
