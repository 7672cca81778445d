import numpy as np
import pytest
from click.testing import CliRunner

from sensicorpus.commands.parser import train_parser
from sensicorpus.errors import SensicorpusError
from sensicorpus.parsing import Parser
from sensicorpus.parsing.brackets import Bracketing, read_bracketings
from sensicorpus.parsing.training.treebank import normalise, read_treebank

pytest.importorskip("torch")

TREES = [
    "(TOP (S (NP (DT The) (NN board)) (VP (VBD met)) (. .)))",
    "(TOP (S (NP (PRP We)) (VP (VBD signed) (NP (DT a) (NN lease))) (. .)))",
]


def test_newer_treebanks_are_brought_to_one_convention():
    (tree,) = read_bracketings(
        """( (HEADING (S (EDITED (NP (DT A))) (NP-SBJ-1 (NP (DT A) (ADJP (RB well) (HYPH -) (VBN known))
        (NML (NN tax)) (NN firm)) (SBAR (-NONE- *ICH*))) (VP (VBD left) (NP (-NONE- *T*-1))))) )"""
    )
    assert normalise(tree) == (
        ["A", "well-known", "tax", "firm", "left"],
        ["DT", "JJ", "NN", "NN", "VBD"],
        [(0, 4, "NP"), (4, 5, "VP"), (0, 5, "S")],
    )


def test_a_bad_treebank_is_named(tmp_path):
    (tmp_path / "LICENSE.txt").write_text("Free for all.")
    with pytest.raises(SensicorpusError, match="no Penn trees"):
        read_treebank(tmp_path)
    (tmp_path / "cut.mrg").write_text(TREES[0][:-1])
    with pytest.raises(SensicorpusError, match="cut.mrg"):
        read_treebank(tmp_path)


def test_the_recipe_learns_its_trees_and_overwrites_nothing_else(tmp_path):
    (tmp_path / "trees.mrg").write_text("\n".join(TREES))
    refused = CliRunner().invoke(train_parser, [str(tmp_path), "--output", str(tmp_path)])
    assert "something other than a parser" in str(refused.exception)
    (tmp_path / "text.txt").write_text("The bank signed .\n\nWe met .\n")
    options = ["--output", tmp_path / "model", "--text", tmp_path / "text.txt", "--passes", 16]
    result = CliRunner().invoke(train_parser, list(map(str, [tmp_path, *options])))
    assert result.exit_code == 0, result.exception
    assert Parser.load(tmp_path / "model").parse(tree.words for tree in read_treebank(tmp_path)) == TREES


def test_the_graph_computes_what_the_pruned_network_does(tmp_path):
    from sensicorpus.parsing.engine import model_inputs
    from sensicorpus.parsing.graph import Graph
    from sensicorpus.parsing.runtime import open_session
    from sensicorpus.parsing.training.export import compact_graph
    from sensicorpus.parsing.training.fit import Trainer

    trees = list(read_bracketings(" ".join(TREES)))
    trainer = Trainer(trees, None, seed=0)
    list(trainer.fit([trees] * 4))
    network, graph = trainer.network.eval(), Graph()
    assert sum(len(layer.up.weight) for layer in network.layers) < 0.7 * 6 * 1536
    weights = {name: weight.numpy() for name, weight in network.state_dict().items()}
    graph.save(tmp_path / "graph.onnx", compact_graph(graph, weights))

    words = ["Well-known", "firms", "unhesitatingly", "sign", "."] * 6
    inputs = model_inputs(tmp_path, {"family": "compact"}, None)(words)
    _, tags, best, total = open_session(tmp_path / "graph.onnx").run(None, inputs)
    scores, tag_scores = (tensor.detach() for tensor in network([trainer.subwords(words)]))
    assert np.allclose(best, scores.amax(1), atol=1e-3) and np.allclose(total, scores.logsumexp(1), atol=1e-3)
    assert tags.tolist() == tag_scores.argmax(1).tolist()


def test_extra_trees_are_fresh_in_each_pass_and_text_comes_late():
    from sensicorpus.parsing.training.recipe import plan_passes

    trees, extra, text = ([Bracketing([f"{kind}{at}"], [], []) for at in range(30)] for kind in "abc")
    plan = plan_passes(trees[:10], extra, text, 5, lambda words: {"ids": words}, seed=0)
    assert ["".join(tree.words[0][0] for tree in trees) for trees in plan] == [
        *["a" * 10 + "b" * 4] * 3,
        *["a" * 10 + "b" * 4 + "c" * 8] * 2,
    ]
    assert len({tree.words[0] for trees in plan for tree in trees[10:14]}) == 20
