"""What the engine keeps of a checkpoint: its weights and its shape."""

import numpy as np
import torch
from transformers.models.t5.modeling_t5 import T5Attention

from sensicorpus.nn.kernels.rows import GELUS
from sensicorpus.nn.subwords import MAX_SUBWORDS
from sensicorpus.parsing.checkpoints.reference import Reference
from sensicorpus.parsing.networks.encoders import BERTS, PREFIX
from sensicorpus.support.errors import SensicorpusError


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
