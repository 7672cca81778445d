import numpy as np
import pytest
from click.testing import CliRunner

from sensicorpus.cli.parser import train_parser
from sensicorpus.nn.layers import Layers
from sensicorpus.parsing import Parser
from sensicorpus.parsing.brackets import Bracketing, read_bracketings
from sensicorpus.parsing.networks.compact import Compact
from sensicorpus.parsing.training.treebank import normalise, read_treebank
from sensicorpus.support.errors import SensicorpusError

pytest.importorskip("torch")

from sensicorpus.nn.training.pretrained import minilm
from sensicorpus.parsing.training import recipe
from sensicorpus.parsing.training.fit import Trainer
from sensicorpus.parsing.training.loss import TreeLoss
from sensicorpus.parsing.training.teacher import Teacher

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


def test_a_relative_pronoun_is_a_wh_phrase_whatever_its_role():
    (tree,) = read_bracketings("(ROOT (NP (SBAR (NP-SBJ (WP what)) (S (VP (VBD hurt) (NP (PRP us)))))))")
    assert [label for _, _, label in normalise(tree).spans] == ["WHNP", "NP", "VP", "S", "SBAR", "NP"]


def test_a_bad_treebank_is_named(tmp_path):
    (tmp_path / "LICENSE.txt").write_text("Free for all.")
    with pytest.raises(SensicorpusError, match="no Penn trees"):
        read_treebank(tmp_path)
    (tmp_path / "cut.mrg").write_text(TREES[0][:-1])
    with pytest.raises(SensicorpusError, match="cut.mrg"):
        read_treebank(tmp_path)


def test_the_recipe_learns_its_trees_and_overwrites_nothing_else(tmp_path, monkeypatch):
    monkeypatch.setattr(recipe, "roberta", lambda: minilm(None)._replace(layers=2, frozen_layers=1))
    monkeypatch.setattr(recipe, "TEACHER_PASSES", 16)
    (tmp_path / "trees.mrg").write_text("\n".join(TREES))
    refused = CliRunner().invoke(train_parser, [str(tmp_path), "--output", str(tmp_path)])
    assert "something other than a parser" in str(refused.exception)
    (tmp_path / "text.txt").write_text("The bank signed .\n\nWe met .\n")
    options = ["--output", tmp_path / "model", "--text", tmp_path / "text.txt", "--passes", 16]
    result = CliRunner().invoke(train_parser, list(map(str, [tmp_path, *options])))
    assert result.exit_code == 0, result.exception
    assert Parser.load(tmp_path / "model").parse(tree.words for tree in read_treebank(tmp_path)) == TREES


def test_the_engine_computes_what_the_pruned_network_does():
    trees = list(read_bracketings(" ".join(TREES)))
    start = minilm(None)
    trainer = Trainer(TreeLoss(trees), start, seed=0)
    list(trainer.fit([trees] * 4))
    network = trainer.network.eval()
    assert sum(len(layer.up.weight) for layer in network.layers) < 0.7 * 6 * 1536 and network.widths.shape[1] < 192
    weights = {name: weight.numpy() for name, weight in network.state_dict().items()}
    twin = Compact(Layers(weights, "float32"), start.embeddings)

    words = ["Well-known", "firms", "unhesitatingly", "sign", "."] * 6
    ((tags, labels, best, total),) = twin([trainer.subwords(words)])
    scores, tag_scores = (tensor.detach() for tensor in network([trainer.subwords(words)]))
    assert np.allclose(best, scores.amax(1), atol=1e-3) and np.allclose(total, scores.logsumexp(1), atol=1e-3)
    assert np.allclose(best, scores.numpy()[np.arange(len(labels)), labels], atol=1e-3)
    assert tags.tolist() == tag_scores.argmax(1).tolist()


def test_a_teacher_is_sure_of_the_brackets_that_it_has_learnt():
    trees = list(read_bracketings(" ".join(TREES)))
    loss, start = TreeLoss(trees), minilm(None)._replace(layers=2)
    trainer = Trainer(loss, start, seed=0)
    *_, weights = trainer.fit([trees] * 40, pruned=())
    taught, wanted = Teacher(start, weights).targets([tree.words for tree in trees])[1], loss.target(trees[1])
    sure = taught.probabilities > 0.5
    assert {*zip(taught.spans[sure], taught.labels[sure], strict=True)} == {
        *zip(wanted.spans, wanted.labels, strict=True)
    }
    assert taught.tags.tolist() == wanted.tags.tolist()


def test_each_pass_has_fresh_extra_trees_and_its_share_of_the_text():
    trees, extra, text = ([Bracketing([f"{kind}{at}"], [], []) for at in range(30)] for kind in "abc")
    plan = recipe.with_text(recipe.plan_passes(trees[:10], extra, 5, lambda words: {"ids": words}, 0), text, 0)
    assert ["".join(tree.words[0][0] for tree in trees) for trees in plan] == ["a" * 10 + "b" * 3 + "c" * 18] * 5
    assert len({tree.words[0] for trees in plan for tree in trees[10:]}) == 15 + 30
