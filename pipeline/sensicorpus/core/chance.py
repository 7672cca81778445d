"""Seeded draws that depend on each item alone, so that adding items does not reshuffle the others."""

import hashlib
from collections.abc import Iterable

import numpy as np


def lots(names: Iterable[object], *seed: object) -> np.ndarray:
    """For each name, a number between 0 and 1."""
    prefix = ":".join(map(str, seed))
    digests = b"".join(hashlib.blake2b(f"{prefix}:{name}".encode(), digest_size=8).digest() for name in names)
    return (np.frombuffer(digests, ">u8") >> np.uint64(11)) / 2.0**53
