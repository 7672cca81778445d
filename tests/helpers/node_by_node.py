"""The recursive network written the plain way, to check and to time the batched one against."""

import torch
from nltk import Tree

from sensicorpus.core.trees import to_labelled, unescape


def plain_loss(network, vectors, rows, weight):
    """The thesis's Equations 7.1 to 7.3, one node at a time."""
    by_side = [layer.weight.chunk(2, dim=1) for layer in (network.from_words, network.from_nodes)]
    losses = []

    def represent(children, label):
        total = network.from_words.bias
        for side, child in enumerate(children):
            is_node = len(child) == 2
            total = total + by_side[is_node][side] @ (
                represent(child, label) if is_node else vectors[unescape(child[0]).lower()]
            )
        sensitive = torch.sigmoid(network.output(torch.tanh(total)))[0]
        losses.append(-weight * torch.log(sensitive) if label else -torch.log(1 - sensitive))
        return torch.tanh(total)

    for tree, label in zip(rows["tree"], rows["label"], strict=True):
        binary = Tree.fromstring(to_labelled(tree, "X"))
        represent(binary if len(binary) == 2 else [binary], label)
    return torch.stack(losses).mean()
