"""Share sentences out as work."""

import math
from collections.abc import Iterable, Sequence

from sensicorpus.support.workers import batched

# Enough that reading the weights costs little beside the products, and few enough for the CPU's cache.
CHUNK_TOKENS = 400


def in_chunks(sentences: Sequence[Sequence[str]], places: Iterable[int], at_least: int) -> list[list[int]]:
    """`places` among the sentences, in about `at_least` lists or more.

    Longest first: a chunk's sentences then need the same precision, and the workers finish together.
    """
    order = sorted(places, key=lambda at: -len(sentences[at]))
    tokens = sum(len(sentences[at]) + 1 for at in order)
    count = at_least * math.ceil(tokens / (CHUNK_TOKENS * at_least)) or 1
    return list(batched(order, math.ceil(tokens / count), lambda at: len(sentences[at]) + 1))
