"""Train a stand-in for benepar_en3: its layout and shape, with T5-small frozen and the layers above it trained.

python benchmarks/parsing_standin.py DATA OUTPUT
"""

import json
import random
import shutil
from pathlib import Path

import click
import numpy as np
import torch
from benepar.nkutil import HParams
from benepar.parse_chart import ChartParser
from huggingface_hub import hf_hub_download
from tqdm import tqdm

from sensicorpus.parsing.chart import span_bounds
from sensicorpus.parsing.checkpoints.reference import Reference
from sensicorpus.parsing.training.loss import TreeLoss
from sensicorpus.parsing.training.treebank import read_treebank

T5 = "google-t5/t5-small"
LABELS = 113
BATCH = 16
HPARAMS = {
    "pretrained_model": T5,
    "use_pretrained": True,
    "use_chars_lstm": False,
    "use_encoder": True,
    "num_layers": 2,
    "d_model": 1024,
    "num_heads": 8,
    "d_kv": 64,
    "d_ff": 2048,
    "encoder_max_len": 512,
    "d_label_hidden": 256,
    "d_tag_hidden": 256,
    "predict_tags": True,
    "tag_loss_scale": 5.0,
    "force_root_constituent": True,
    "morpho_emb_dropout": 0.0,
    "attention_dropout": 0.0,
    "relu_dropout": 0.0,
    "residual_dropout": 0.0,
}


@torch.no_grad()
def t5_features(parser: ChartParser, sentences: list[list[str]]) -> torch.Tensor:
    batch = parser.pad_encoded([parser.encode(Reference.example(words)) for words in sentences])
    inputs = {name: batch[name] for name in batch if name.endswith(("input_ids", "attention_mask"))}
    states = parser.pretrained_model(**inputs, use_cache=False).last_hidden_state
    return states[torch.arange(len(states))[:, None], batch["words_from_tokens"]]


def scores_above_t5(parser: ChartParser, features: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """ChartParser.forward from T5's output on, for sentences of one length and only the spans that exist."""
    states = parser.encoder(parser.add_timing(parser.project_pretrained(features)))
    forward, backward = states[..., 0::2], states[..., 1::2]
    fenceposts = torch.cat([forward[:, :-1], backward[:, 1:]], -1) @ parser.f_label[0].weight.T
    starts, ends = map(torch.from_numpy, span_bounds(features.shape[1] - 2))
    spans = fenceposts.index_select(1, ends) - fenceposts.index_select(1, starts) + parser.f_label[0].bias
    return parser.f_label[1:](spans).flatten(0, 1), parser.f_tag(
        torch.cat([forward, backward], -1)[:, 1:-1].flatten(0, 1)
    )


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.argument("output", type=click.Path(path_type=Path))
@click.option("--passes", default=4, show_default=True)
def main(data: Path, output: Path, passes: int) -> None:
    torch.manual_seed(0)
    trees = [tree for name in ("gum", "masc") for tree in read_treebank(data / "treebanks" / name)]
    loss = TreeLoss(trees)
    labels = ["", *loss.labels, *(f"X::UNUSED{number}" for number in range(LABELS - 1 - len(loss.labels)))]
    vocabularies = [{name: at for at, name in enumerate(names)} for names in (loss.tags, labels)]
    parser = ChartParser(*vocabularies, None, HParams(**HPARAMS)).eval()
    torch.nn.init.constant_(parser.f_label[3].bias, -6.0)
    with torch.no_grad():
        parser.project_pretrained.weight *= 8  # T5's output is small beside the position vectors

    batches = []
    for length in tqdm(range(1, 51), "T5"):
        alike = [tree for tree in trees if len(tree.words) == length]
        for batch in (alike[at : at + BATCH] for at in range(0, len(alike), BATCH)):
            batches.append((batch, t5_features(parser, [tree.words for tree in batch])))

    weights = [weight for name, weight in parser.named_parameters() if not name.startswith("pretrained_model")]
    optimiser = torch.optim.AdamW(weights, betas=(0.9, 0.98), fused=True)
    steps = [batch for number in range(passes) for batch in random.Random(number).sample(batches, len(batches))]
    for step, (batch, features) in enumerate(tqdm(steps, "train")):
        optimiser.param_groups[0]["lr"] = 1e-3 * float(np.interp(step, [-1, 100, len(steps)], [0, 1, 0]))
        loss([loss.target(tree) for tree in batch], *scores_above_t5(parser, features)).backward()
        torch.nn.utils.clip_grad_norm_(weights, 100.0)
        optimiser.step()
        optimiser.zero_grad()

    output.mkdir(parents=True, exist_ok=True)
    torch.save(parser.state_dict(), output / "benepar_model.bin")
    config = parser.pretrained_model.config.to_dict() | {"benepar": parser.config}
    (output / "config.json").write_text(json.dumps(config))
    (output / "tokenizer_config.json").write_text(json.dumps({"model_max_length": 512}))
    special = {"eos_token": "</s>", "unk_token": "<unk>", "pad_token": "<pad>"}
    (output / "special_tokens_map.json").write_text(json.dumps(special))
    shutil.copyfile(hf_hub_download(T5, "spiece.model"), output / "spiece.model")


if __name__ == "__main__":
    main()
