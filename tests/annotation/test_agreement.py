import json
from itertools import combinations, permutations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import spearmanr
from sklearn.metrics import cohen_kappa_score
from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa

from helpers.projects import run
from sensicorpus.annotation.agreement import measure


def ratings(seed, items, raters, categories, missing=0.0):
    chance = np.random.default_rng(seed)
    truth, noise = chance.integers(categories, size=(items, 1)), chance.integers(categories, size=(items, raters))
    table = np.where(chance.random((items, raters)) < 0.6, truth, noise).astype(float)
    return pd.DataFrame(np.where(chance.random((items, raters)) < missing, np.nan, table))


def values(table):
    return {name: figure["value"] for name, figure in measure(table)["figures"].items()}


@given(st.integers(0, 999), st.integers(2, 4), st.integers(2, 4))
def test_fleiss_kappa_matches_statsmodels(seed, raters, categories):
    table = ratings(seed, 40, raters, categories)
    found = values(table)
    assert found["fleiss_kappa"] == pytest.approx(fleiss_kappa(aggregate_raters(table.to_numpy())[0]))
    assert found["unanimous_share"] == pytest.approx((table.nunique(axis=1) == 1).mean())


@pytest.mark.parametrize("seed", range(8))
def test_with_gaps_the_figures_match_scikit_learn_scipy_and_alphas_definition(seed):
    table = ratings(seed, 60, 4, 2 + seed % 4, missing=0.25)
    found = values(table)
    pairs = [table[list(pair)].dropna().to_numpy().T for pair in combinations(table, 2)]
    assert found["mean_cohen_kappa"] == pytest.approx(np.mean([cohen_kappa_score(*pair) for pair in pairs]))
    assert found["mean_spearman_rho"] == pytest.approx(np.mean([spearmanr(*pair).statistic for pair in pairs]))
    units = [unit for _, row in table.iterrows() if len(unit := row.dropna().tolist()) > 1]
    everything = [value for unit in units for value in unit]
    observed = sum(sum(a != b for a, b in permutations(unit, 2)) / (len(unit) - 1) for unit in units)
    expected = sum(a != b for a, b in permutations(everything, 2)) / (len(everything) - 1)
    assert found["krippendorff_alpha"] == pytest.approx(1 - observed / expected)


def test_intervals_narrow_with_more_items_and_the_odd_rater_stands_out():
    small, large = (measure(ratings(0, items, 3, 2))["figures"]["fleiss_kappa"] for items in (50, 5000))
    assert small["low"] < large["low"] < large["value"] < large["high"] < small["high"]
    assert large["wording"] == "fair"
    table = pd.DataFrame({"a": [0, 1, 1, 0], "b": [0, 1, 1, 0], "c": [1, 0, 1, 0]})
    assert measure(table)["distances"] == {"a": 0.25, "b": 0.25, "c": 0.5}


@pytest.mark.parametrize(
    ("table", "why"), [([[1, 1], [1, 1]], "every rating is the same"), ([[1, None], [None, 0]], "no item has two")]
)
def test_an_undefined_figure_says_why(table, why):
    figure = measure(pd.DataFrame(table, dtype=float))["figures"]["fleiss_kappa"]
    assert figure["value"] is None and why in figure["undefined"]


def test_a_table_reads_alike_with_an_item_column_and_other_spellings(tmp_path):
    (tmp_path / "plain.csv").write_text("a,b\n1,1\n0,1\n0,0\n1,\n0,0\n")
    (tmp_path / "typed.csv").write_text("Round two\nmemo;a;b\nm1;Yes;y\nm2;no;TRUE\n\nm3;0;N\nm4;1;NA\nm5;no;no\n")
    plain, typed = (json.loads(run("agreement", tmp_path / name, "--json")) for name in ("plain.csv", "typed.csv"))
    assert plain == typed and plain["overall"]["figures"]["mean_cohen_kappa"]["value"] == 0.5


def test_a_corpus_is_measured_overall_and_by_type(sample):
    output = run("agreement", "sample")
    assert all(heading in output for heading in ("overall: 139 items", "DEAL:", "invented-a differs"))


def test_remarks_and_totals_are_neither_raters_nor_items(tmp_path):
    rows = ["w,1,1", "x,2,3", "y,3,3", "z,1,2"]

    def agreement(lines, status=0):
        (tmp_path / "table.csv").write_text("\n".join(lines))
        return run("agreement", tmp_path / "table.csv", "--json", status=status)

    plain = agreement(["item,a,b", *rows])
    assert agreement(["item,a,b,state", *(f"{row},seen" for row in rows)]) == plain
    assert agreement(["item,a,b", *rows, "Total,7,9"]) == plain
    assert "line 6: under 'a', 'about 2'" in agreement(["item,a,b", *rows, "v,about 2,1"], status=2)
    assert "line 6: it holds the sums" in agreement(["item,a,b", *rows, ",7,9"], status=2)
