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

from sensicorpus.core.trees import unescape
from sensicorpus.nn import calibration
from sensicorpus.parsing import Parser, models
from sensicorpus.parsing.brackets import bracket_f1, read_bracketings
from sensicorpus.parsing.networks.loading import open_model
from sensicorpus.parsing.store import engine_folder
from sensicorpus.parsing.stream import parse_stream
from sensicorpus.support.errors import SensicorpusError

pytest.importorskip("benepar")

import sentencepiece
import torch
import transformers
from benepar.nkutil import HParams
from benepar.parse_chart import ChartParser

from sensicorpus.parsing.checkpoints import convert
from sensicorpus.parsing.checkpoints.reference import Reference
from sensicorpus.parsing.checkpoints.weights import read_network

TEXT = Path(calibration.__file__).with_name("sentences.txt")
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
def test_float32_gives_benepars_trees_and_integers_its_scores(config, hparams, tmp_path, monkeypatch, sentences):
    monkeypatch.setattr(convert, "PRECISIONS", ["float32"])
    folder = write_checkpoint(tmp_path / "checkpoint", config, **hparams)
    clinging = "`` I can not , '' he 'd say -- 5 % of $ 3 [ sic ] “ pre- and -ish 1\\/2 :)"
    sentences = [*sentences[::8], clinging.split()]
    exact = Parser.load(folder)
    assert exact.parse(sentences) == Reference(folder).parse(sentences)

    inputs = [exact._inputs(tokens) for tokens in sentences]
    wanted = np.concatenate([scores.gains for scores in exact._networks["float32"](inputs)])
    for precision, tolerance in (("int16", 0.003), ("int8", 0.1)):
        (network,) = open_model(engine_folder(str(folder)), exact.description | {"precision": precision}, None)[
            1
        ].values()
        gains = np.concatenate([scores.gains for scores in network(inputs)])
        assert 0 < (gains - wanted).std() < tolerance * wanted.std()
        assert np.array_equal(gains, np.concatenate([network([sentence])[0].gains for sentence in inputs]))


@pytest.mark.parametrize(
    ("in_int8", "choice"),
    [
        ({16: 99.6, 32: 99.1, 512: 99.6}, ("int8", 0)),
        ({16: 99.6, 32: 99.1, 512: 99.4}, ("int16", 32)),
        ({16: 99.6, 32: 98.9, 512: 100}, ("int16", 16)),
        ({16: 99.4, 32: 100, 512: 100}, ("int16", 0)),
    ],
)
def test_int8_is_kept_up_to_the_first_length_at_which_it_disagrees(checkpoint, monkeypatch, in_int8, choice):
    measured = iter([in_int8, {512: 99.0}])
    monkeypatch.setattr(convert, "_agreement", lambda *_: next(measured))
    parser, used = Parser.load(checkpoint), {}
    assert (parser.description["precision"], parser.description["int8_up_to"]) == choice
    for precision, network in parser._networks.items():
        parser._networks[precision] = lambda batch, precision=precision, network=network: (
            used.update({len(sentence["words"]) - 2: precision for sentence in batch}) or network(batch)
        )
    assert all(parser.parse([["the"] * length for length in (16, 17, 32, 33)]))
    assert used == {length: "int8" if length <= choice[1] else choice[0] for length in (16, 17, 32, 33)}


def test_a_release_is_downloaded_converted_once_and_recorded(served, checkpoint, cache, sentences):
    parser = Parser.load("benepar_en3")
    *refused, chosen = parser.description["agreement"].items()
    assert chosen[0] == parser.description["precision"] and min(chosen[1].values()) >= 99
    assert all(min(by_length.values()) < 99.5 for _, by_length in refused)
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
    monkeypatch.setattr("sensicorpus.support.errors.find_spec", lambda module: None)
    with pytest.raises(SensicorpusError, match=r"\[benepar\]"):
        Parser.load("benepar_en3")
    assert not (cache / "downloads").exists()


def test_conversion_fails_and_keeps_nothing_if_float32_disagrees(checkpoint, cache, monkeypatch):
    def misread(reference):
        weights, config = read_network(reference)
        return weights | {"f_label.3.weight": -weights["f_label.3.weight"]}, config

    monkeypatch.setattr(convert, "read_network", misread)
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


def test_a_long_sentence_has_benepars_tree_and_the_limit_is_exact(checkpoint, monkeypatch):
    monkeypatch.setattr(convert, "PRECISIONS", ["float32"])
    parser, longest = Parser.load(checkpoint), ["the", "a"] * 255
    assert parser.parse_one([*longest, "the"]).reason == "too_many_subwords"
    assert len(parser._inputs(longest)["ids"]) == 511
    assert parser.parse([longest[:200]]) == Reference(checkpoint).parse([longest[:200]])
    assert parser.parse_one(longest).reason in ("", "tree_too_deep")
