"""The encoders that training starts from: MiniLM for our models, and RoBERTa for a teacher."""

from pathlib import Path
from typing import NamedTuple

from safetensors.numpy import load_file
from tokenizers import Tokenizer, pre_tokenizers

from sensicorpus.nn.bert import Embeddings
from sensicorpus.nn.hub import hub_file, minilm_tokenizer, minilm_weights
from sensicorpus.nn.subwords import ShapedSubwords
from sensicorpus.nn.weights import Weights

ROBERTA = "FacebookAI/roberta-base"


class Pretrained(NamedTuple):
    subwords: ShapedSubwords
    mask: int
    weights: Weights  # under the names that Hugging Face gives BERT's
    embeddings: Embeddings
    layers: int
    frozen_layers: int
    epsilon: float
    rate: float  # of learning
    dropout: float = 0.1


def minilm(folder: Path | None) -> Pretrained:
    tokenizer, weights = minilm_tokenizer(folder), minilm_weights(folder)
    subwords, mask = ShapedSubwords(tokenizer), tokenizer.token_to_id("[MASK]")
    return Pretrained(subwords, mask, weights, Embeddings.of(weights), 6, 0, 1e-12, 2.5e-4)


def roberta() -> Pretrained:
    """Syntax sits in the middle layers. Without the top four, and with two frozen, training takes half as long."""
    tokenizer = Tokenizer.from_file(str(hub_file(ROBERTA, "tokenizer.json")))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=True)  # words come one at a time
    stored = load_file(hub_file(ROBERTA, "model.safetensors"))
    weights = {name.removeprefix("roberta."): weight for name, weight in stored.items()}
    subwords, mask = ShapedSubwords(tokenizer, ("<s>", "</s>", "<unk>")), tokenizer.token_to_id("<mask>")
    return Pretrained(subwords, mask, weights, Embeddings.of(weights, first_position=2), 8, 2, 1e-5, 1e-4)
