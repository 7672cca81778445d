import shutil
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk import Tree
from safetensors.numpy import load_file

from sensicorpus.core.trees import unescape
from sensicorpus.nn import hub
from sensicorpus.nn.chunks import CHUNK_TOKENS, in_chunks
from sensicorpus.nn.layers import Layers
from sensicorpus.nn.weights import load_weights, save_weights
from sensicorpus.parsing import Parser, engine, models, trees
from sensicorpus.support.errors import SensicorpusError

SENTENCE = ["The", "board", "approved", "the", "merger", "."]


@pytest.fixture(scope="module")
def parser():
    return Parser.load("compact")


def test_a_plain_sentence_gets_its_tree(parser):
    assert parser.parse([SENTENCE]) == [
        "(TOP (S (NP (DT The) (NN board)) (VP (VBD approved) (NP (DT the) (NN merger))) (. .)))"
    ]


def test_awkward_tokens_get_sound_trees(parser, awkward_sentences):
    for tokens, tree in zip(awkward_sentences, parser.parse(awkward_sentences), strict=True):
        assert [unescape(leaf) for leaf in Tree.fromstring(tree).leaves()] == tokens


@given(tokens=st.lists(st.text(max_size=8), min_size=1, max_size=10))
def test_any_text_gets_a_sound_tree(parser, tokens):
    assert [unescape(leaf) for leaf in Tree.fromstring(parser.parse_one(tokens).tree).leaves()] == tokens


@pytest.mark.parametrize(
    ("tokens", "reason"), [([], "no_tokens"), (["a"] * 511, "too_many_subwords"), (["a", "\ud800"], "invalid_unicode")]
)
def test_a_drop_is_named_and_spares_its_batch(parser, tokens, reason):
    assert parser.parse_one(tokens)[:2] == ("", reason)
    assert parser.parse([tokens, SENTENCE]) == ["", parser.parse_one(SENTENCE).tree]


def test_the_longest_sentence_is_parsed(parser):
    assert len(Tree.fromstring(parser.parse_one(SENTENCE * 85).tree).leaves()) == 510


def test_a_tree_too_deep_for_nltk_is_dropped(parser, monkeypatch):
    monkeypatch.setattr(engine, "MAX_DEPTH", 2)
    assert parser.parse_one(SENTENCE).reason == "tree_too_deep"


def test_trees_depend_on_neither_batch_nor_threads(parser, sentences):
    assert parser.parse(sentences[::-1], threads=4)[::-1] == [parser.parse([tokens])[0] for tokens in sentences]


def test_scores_are_the_same_to_the_bit_whatever_the_batch(parser, sentences, awkward_sentences):
    network, inputs = (
        parser._networks["int8"],
        list(map(parser._inputs, [*sentences[::3], SENTENCE * 20, *awkward_sentences])),
    )
    for together, sentence in zip(network(inputs), inputs, strict=True):
        assert [array.tobytes() for array in together] == [array.tobytes() for array in network([sentence])[0]]


@given(st.lists(st.integers(0, 600), max_size=60), st.integers(1, 100))
def test_chunks_hold_each_sentence_once_and_stay_small(lengths, at_least):
    sentences = [["a"] * length for length in lengths]
    chunks = in_chunks(sentences, range(0, len(lengths), 2), at_least)
    assert sorted(at for chunk in chunks for at in chunk) == list(range(0, len(lengths), 2))
    limit = min(CHUNK_TOKENS, (sum(lengths) + len(lengths)) / at_least)
    assert all(sum(lengths[at] for at in chunk[:-1]) <= limit for chunk in chunks)


def test_a_trained_folder_keeps_the_stored_names_of_format_2(tmp_path):
    weights = load_weights(models.COMPACT / models.WEIGHTS)
    assert "layers.0.output_projection.scales" in weights
    layers = Layers(weights, "float32")
    exact = {
        name: layers.parameters(name[:-7])[0] if array.dtype == "int8" else array for name, array in weights.items()
    }
    save_weights(tmp_path / "again", exact)
    assert load_file(tmp_path / "again").keys() == load_file(models.COMPACT / models.WEIGHTS).keys()


def test_the_documented_way_to_a_trees_tokens(parser):
    assert trees.leaves(parser.parse_one(["(", "Hi", ")"]).tree) == ["(", "Hi", ")"]


def test_untokenised_text_is_an_error(parser):
    with pytest.raises(SensicorpusError, match="list of tokens"):
        parser.parse(["The board met."])


def test_compact_needs_no_torch():
    code = (
        "import sys; from sensicorpus.parsing import Parser; Parser.load('compact').parse([['Hi']]);"
        "print({'torch', 'transformers'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_embeddings_come_from_a_folder_and_are_checked(parser, tmp_path):
    with pytest.raises(SensicorpusError, match="has no tokenizer.json"):
        Parser.load("compact", tmp_path)
    for name in hub.SHA256:
        shutil.copyfile(hub.minilm_file(name), tmp_path / name)
    assert Parser.load("compact", tmp_path).parse([SENTENCE]) == parser.parse([SENTENCE])
    (tmp_path / "model.safetensors").write_bytes(b"other weights")
    with pytest.raises(SensicorpusError, match="SHA-256"):
        Parser.load("compact", tmp_path)


def test_a_signature_follows_the_weights_and_not_the_path(tmp_path):
    first, second = (str(shutil.copytree(models.COMPACT, tmp_path / name)) for name in "ab")
    assert models.signature(first) == models.signature(second)
    (tmp_path / "b" / models.WEIGHTS).write_bytes(b"other weights")
    assert models.signature(first) != models.signature(second)
    with pytest.raises(SensicorpusError, match="damaged"):
        Parser.load(second)


def test_an_unknown_model_is_named():
    with pytest.raises(SensicorpusError, match="'benepar_en4'.*compact, benepar_en3"):
        models.check_available("benepar_en4")


def test_a_missing_extra_gives_both_ways_out(monkeypatch):
    monkeypatch.setattr("sensicorpus.support.errors.find_spec", lambda module: None)
    models.check_available("compact")
    with pytest.raises(SensicorpusError, match=r"pip install .*\[benepar\].*compact"):
        models.check_available("benepar_en3")
