import hashlib
import json
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import pytest
from nltk import Tree

from sensicorpus.errors import SensicorpusError
from sensicorpus.parsing import Parser, models
from sensicorpus.parsing.brackets import bracket_f1, read_bracketings
from sensicorpus.parsing.runtime import open_session
from sensicorpus.parsing.stream import parse_stream
from sensicorpus.parsing.trees import unescape

pytest.importorskip("benepar")

import sentencepiece
import torch
import transformers
from benepar.nkutil import HParams
from benepar.parse_chart import ChartParser

from sensicorpus.parsing.checkpoints import convert
from sensicorpus.parsing.checkpoints.calibrate import CalibratedGraph, ProbeGraph, average_probes
from sensicorpus.parsing.checkpoints.network import benepar_graph
from sensicorpus.parsing.checkpoints.reference import Reference
from sensicorpus.parsing.graph import Graph
from sensicorpus.parsing.quantise import Int8Graph

TEXT = Path(convert.__file__).with_name("sentences.txt")
T5 = {"vocab_size": 500, "d_model": 32, "d_kv": 8, "d_ff": 64, "num_layers": 2, "num_heads": 4}
BERT = {
    "vocab_size": 2000,
    "hidden_size": 32,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "intermediate_size": 64,
}
HPARAMS = {
    **dict.fromkeys(["use_pretrained", "use_encoder", "predict_tags", "force_root_constituent"], True),
    **dict.fromkeys(["morpho_emb_dropout", "attention_dropout", "relu_dropout", "residual_dropout"], 0.1),
    **{"d_model": 64, "num_layers": 2, "num_heads": 2, "d_kv": 16, "d_ff": 64, "encoder_max_len": 512},
    **{"d_label_hidden": 16, "d_tag_hidden": 16, "tag_loss_scale": 5.0, "use_chars_lstm": False},
}


def write_checkpoint(folder, config, **hparams):
    """A tiny checkpoint with random weights. With T5 it has benepar_en3's layout, and so no tokenizer.json."""
    folder.mkdir()
    tokenizer = {"model_max_length": 512}
    if config.model_type == "t5":
        with (folder / "spiece.model").open("wb") as file:
            ids = {"pad_id": 0, "eos_id": 1, "unk_id": 2, "bos_id": -1}
            sentencepiece.SentencePieceTrainer.train(
                input=TEXT, model_writer=file, vocab_size=400, minloglevel=2, **ids
            )
        (folder / "special_tokens_map.json").write_text('{"eos_token": "</s>"}')
    else:
        words = sorted(set(TEXT.read_text().lower().split()))
        (folder / "vocab.txt").write_text("\n".join(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words]))
        tokenizer["tokenizer_class"] = "BertTokenizer"
    (folder / "tokenizer_config.json").write_text(json.dumps(tokenizer))
    config.save_pretrained(folder)
    torch.manual_seed(0)
    tags, labels = {"DT": 0, "NN": 1, "VB": 2}, {"": 0, "NP": 1, "S": 2, "S::VP": 3}
    parser = ChartParser(tags, labels, None, HParams(**HPARAMS | hparams), str(folder))
    with torch.no_grad():
        for weight in parser.parameters():
            weight += 0.05 * torch.randn_like(weight)  # or norms and biases would all be ones and zeros
    torch.save(parser.state_dict(), folder / models.CHECKPOINT)
    (folder / "config.json").write_text(json.dumps(config.to_dict() | {"benepar": parser.config}))
    return folder


@pytest.fixture(scope="module")
def checkpoint(tmp_path_factory):
    return write_checkpoint(tmp_path_factory.mktemp("models") / "benepar_en3", transformers.T5Config(**T5))


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("SENSICORPUS_CACHE", str(tmp_path / "cache"))
    plain, sentences = convert._sentences()
    assert len(sentences) == 300
    monkeypatch.setattr(convert, "_sentences", lambda: (plain[:20], sentences[:200:8]))
    return tmp_path / "cache"


@pytest.fixture
def served(checkpoint, tmp_path, monkeypatch):
    """The checkpoint as the zip of benepar_en3, on a loopback server."""
    archive = Path(shutil.make_archive(tmp_path / "site" / "en3", "zip", checkpoint.parent))
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=archive.parent)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        url, digest = f"http://127.0.0.1:{server.server_port}/en3.zip", hashlib.sha256(archive.read_bytes()).hexdigest()
        monkeypatch.setitem(models.RELEASES, "benepar_en3", models.Release(url, "sha256", digest))
        yield archive
        server.shutdown()


@pytest.mark.parametrize(
    ("config", "hparams"),
    [
        (transformers.T5Config(**T5), {}),
        (transformers.T5Config(**T5, feed_forward_proj="gated-gelu"), {"use_encoder": False, "predict_tags": False}),
        (transformers.BertConfig(**BERT), {"force_root_constituent": False}),
        (transformers.XLMRobertaConfig(**BERT, pad_token_id=0), {}),
        (transformers.ElectraConfig(**BERT, embedding_size=16), {}),
    ],
    ids=["t5", "gated t5, bare", "bert", "xlm-roberta", "electra"],
)
def test_float32_gives_benepars_trees_and_int16_its_scores(config, hparams, tmp_path, monkeypatch, sentences):
    monkeypatch.setattr(convert, "PRECISIONS", {"float32": 99})
    folder = write_checkpoint(tmp_path / "checkpoint", config, **hparams)
    clinging = "`` I can not , '' he 'd say -- 5 % of $ 3 [ sic ] “ pre- and -ish 1\\/2 :)"
    sentences = [*sentences[::8], clinging.split()]
    exact = Parser.load(folder)
    assert exact.parse(sentences) == Reference(folder).parse(sentences)

    monkeypatch.setattr(convert, "PRECISIONS", {"int16": 99})
    convert.convert(folder, tmp_path / "int16")
    inputs = exact._inputs(sentences[-1])
    wanted, scores = (parser._session.run(None, inputs)[0] for parser in (exact, Parser.load(tmp_path / "int16")))
    assert 0 < np.abs(scores - wanted).max() < 0.01 * wanted.std()


def test_a_release_is_downloaded_converted_once_and_recorded(served, checkpoint, cache, sentences):
    parser = Parser.load("benepar_en3")
    *refused, chosen = parser.description["agreement"].items()
    assert chosen[0] == parser.description["precision"] and chosen[1] >= 99 and all(f1 < 99.5 for _, f1 in refused)
    trees = parser.parse(sentences)
    assert bracket_f1(read_bracketings(" ".join(Reference(checkpoint).parse(sentences))), trees) > 97
    served.unlink()
    shutil.rmtree(cache / "downloads")
    assert [parsed.tree for parsed in next(parse_stream([sentences], "benepar_en3"))] == trees


def test_a_changed_release_is_refused(served, cache):
    served.write_bytes(served.read_bytes() + b"!")
    with pytest.raises(SensicorpusError, match="sha256"):
        Parser.load("benepar_en3")


def test_a_missing_extra_stops_the_download(served, cache, monkeypatch):
    monkeypatch.setattr("sensicorpus.errors.find_spec", lambda module: None)
    with pytest.raises(SensicorpusError, match=r"\[benepar\]"):
        Parser.load("benepar_en3")
    assert not (cache / "downloads").exists()


def test_conversion_fails_and_keeps_nothing_if_float32_disagrees(checkpoint, cache, monkeypatch):
    def wrong_graph(graph, weights, config):
        return benepar_graph(graph, weights | {"f_label.3.weight": -weights["f_label.3.weight"]}, config)

    monkeypatch.setattr(convert, "benepar_graph", wrong_graph)
    with pytest.raises(SensicorpusError, match="Even in float32"):
        Parser.load(checkpoint)
    assert not [path for path in (cache / "parsers").iterdir() if path.is_dir()]


def test_a_damaged_checkpoint_is_named(checkpoint, tmp_path):
    folder = shutil.copytree(checkpoint, tmp_path / "cut")
    (folder / models.CHECKPOINT).write_bytes(b"PK")
    with pytest.raises(SensicorpusError, match="cannot load the checkpoint"):
        Parser.load(folder)


def test_awkward_tokens_get_a_sound_tree_or_a_named_drop(checkpoint, awkward_sentences):
    parser = Parser.load(checkpoint)
    for tokens in awkward_sentences:
        parsed = parser.parse_one(tokens)
        if "x" * 5000 in tokens:
            assert parsed[:2] == ("", "too_many_subwords")
        else:
            assert [unescape(leaf) for leaf in Tree.fromstring(parsed.tree).leaves()] == tokens


def run_layer(graph, folder, states, weight, outputs=None):
    product = graph.linear(graph.input("states", weight.shape[1]), weight, np.ones(len(weight)))
    graph.save(folder / "layer.onnx", outputs if outputs is not None else [product])
    return open_session(folder / "layer.onnx").run(None, {"states": states})


def test_int8_does_not_saturate_on_the_largest_products(tmp_path):
    states, weight = np.ones((3, 64), np.float32), np.ones((8, 64), np.float32)
    assert run_layer(Int8Graph(), tmp_path, states, weight)[0] == pytest.approx(np.full((3, 8), 65), rel=0.01)


@pytest.mark.parametrize("outputs", [32, 128])
@pytest.mark.parametrize("floor", [-np.inf, 0], ids=["dense", "after relu"])
def test_calibration_tames_outliers(tmp_path, outputs, floor):
    random, sizes = np.random.default_rng(0), np.where(np.arange(64) % 30, 1, 50).astype(np.float32)
    states = np.maximum(random.standard_normal((200, 64), np.float32) - 0.5, floor) * sizes
    weight = random.standard_normal((outputs, 64), np.float32) / sizes
    probed = ProbeGraph()
    channels = average_probes([run_layer(probed, tmp_path, states, weight, probed.probes)])
    exact, plain, calibrated = (
        run_layer(graph, tmp_path, states, weight)[0] for graph in (Graph(), Int8Graph(), CalibratedGraph(channels))
    )
    assert np.abs(calibrated - exact).mean() < np.abs(plain - exact).mean() / 3
