import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk import Tree

from sensicorpus.core.trees import escape, leaves, replace_leaves, to_labelled, unescape
from sensicorpus.parsing.brackets import bracket_f1, read_bracketings
from sensicorpus.support.errors import SensicorpusError

TREE = "(TOP (S (VP (VB Call) (NP (PRP me))) (-LRB- -LRB-) (. .)))"
PIECES = ["(", ")", "[", "}", "\\", " ", "\u00a0", "\n", "-", "LRB", "-RRB-", "AMP", "EMPTY", "U+0020", "a", "😀"]
tokens = st.one_of(st.lists(st.sampled_from(PIECES), max_size=6).map("".join), st.text(max_size=5))


@given(st.lists(tokens, min_size=1, max_size=12))
def test_any_tokens_survive_nltk_in_both_forms(words):
    tree = f"(TOP (S {' '.join(f'(X {escape(word)})' for word in words)}))"
    for text in (tree, to_labelled(tree, "1")):
        assert len(text.splitlines()) == 1
        assert [unescape(leaf) for leaf in Tree.fromstring(text).leaves()] == leaves(text) == words
    assert [unescape(escape(word)) for word in words] == words


def test_escapes_are_the_conventional_ones():
    assert [escape(token) for token in (":)", "[EMAIL]", "{", "AT&T")] == [":-RRB-", "-LSB-EMAIL-RSB-", "-LCB-", "AT&T"]
    assert unescape("AT-AMP-T") == "AT&T"
    assert Tree.fromstring("(NN " + escape("C:\\") + ")").leaves() == ["C:\\"]


def test_labelled_form_is_binary_and_branches_right():
    assert to_labelled(TREE, "4") == "(4 (4 (4 Call) (4 me)) (4 (4 -LRB-) (4 .)))"
    assert to_labelled("(TOP (NP (NN Hi)))", "0") == "(0 Hi)"


def test_deep_trees_need_no_recursion():
    tree = "(S (X a) " * 5000 + "(X b)" + ")" * 5000
    assert leaves(to_labelled(tree, "1")) == ["a"] * 5000 + ["b"]


def test_replace_leaves_escapes_and_keeps_the_rest():
    assert replace_leaves(TREE, {1: "[NAME]"}) == TREE.replace(" me", " -LSB-NAME-RSB-")


def test_tree_formats_need_only_the_standard_library():
    code = "import sys, sensicorpus.core.trees; print({'numpy', 'onnxruntime', 'numba'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_f1_ignores_punctuation_root_nml_and_particles():
    gold = list(read_bracketings("( (S (NP-SBJ (NML (NN a))) (VP (VB b) (PRT (RP c))) (. .)))"))
    assert bracket_f1(gold, ["(TOP (S (NP (NN a)) (VP (VB b) (ADVP (RP c)) (. .))))"]) == 100
    assert bracket_f1(gold, ["(TOP (S (NP (NN a) (VB b)) (RP c) (. .)))"]) == pytest.approx(200 * 1 / (4 + 2))
    assert bracket_f1(gold, [""]) == 0


@pytest.mark.parametrize("text", ["(S (NN a)", "(S (NN a)))"])
def test_unbalanced_brackets_are_an_error(text):
    with pytest.raises(SensicorpusError, match="never"):
        list(read_bracketings(text))
