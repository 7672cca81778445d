"""Training steps of the batched recursive network beside a node-by-node one, on one thread.

python benchmarks/recursive_network.py RELEASE TYPE
"""

import sys
import time
from pathlib import Path

import sensicorpus
from sensicorpus import detectors
from sensicorpus.detectors.neural import networks, word_vectors
from sensicorpus.detectors.neural.recursive import RecursiveNetwork

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from helpers.node_by_node import plain_loss  # noqa: E402


def main(release: str, type: str) -> None:
    rows, detector = sensicorpus.load(release, type), detectors.create("RecNN")
    detector.state = word_vectors.prepare(set(), None, None)
    prepared, network = detector.prepare(rows), RecursiveNetwork(word_vectors.SIZE, networks.SIZE)
    vectors = dict(
        zip(
            dict.fromkeys(word.lower() for words in rows["tokens"] for word in words), prepared.vectors[1:], strict=True
        )
    )
    batches = prepared.batches[10::20]  # they are sorted by length, so this takes short and long ones alike
    rates = []
    for loss in (
        lambda batch: detector.loss(network, prepared, batch, 1.0),
        lambda batch: plain_loss(network, vectors, rows.iloc[batch[0]], 1.0),
    ):
        started = time.process_time()
        for batch in batches:
            loss(batch).backward()
        rates.append(sum(len(batch[0]) for batch in batches) / (time.process_time() - started))
    print(f"batched {rates[0]:,.0f} sentences a second, node by node {rates[1]:,.0f}: {rates[0] / rates[1]:.0f} times")


if __name__ == "__main__":
    main(*sys.argv[1:])
