"""What the engine keeps of a checkpoint: its weights, its shape, and what each layer's input is like."""

import numpy as np
import torch
from transformers.models.t5.modeling_t5 import T5Attention

from sensicorpus.nn.batch import Inputs
from sensicorpus.nn.kernels.linear import RmsNorm
from sensicorpus.nn.kernels.rows import GELUS, Norm
from sensicorpus.nn.layers import Layer, Layers
from sensicorpus.nn.subwords import MAX_SUBWORDS
from sensicorpus.nn.weights import Weights
from sensicorpus.parsing.checkpoints.reference import Reference
from sensicorpus.parsing.networks.benepar import Benepar
from sensicorpus.parsing.networks.encoders import BERTS, PREFIX
from sensicorpus.support.errors import SensicorpusError
from sensicorpus.support.workers import batched


def read_network(reference: Reference) -> tuple[dict[str, np.ndarray], dict]:
    config = reference.parser.pretrained_model.config.to_dict()
    kind = config["model_type"]
    if not (
        kind == "t5" and config["dense_act_fn"] in ("relu", *GELUS) or kind in BERTS and config["hidden_act"] == "gelu"
    ):
        raise SensicorpusError(f"This checkpoint builds on {kind}. The engine runs those on t5, {', '.join(BERTS)}.")
    weights = {name: weight.detach().contiguous().numpy() for name, weight in reference.parser.named_parameters()}
    for stack in ("encoder", "decoder") if kind == "t5" else ():
        buckets = T5Attention._relative_position_bucket(
            torch.arange(-MAX_SUBWORDS, MAX_SUBWORDS + 1),
            stack == "encoder",
            config["relative_attention_num_buckets"],
            config["relative_attention_max_distance"],
        )
        table = weights[f"{PREFIX}.{stack}.block.0.layer.0.SelfAttention.relative_attention_bias.weight"]
        weights[f"{PREFIX}.{stack}.distance"] = table[buckets.numpy()].T.copy()
    shape = {name: value for name, value in config.items() if isinstance(value, int | float | str) and name[0] != "_"}
    return weights, shape | {"partitioned_layers": config["benepar"]["hparams"]["num_layers"]}


def typical_inputs(weights: Weights, config: dict, sentences: list[Inputs]) -> dict[str, np.ndarray]:
    """The mean and the spread of each linear layer's inputs, named as `Layers` looks for them."""
    layers = _ProbedLayers(weights)
    network = Benepar(layers, config)
    for batch in batched(sentences, 25):
        network(batch)
    return {
        f"{name}.typical": np.array([total / count, np.sqrt((square * count - total**2).clip(0)) / count], np.float32)
        for name, (count, total, square) in layers.moments.items()
    }


class _ProbedLayers(Layers):
    def __init__(self, weights: Weights) -> None:
        super().__init__(weights, "int16")
        self.moments: dict[str, np.ndarray] = {}

    def linear_from(self, name: str, weight: np.ndarray, bias: np.ndarray, norm: RmsNorm | None = None) -> Layer:
        layer = super().linear_from(name, weight, bias, norm)

        def probed(rows: np.ndarray, *onto: np.ndarray) -> np.ndarray:
            inputs = (Norm(norm.gains, None, norm.epsilon)(rows) if norm else rows).astype(float)
            self.moments[name] = self.moments.get(name, 0) + np.array([(inputs**power).sum(0) for power in range(3)])
            return layer(rows, *onto)

        return probed
