"""Run batches on this machine's cores or on a Dask cluster, behind one interface."""

import multiprocessing
import os
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from itertools import chain, islice
from typing import TypeVar

from sensicorpus.support.errors import SensicorpusError, require_extra
from sensicorpus.support.progress import warn

Item = TypeVar("Item")
Batch = TypeVar("Batch")
Result = TypeVar("Result")


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def map_batches(
    work: Callable[[Batch], Result],
    batches: Iterable[Batch],
    workers: int | None = None,
    scheduler: str | None = None,
    *,
    threads: bool = False,
) -> Generator[Result, None, None]:
    """Like `map`, in parallel and in order, with only a few batches in memory. `work` must be picklable.

    Local workers are processes, or `threads` for work that frees the interpreter's lock and has much to share.
    """
    workers = workers or core_count()
    batches = iter(batches)
    first = list(islice(batches, 2))
    if not scheduler and (workers == 1 or len(first) < 2):
        yield from map(work, chain(first, batches))
        return
    with _cluster(scheduler, workers) if scheduler else _local_pool(workers, threads) as (executor, slots):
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
def _local_pool(workers: int, threads: bool) -> Iterator[tuple[Executor, int]]:
    context = multiprocessing.get_context("spawn")  # a fork would break the libraries' threads
    with ThreadPoolExecutor(workers) if threads else ProcessPoolExecutor(workers, context, _begin) as pool:
        yield pool, workers


@contextmanager
def _cluster(scheduler: str, workers: int) -> Iterator[tuple[Executor, int]]:
    require_extra("cluster", "distributed", purpose="A scheduler address")
    from distributed import Client, KilledWorker

    try:
        client = Client(scheduler, set_as_default=False)
    except (OSError, ValueError) as error:
        raise SensicorpusError(f"No Dask scheduler answers at {scheduler}: {error}") from error
    with client:
        if not (slots := sum(client.nthreads().values())):
            warn(f"The Dask scheduler at {scheduler} has no workers yet. Waiting for one.")
        try:
            yield client.get_executor(pure=False), max(workers, slots)
        except KilledWorker as error:
            raise SensicorpusError(
                f"One batch killed several Dask workers, perhaps for lack of memory: {error}"
            ) from error
        except CancelledError as error:
            raise SensicorpusError(f"The Dask scheduler at {scheduler} went away. Run again to go on.") from error


def _begin() -> None:
    # There is a worker for each core, so a library's own threads would only spin while they wait for one.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    _die_with_parent()


def _die_with_parent() -> None:
    """A killed build must not leave its workers behind."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def batched(items: Iterable[Item], limit: int, size: Callable[[Item], int] = lambda item: 1) -> Iterator[list[Item]]:
    """Consecutive items, in lists that end once their sizes reach `limit`."""
    batch: list[Item] = []
    total = 0
    for item in items:
        batch.append(item)
        total += size(item)
        if total >= limit:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch
