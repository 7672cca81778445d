"""The thesis's recursive network (chapter 7), run one tree level at a time across a whole batch.

Levels count down from the roots. A level's nodes then have all their children in the next level, so each step is one
matrix product and one scatter, and no step touches the rest of the batch.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np
import torch
from torch import nn

from sensicorpus.core.trees import read_tree


@dataclass(frozen=True)
class Shape:
    """A binary tree. A slot is twice the parent's number among the inner nodes, plus 1 for a right child."""

    depths: list[int]  # of the inner nodes, the root first
    node_slots: list[int]
    leaf_slots: list[int]

    @classmethod
    def of(cls, tree: str) -> "Shape":
        root = read_tree(tree, lambda *_: (), _branching_right)
        if not root:  # one word: a root with only a left child
            return cls([0], [0], [0])
        shape, waiting = cls([], [], []), [(root, 0)]
        while waiting:
            node, slot = waiting.pop()
            if node:
                waiting += [(node[1], 2 * len(shape.depths) + 1), (node[0], 2 * len(shape.depths))]
                shape.depths.append(shape.depths[slot // 2] + 1 if shape.depths else 0)
                shape.node_slots.append(slot)
            else:
                shape.leaf_slots.append(slot)
        return shape


def _branching_right(_label: str, children: list[tuple]) -> tuple:
    """A leaf is (), and any other node is the pair of its children."""
    return reduce(lambda right, left: (left, right), reversed(children))


class TreeBatch:
    """The inner nodes of several trees, sorted by level."""

    def __init__(self, words: Sequence[Sequence[int]], shapes: Sequence[Shape]) -> None:
        sizes = [len(shape.depths) for shape in shapes]
        firsts = 2 * (np.cumsum(sizes) - sizes)
        depths = np.concatenate([shape.depths for shape in shapes])
        order = np.argsort(depths, kind="stable")
        place = np.argsort(order)

        def sorted_slots(slots: list[list[int]]) -> np.ndarray:
            joined = np.concatenate([np.add(own, first) for own, first in zip(slots, firsts, strict=True)])
            return 2 * place[joined // 2] + joined % 2

        self.level_sizes = np.bincount(depths).tolist()
        level_starts = np.cumsum([0, 0, *self.level_sizes])[depths[order]]  # where each node's parent level starts
        node_slots = sorted_slots([shape.node_slots for shape in shapes])[order] - 2 * level_starts
        self.node_slots = torch.from_numpy(node_slots).split(self.level_sizes)
        # For each slot, the word that fills it. Word 0 is a vector of zeros.
        slot_words = np.zeros(2 * len(depths), np.int64)
        slot_words[sorted_slots([shape.leaf_slots for shape in shapes])] = np.concatenate(words)
        self.slot_words = torch.from_numpy(slot_words).view(-1, 2)
        self.sentence_of_output = torch.from_numpy(np.repeat(np.arange(len(shapes)), sizes)[order])


class RecursiveNetwork(nn.Module):
    """rep = tanh(t(left) + t(right)), where t has one matrix for a word and another for a phrase, on each side."""

    dropout = 0.1

    def __init__(self, word_size: int, size: int) -> None:
        super().__init__()
        self.from_words = nn.Linear(2 * word_size, size)
        self.from_nodes = nn.Linear(2 * size, size, bias=False)
        self.output = nn.Linear(size, 1)
        with torch.no_grad():  # start as a damped sum of the children, so that deep words reach the root
            self.from_nodes.weight.mul_(0.1).add_(0.75 * torch.eye(size).repeat(1, 2))
            self.from_words.weight.mul_(0.3)

    def forward(self, batch: TreeBatch, vectors: torch.Tensor) -> torch.Tensor:
        """Every inner node's representation, the roots first."""
        from_words = self.from_words(vectors[batch.slot_words].flatten(1)).split(batch.level_sizes)
        levels = [torch.tanh(from_words[-1])]
        for own_words, slots in zip(from_words[-2::-1], batch.node_slots[:0:-1], strict=True):
            children = own_words.new_zeros(2 * len(own_words), own_words.shape[1]).index_copy_(0, slots, levels[-1])
            levels.append(torch.addmm(own_words, children.view(len(own_words), -1), self.from_nodes.weight.T).tanh_())
        return torch.cat(levels[::-1])
