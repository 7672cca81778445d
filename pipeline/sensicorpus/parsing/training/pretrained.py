"""The encoders that training starts from: MiniLM for the parser, and RoBERTa for its teacher."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors.numpy import load_file
from tokenizers import Tokenizer, pre_tokenizers

from sensicorpus.nn.hub import hub_file, minilm_embeddings, minilm_file, minilm_tokenizer
from sensicorpus.parsing.subwords import CompactSubwords

ROBERTA = "FacebookAI/roberta-base"


class Pretrained(NamedTuple):
    subwords: CompactSubwords
    mask: int
    weights: dict[str, np.ndarray]  # under the names that Hugging Face gives BERT's
    words: np.ndarray
    positions: np.ndarray
    layers: int
    frozen_layers: int
    epsilon: float
    rate: float  # of learning
    dropout: float = 0.1


def minilm(folder: Path | None) -> Pretrained:
    tokenizer, weights = minilm_tokenizer(folder), load_file(minilm_file("model.safetensors", folder))
    subwords, mask = CompactSubwords(tokenizer), tokenizer.token_to_id("[MASK]")
    return Pretrained(subwords, mask, weights, *minilm_embeddings(folder), 6, 0, 1e-12, 2.5e-4)


def roberta() -> Pretrained:
    """Syntax sits in the middle layers. Without the top four, and with two frozen, training takes half as long."""
    tokenizer = Tokenizer.from_file(str(hub_file(ROBERTA, "tokenizer.json")))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=True)  # words come one at a time
    stored = load_file(hub_file(ROBERTA, "model.safetensors"))
    weights = {name.removeprefix("roberta."): weight for name, weight in stored.items()}
    words, positions, segments = (
        weights[f"embeddings.{kind}_embeddings.weight"] for kind in ("word", "position", "token_type")
    )
    subwords, mask = CompactSubwords(tokenizer, ("<s>", "</s>", "<unk>")), tokenizer.token_to_id("<mask>")
    return Pretrained(subwords, mask, weights, words, positions[2:] + segments[0], 8, 2, 1e-5, 1e-4)
