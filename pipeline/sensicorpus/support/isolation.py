"""Run a function in a child process that has a time and a memory limit, and that is reused until it dies.

The child is a plain subprocess, since the daemonic workers of a cluster may not use multiprocessing.
"""

import os
import pickle
import resource
import signal
import subprocess
import sys
import threading
import time
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

import psutil

from sensicorpus.support.errors import SensicorpusError

Result = TypeVar("Result")

# There is a child for each core, and each idle thread of NumPy's would count against its memory.
_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
_OVER_MEMORY = 86
_ENDINGS = {-signal.SIGALRM: "timeout", _OVER_MEMORY: "out_of_memory"}
_LONGEST_DETAIL = 300

_children = threading.local()
_started: "weakref.WeakSet[_Child]" = weakref.WeakSet()
_interrupted = threading.Event()
# In a child, the time limit of the call that it is serving.
_seconds = 0.0
# And its memory limit, where the system refuses to enforce one.
_watched_bytes: int | None = None


class Failure(Exception):
    """A call gave no result. The reason is "timeout", "crash", "out_of_memory" or, for an exception, "unreadable"."""

    def __init__(self, reason: str, detail: str = "") -> None:
        super().__init__(reason, detail)
        self.reason, self.detail = reason, detail


def run_limited(function: Callable[..., Result], arguments: tuple[Any, ...], seconds: float, memory_mb: int) -> Result:
    """The function's result. Raises Failure if it raises, hangs, crashes or runs out of memory."""
    if _interrupted.is_set():
        raise KeyboardInterrupt
    child: _Child | None = getattr(_children, "child", None)
    if child is None or not child.is_usable():
        child = _children.child = _Child()
    result = child.call((function, arguments, seconds, memory_mb))
    if isinstance(result, Failure | SensicorpusError):
        raise result
    return result


def describe(error: BaseException) -> str:
    """An exception's type and message, on one line that can be stored."""
    line = " ".join(f"{type(error).__name__}: {error}".split()).removesuffix(":")
    return line[:_LONGEST_DETAIL].encode(errors="backslashreplace").decode()


@contextmanager
def interruptible() -> Iterator[None]:
    """Let Ctrl-C end the calls of other threads too, which could go on for hours. Their children never see it."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGINT, _interrupt)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)
        _interrupted.clear()


def _interrupt(*_: object) -> None:
    _interrupted.set()
    for child in list(_started):
        child.process.kill()
    raise KeyboardInterrupt


def restart_clock() -> None:
    """Give the running call its whole time limit again. The alarm's default action ends even a hang in C code."""
    if _seconds:
        signal.setitimer(signal.ITIMER_REAL, _seconds)


class _Child:
    def __init__(self) -> None:
        self.origin = _origin()
        self.has_started = False
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"from {__name__} import _serve; _serve({os.getpid()})"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | _ONE_THREAD | {"PYTHONPATH": os.pathsep.join(sys.path)},
            start_new_session=True,
        )
        self.stop = weakref.finalize(self, _kill, self.process, os.getpid())
        _started.add(self)
        assert self.process.stdin and self.process.stdout
        self.requests, self.replies = self.process.stdin, self.process.stdout

    def is_usable(self) -> bool:
        return self.origin == _origin() and self.process.poll() is None

    def call(self, request: tuple[Any, ...]) -> Any:
        # Otherwise a broken install would look like a folder of broken documents.
        if not (self.has_started or self.replies.read(1)):
            raise SensicorpusError("The process that reads documents did not start. Its error is above.")
        self.has_started = True
        try:
            pickle.dump(request, self.requests)
            self.requests.flush()
            return pickle.load(self.replies)
        except (EOFError, OSError, pickle.UnpicklingError):
            self.stop()
            status = self.process.returncode
            return Failure(_ENDINGS[status]) if status in _ENDINGS else Failure("crash", f"exit status {status}")
        except BaseException:
            self.stop()
            raise


def _origin() -> tuple[object, ...]:
    """What a child inherits and depends on. When it changes, a new child is needed."""
    return os.getpid(), *map(os.environ.get, ("PATH", "SENSICORPUS_CACHE", "XDG_CACHE_HOME"))


def _kill(process: subprocess.Popen[bytes], owner: int) -> None:
    if os.getpid() != owner:
        return
    if process.returncode is None:
        with suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
    with suppress(OSError), process:
        pass  # Leaving the block closes the pipes and waits.


def _serve(parent: int) -> None:
    global _seconds
    replies = os.fdopen(os.dup(1), "wb")
    # Libraries print warnings about bad files, which would break the replies and the progress bar.
    for stream in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    threading.Thread(target=_watch, args=(parent,), daemon=True).start()
    replies.write(b"!")
    while True:
        replies.flush()
        _limit_memory(None)
        function, arguments, _seconds, memory_mb = pickle.load(sys.stdin.buffer)
        _limit_memory(memory_mb * 2**20)
        restart_clock()
        reply = _outcome(function, arguments)
        signal.setitimer(signal.ITIMER_REAL, 0)
        pickle.dump(reply, replies)


def _limit_memory(limit: int | None) -> None:
    global _watched_bytes
    hard = resource.getrlimit(resource.RLIMIT_DATA)[1]
    _watched_bytes = None
    try:
        resource.setrlimit(resource.RLIMIT_DATA, (hard if limit is None else limit, hard))
    except (ValueError, OSError):  # As on macOS.
        _watched_bytes = limit


def _outcome(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    try:
        return function(*arguments)
    except SensicorpusError as problem:
        return problem
    except MemoryError as error:
        return Failure("out_of_memory", describe(error))
    except ModuleNotFoundError as error:
        return SensicorpusError(f'Reading documents needs {error.name}: run pip install ".[build]".')
    except Exception as error:
        return Failure("unreadable", describe(error))


def _watch(parent: int) -> None:
    """End this child along with its parent, or once it has passed a limit that the system does not keep."""
    while os.getppid() == parent:
        if (limit := _watched_bytes) and psutil.Process().memory_info().rss > limit:
            os._exit(_OVER_MEMORY)
        time.sleep(0.05 if limit else 0.2)
    os.killpg(0, signal.SIGKILL)
