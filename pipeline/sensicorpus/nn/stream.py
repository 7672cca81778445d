"""Run a model over a corpus batch by batch: only on what the cache lacks, on local threads or on a Dask cluster."""

import json
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from typing import NamedTuple

from sensicorpus.nn.chunks import in_chunks
from sensicorpus.support.cache import Cache
from sensicorpus.support.workers import core_count, map_batches

Sentences = Sequence[Sequence[str]]

# Chunks are saved in order, and a worker is given four ahead. So with this many a kill costs at most 4% of a batch.
CHUNKS_FOR_A_WORKER = 100


class Answer(NamedTuple):
    value: str
    cached: bool


def cached_answers(
    work: Callable[[Sentences], list[str]],
    batches: Iterable[Sentences],
    cache: Cache,
    workers: int | None = None,
    scheduler: str | None = None,
    chunks_for_a_worker: int = CHUNKS_FOR_A_WORKER,
) -> Iterator[list[Answer]]:
    """One list for each batch, in order. A run that was killed goes on where it stopped. `work` must be picklable."""
    at_least = chunks_for_a_worker * (workers or core_count())
    sent: deque[tuple[list[str], dict[int, Answer], list[int]]] = deque()

    def chunks() -> Iterator[Sentences]:
        for batch in batches:
            keys = [json.dumps(words) for words in batch]
            answers = {at: Answer(value, True) for at, value in enumerate(map(cache.get, keys)) if value is not None}
            missing = [at for at in range(len(batch)) if at not in answers]
            # A batch with nothing to do sends an empty chunk, which keeps its turn and bounds the reading ahead.
            for places in in_chunks(batch, missing, at_least) or [[]]:
                sent.append((keys, answers, places))
                yield [batch[at] for at in places]

    with closing(map_batches(work, chunks(), workers, scheduler, threads=True)) as done:
        for values in done:
            keys, answers, places = sent.popleft()
            cache.put((keys[at], value) for at, value in zip(places, values, strict=True))
            answers.update((at, Answer(value, False)) for at, value in zip(places, values, strict=True))
            if len(answers) == len(keys):
                yield [answers[at] for at in range(len(keys))]
