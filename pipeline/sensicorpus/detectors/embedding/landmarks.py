"""Sentences of the training documents that serve as landmarks among MiniLM's vectors.

A mean vector blurs a document's few telling sentences. Its likeness to each landmark keeps them apart.
"""

import numpy as np

from sensicorpus.detectors.embedding.encoder import WIDTH

MOST_LANDMARKS = 4000
UNRELATED = 0.25  # a cosine up to this counts as no likeness
NO_LANDMARKS = np.zeros((1, WIDTH), np.float32)


def choose_landmarks(documents: list[np.ndarray], seed: int) -> np.ndarray:
    """The mean of the documents' sentence vectors, and below it the directions of some of them from there."""
    vectors = np.concatenate(documents)
    if not len(vectors):
        return NO_LANDMARKS
    centre = vectors.mean(axis=0)
    chosen = np.random.default_rng(seed).permutation(len(vectors))[:MOST_LANDMARKS]
    return np.vstack([centre, _directions(vectors[chosen], centre)])


def likeness(vectors: np.ndarray, landmarks: np.ndarray) -> np.ndarray:
    cosines = _directions(vectors, landmarks[0]) @ landmarks[1:].T
    return np.maximum(cosines - UNRELATED, 0, out=cosines)


def _directions(vectors: np.ndarray, centre: np.ndarray) -> np.ndarray:
    return (vectors - centre) / np.linalg.norm(vectors - centre, axis=1, keepdims=True).clip(1e-9)
