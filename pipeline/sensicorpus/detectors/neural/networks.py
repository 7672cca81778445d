"""The thesis's context models: the LSTM, the recursive network, selective training and transfer."""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import torch
from torch import nn

from sensicorpus.detectors.base import Detector, sigmoid
from sensicorpus.detectors.metrics import average_precision, best_threshold
from sensicorpus.detectors.neural import word_vectors
from sensicorpus.detectors.neural.recursive import RecursiveNetwork, Shape, TreeBatch

if TYPE_CHECKING:
    from pandas import DataFrame

SIZE, BATCH_ROWS, LEARNING_RATE = 100, 128, 2e-3
MOST_PASSES, MOST_CHECKS_SMALL, PATIENCE = 10, 60, 4  # dev is checked twice a pass
CLUSTERS, PURE_ABOVE = 35, 1 - 10**-1.9  # the thesis's best cut lay near a delta-MFO of 1.9


@contextmanager
def one_thread() -> Iterator[None]:
    """Models train side by side, and their results must not depend on the number of cores."""
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(before)


class SequenceBatch:
    def __init__(self, words: Sequence[Sequence[int]]) -> None:
        self.words = nn.utils.rnn.pad_sequence([torch.tensor(sentence) for sentence in words])
        self.last = torch.tensor([len(sentence) - 1 for sentence in words])
        self.sentence_of_output = torch.arange(len(words))


class SequenceNetwork(nn.Module):
    dropout = 0.5

    def __init__(self, word_size: int, size: int) -> None:
        super().__init__()
        self.lstm, self.output = nn.LSTM(word_size, size), nn.Linear(size, 1)
        with torch.no_grad():
            self.lstm.get_parameter("bias_ih_l0")[size : 2 * size] += 2  # begin by forgetting little

    def forward(self, batch: SequenceBatch, vectors: torch.Tensor) -> torch.Tensor:
        return self.lstm(vectors[batch.words])[0][batch.last, batch.sentence_of_output]


@dataclass
class Prepared:
    """Rows as batches of similar length."""

    vectors: torch.Tensor
    batches: list[tuple[np.ndarray, Any]]  # each batch's rows, and its inputs
    labels: np.ndarray


class Network(Detector):
    """An LSTM over the words, predicting from its last state. Subclasses put another network in its place."""

    architecture: Callable[[int, int], Any] = SequenceNetwork

    @one_thread()
    def _fit(self, train: DataFrame, dev: DataFrame) -> None:
        torch.manual_seed(self.options.seed)
        words = {token.lower() for rows in (train, dev) for tokens in rows["tokens"] for token in tokens}
        self.state = word_vectors.prepare(words, self.options.glove, self.options.embeddings) | {"batches": 0}
        prepared = self.prepare(train)
        network = self.architecture(prepared.vectors.shape[1], SIZE)
        self._learn(network, train, prepared, self.prepare(dev))
        self._keep(network)

    def _learn(self, network: Any, rows: DataFrame, train: Prepared, dev: Prepared) -> None:
        self._train(network, train, dev)

    @one_thread()
    def transfer(self, train: DataFrame, dev: DataFrame) -> Self:
        """A copy whose last layer is trained on other rows, with all the others frozen (section 10.4)."""
        torch.manual_seed(self.options.seed)
        tuned, dev = copy.copy(self), dev if dev["label"].nunique() == 2 else train
        tuned.state = self.state | {"batches": 0}
        network = tuned._network().requires_grad_(False)
        network.output.requires_grad_(True)
        tuned._train(network, tuned.prepare(train), tuned.prepare(dev), rate=10 * LEARNING_RATE)
        tuned._keep(network)
        tuned.threshold, _ = best_threshold(tuned.probabilities(dev), dev["label"].to_numpy(), self.options.tune_for)
        return tuned

    @one_thread()
    def probabilities(self, rows: DataFrame) -> np.ndarray:
        return self._predict(self._network(), self.prepare(rows)) if len(rows) else np.zeros(0)

    def prepare(self, rows: DataFrame) -> Prepared:
        numbers: dict[str, int] = {}
        words = [[numbers.setdefault(token.lower(), len(numbers) + 1) for token in tokens] for tokens in rows["tokens"]]
        vectors = word_vectors.look_up(list(numbers), self.state, self.options.embeddings)
        order = np.random.default_rng(self.options.seed).permutation(len(rows))  # a document's rows stand together
        order = order[np.argsort([len(words[row]) for row in order], kind="stable")]
        chunks = np.array_split(order, max(-(-len(rows) // BATCH_ROWS), min(8, len(rows) // 8)))
        batches = [(chunk, self._batch([words[row] for row in chunk], rows.iloc[chunk])) for chunk in chunks]
        padded = torch.from_numpy(np.vstack([np.zeros_like(vectors[:1]), vectors]))
        return Prepared(
            padded, batches, rows["label"].to_numpy(np.float32, copy=True) if "label" in rows else np.zeros(0)
        )

    def _batch(self, words: list[list[int]], rows: DataFrame) -> Any:
        return SequenceBatch(words)

    def loss(self, network: Any, data: Prepared, batch: tuple[np.ndarray, Any], weight: float) -> torch.Tensor:
        """Equation 7.3: every output bears its sentence's label, and sensitive ones weigh more."""
        rows, inputs = batch
        states = nn.functional.dropout(network(inputs, data.vectors), network.dropout, network.training)
        labels = torch.from_numpy(data.labels[rows])[inputs.sentence_of_output].to(states.dtype)
        return nn.functional.binary_cross_entropy_with_logits(
            network.output(states)[:, 0], labels, pos_weight=torch.tensor(weight)
        )

    def _train(
        self, network: Any, train: Prepared, dev: Prepared, rate: float = LEARNING_RATE, until_it_bends: bool = False
    ) -> None:
        """Keep the weights with the best average precision on dev, and count the batches that it took to reach them."""
        share = np.clip(train.labels.mean(), 1e-3, 1 - 1e-3)
        weight = self.options.class_weight or float(np.sqrt((1 - share) / share))
        optimiser = torch.optim.Adam([part for part in network.parameters() if part.requires_grad], rate)
        chance = np.random.default_rng(self.options.seed)
        passes = MOST_PASSES if len(train.batches) > 16 else MOST_CHECKS_SMALL
        schedule = np.concatenate([chance.permutation(len(train.batches)) for _ in range(passes)])
        history = [average_precision(self._predict(network, dev), dev.labels)]
        best, done, done_at_best = copy.deepcopy(network.state_dict()), 0, 0
        for stretch in np.array_split(schedule, min(2 * passes, MOST_CHECKS_SMALL)):
            network.train()
            for number in stretch:
                optimiser.zero_grad()
                self.loss(network, train, train.batches[number], weight).backward()
                nn.utils.clip_grad_norm_(network.parameters(), 1.0)
                optimiser.step()
            done += len(stretch)
            history.append(average_precision(self._predict(network, dev), dev.labels))
            if history[-1] > max(history[:-1]):
                best, done_at_best = copy.deepcopy(network.state_dict()), done
            bends = len(history) > 2 and history[-1] - history[-2] < history[-2] - history[-3]
            if (until_it_bends and bends) or len(history) - 1 - np.argmax(history) >= PATIENCE:
                break
        network.load_state_dict(best)
        self.state["batches"] += done_at_best

    @torch.no_grad()
    def _represent(self, network: Any, data: Prepared) -> np.ndarray:
        network.eval()
        found = torch.cat([network(inputs, data.vectors)[: len(rows)] for rows, inputs in data.batches]).numpy()
        return found[np.argsort(np.concatenate([rows for rows, _ in data.batches]))]

    def _predict(self, network: Any, data: Prepared) -> np.ndarray:
        return self._answer(network, self._represent(network, data))

    @torch.no_grad()
    def _answer(self, network: Any, representations: np.ndarray) -> np.ndarray:
        return sigmoid(network.output(torch.from_numpy(representations))[:, 0].numpy().astype(float))

    def _keep(self, network: Any, prefix: str = "network.") -> None:
        self.state |= {prefix + name: part.numpy().copy() for name, part in network.state_dict().items()}

    def _network(self, prefix: str = "network.") -> Any:
        network = self.architecture(self.state["glove" if "glove" in self.state else "projection"].shape[1], SIZE)
        network.load_state_dict({name: torch.from_numpy(self.state[prefix + name]) for name in network.state_dict()})
        return network


class RecNN(Network):
    architecture = RecursiveNetwork
    needs_trees = True

    def _batch(self, words: list[list[int]], rows: DataFrame) -> TreeBatch:
        return TreeBatch(words, [Shape.of(tree) for tree in rows["tree"]])


class SelectiveRecNN(RecNN):
    """Chapter 9: pre-train, cluster the sentences, and go on with only the clusters whose labels are still mixed."""

    def _learn(self, network: Any, rows: DataFrame, train: Prepared, dev: Prepared) -> None:
        from sklearn.cluster import KMeans

        self._train(network, train, dev, until_it_bends=True)
        self._keep(network, "pretrained.")
        count = max(1, min(CLUSTERS, len(rows) // 100))  # a small cluster is pure by chance
        clusters = KMeans(count, n_init=1, random_state=self.options.seed).fit(self._represent(network, train))
        sizes = np.bincount(clusters.labels_, minlength=count)
        shares = np.bincount(clusters.labels_, train.labels, count) / sizes.clip(1)
        pure = np.maximum(shares, 1 - shares) > PURE_ABOVE
        self.state |= {"centres": clusters.cluster_centers_, "shares": np.where(pure, shares, np.nan)}
        self.state["dropped"] = round(float(sizes[pure].sum() / len(rows)), 6)
        if len(mixed := rows[~pure[clusters.labels_]]):
            self._train(network, self.prepare(mixed), dev)

    def _predict(self, network: Any, data: Prepared) -> np.ndarray:
        """A sentence that falls in a dropped cluster gets that cluster's share of sensitive sentences."""
        answers = super()._predict(network, data)
        if "centres" not in self.state:
            return answers
        centres, found = self.state["centres"], self._represent(self._network("pretrained."), data)
        shares = self.state["shares"][((centres**2).sum(axis=1) - 2 * found @ centres.T).argmin(axis=1)]
        return np.where(np.isnan(shares), answers, shares)
