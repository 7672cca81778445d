"""Open a model folder: its subwords, and its network at each precision."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from tokenizers import Tokenizer

from sensicorpus.nn.batch import Inputs
from sensicorpus.nn.hub import minilm_embeddings, minilm_tokenizer
from sensicorpus.nn.layers import Layers
from sensicorpus.nn.subwords import ShapedSubwords
from sensicorpus.nn.weights import load_weights
from sensicorpus.parsing.models import TOKENIZER, WEIGHTS
from sensicorpus.parsing.networks.batch import Network
from sensicorpus.parsing.networks.benepar import Benepar
from sensicorpus.parsing.networks.compact import Compact
from sensicorpus.parsing.subwords import BeneparSubwords


class Model(NamedTuple):
    subwords: Callable[[Sequence[str]], Inputs]
    networks: dict[str, Network]  # by precision


def open_model(folder: Path, description: dict, embeddings: Path | None) -> Model:
    precisions = {description["precision"], *(["int8"] if description.get("int8_up_to") else [])}
    if description["family"] == "benepar":
        weights = load_weights(folder / WEIGHTS)
        networks = {precision: Benepar(Layers(weights, precision), description["config"]) for precision in precisions}
        return Model(benepar_subwords(folder, description), dict(networks))
    subwords, vectors = ShapedSubwords(minilm_tokenizer(embeddings)), minilm_embeddings(embeddings)
    weights = load_weights(folder / WEIGHTS)
    return Model(subwords, {precision: Compact(Layers(weights, precision), vectors) for precision in precisions})


def benepar_subwords(folder: Path, description: dict) -> BeneparSubwords:
    return BeneparSubwords(Tokenizer.from_file(str(folder / TOKENIZER)), description["shift"], description["max_words"])
