"""Run batches on this machine's cores or on a Dask cluster, behind one interface."""

import multiprocessing
import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from itertools import chain, islice
from typing import TypeVar

from sensicorpus.errors import SensicorpusError, require_extra

Batch = TypeVar("Batch")
Result = TypeVar("Result")


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def map_batches(
    work: Callable[[Batch], Result], batches: Iterable[Batch], workers: int | None = None, scheduler: str | None = None
) -> Iterator[Result]:
    """Like `map`, in parallel and in order, with only a few batches in memory. `work` must be picklable."""
    workers = workers or core_count()
    batches = iter(batches)
    first = list(islice(batches, 2))
    if scheduler is None and (workers == 1 or len(first) < 2):
        yield from map(work, chain(first, batches))
        return
    with _executor(workers, scheduler) as (executor, slots):
        pending: deque[Future[Result]] = deque()
        try:
            for batch in chain(first, batches):
                pending.append(executor.submit(work, batch))
                if len(pending) >= 4 * slots:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        except BrokenExecutor as error:
            raise SensicorpusError("A worker was killed, perhaps for lack of memory. Lower `workers`.") from error
        finally:
            for future in pending:
                future.cancel()


@contextmanager
def _executor(workers: int, scheduler: str | None) -> Iterator[tuple[Executor, int]]:
    if scheduler is None:
        # Not fork: Arrow and ONNX Runtime have threads running by now.
        with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _die_with_parent) as pool:
            yield pool, workers
        return
    require_extra("cluster", "distributed", purpose="A scheduler address")
    from distributed import Client

    try:
        client = Client(scheduler, set_as_default=False)
    except (OSError, ValueError) as error:
        raise SensicorpusError(f"No Dask scheduler answers at {scheduler}: {error}") from error
    with client:
        yield client.get_executor(pure=False), max(workers, sum(client.nthreads().values()))


def _die_with_parent() -> None:
    """A killed build must not leave its workers behind."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
