import json
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from nltk import Tree
from scipy.sparse import csr_array
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import average_precision_score, f1_score, fbeta_score, mutual_info_score

import sensicorpus
from helpers.node_by_node import plain_loss
from helpers.projects import add_folder, build, prose, run, set_params
from sensicorpus import SensicorpusError, detectors
from sensicorpus.detectors import metrics, models, ranking, registry
from sensicorpus.detectors.base import Options
from sensicorpus.detectors.embedding import landmarks
from sensicorpus.detectors.embedding.encoder import encoder
from sensicorpus.detectors.folds import fold_numbers
from sensicorpus.detectors.models import incidents
from sensicorpus.detectors.neural import networks
from sensicorpus.detectors.neural.recursive import RecursiveNetwork
from sensicorpus.nn.hub import MINILM


def rows_of(seed, count):
    """Four sentences a document. It is sensitive if they speak of fraud."""
    texts = [
        text.replace(" near ", " for fraud near " if n // 4 % 2 else " for lunch near ")
        for n, text in enumerate(prose(seed, count))
    ]
    rows = pd.DataFrame({"text": texts, "tokens": [text.split() for text in texts], "label": np.arange(count) // 4 % 2})
    rows["tree"] = [f"(S {' '.join(f'(NN {token})' for token in tokens)})" for tokens in rows["tokens"]]
    rows["doc_id"] = rows["group_id"] = [f"{seed}-{n // 4}" for n in range(count)]
    return rows.assign(lemmas=rows["tree"].map(incidents.content_lemmas), sentences=[[text] for text in texts])


@pytest.mark.parametrize("name", registry.all_models())
def test_each_detector_learns_a_plain_signal_and_survives_saving(name, tmp_path):
    train, dev, test = rows_of(1, 120), rows_of(2, 24), rows_of(3, 24)
    detector = detectors.create(name).fit(train, dev)
    scores = detector.probabilities(test.drop(columns="label"))
    assert ((scores >= 0) & (scores <= 1)).all()
    if name != "Majority" and "keyword" not in name:
        assert average_precision_score(test["label"], scores) > 0.9
    detector.save(tmp_path / "saved.npz")
    again = detectors.load(tmp_path / "saved.npz")
    assert again.threshold == detector.threshold and (again.probabilities(test) == scores).all()
    with pytest.raises(SensicorpusError, match="both labels"):
        detectors.create(name).fit(train[train["label"] == 0])


@pytest.mark.parametrize(("version", "advice"), [(1, "Train the detector again"), (99, "Upgrade sensicorpus")])
def test_a_detector_of_another_format_is_refused(version, advice, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("sensicorpus.detectors.base.FORMAT_VERSION", version)
        detectors.create("Majority").fit(rows_of(1, 8)).save(tmp_path / "saved.npz")
    with pytest.raises(SensicorpusError, match=advice):
        detectors.load(tmp_path / "saved.npz")


def test_a_new_file_is_a_new_detector(tmp_path, monkeypatch):
    (tmp_path / "twin.py").write_text(
        "from sensicorpus.detectors.base import Model\n"
        "from sensicorpus.detectors.models.keywords import InfRule\n"
        "MODELS = [Model('Twin', InfRule)]\n"
    )
    monkeypatch.setattr(models, "__path__", [*models.__path__, str(tmp_path)])
    monkeypatch.setattr(registry, "all_models", registry.all_models.__wrapped__)
    assert registry.usable_names()[:2] == ["MiniLM", "Twin"]
    detectors.create("twin").fit(rows_of(1, 16)).save(tmp_path / "saved.npz")
    assert detectors.load(tmp_path / "saved.npz").name == "Twin"


def test_the_default_detector_needs_no_torch_and_the_networks_leave_its_threads_alone():
    code = """
import sys, pandas
from sensicorpus import detectors
detectors.create("MiniLM")
assert not {"torch", "sklearn"} & set(sys.modules)
import torch
torch.set_num_threads(3)
detectors.create("LSTM").fit(pandas.DataFrame({"tokens": [["a"], ["b"]], "label": [0, 1]}))
assert torch.get_num_threads() == 3
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_landmarks_tell_apart_documents_with_the_same_mean_vector():
    axes = np.eye(384, dtype=np.float32)
    first, second = np.array([axes[0], -axes[0]]), np.array([axes[1], -axes[1]])
    chosen = landmarks.choose_landmarks([first, second], seed=0)
    one, other = (landmarks.likeness(document, chosen).sum(axis=0) for document in (first, second))
    assert one @ other == 0 < one @ one


def test_a_pickle_is_not_loaded(tmp_path):
    (tmp_path / "saved.npz").write_bytes(pickle.dumps({"name": "MiniLM"}))
    with pytest.raises(SensicorpusError, match="not a saved detector"):
        detectors.load(tmp_path / "saved.npz")


def test_keyword_baselines_follow_their_definitions():
    texts = pd.DataFrame({"text": ["Your Privacy matters.", "They disclosed it.", "A private lunch."]})
    assert detectors.create("Privacy-keyword").probabilities(texts).tolist() == [1, 0, 0]
    assert detectors.create("Privacy-and-Solove-keywords").probabilities(texts).tolist() == [1, 1, 0]
    train = pd.DataFrame({"tokens": [["a"], ["a", "b"], ["b"], *[["c"]] * 5], "label": [1, 1, 0, 0, 0, 0, 0, 0]})
    strict, loose = (detectors.create(name).fit(train) for name in ("C-san-1", "C-san-2"))
    assert (strict.threshold, loose.threshold) == (1, 0.5)  # P(sensitive) is a quarter
    assert loose.probabilities(train)[:4].tolist() == [1, 1, 0.5, 0]
    assert incidents.content_lemmas("(S (DT The) (NNS firms) (VBD collected) (VBD were) (CD 7))") == [
        ("NN", "firm"),
        ("VB", "collect"),
    ]


def test_mutual_information_and_the_stored_forest_match_scikit_learn():
    chance = np.random.default_rng(0)
    present, labels = chance.random((50, 6)) < 0.3, chance.integers(2, size=50)
    expected = [mutual_info_score(column, labels) / np.log(2) for column in present.T]
    assert incidents.mutual_information(csr_array(present), labels) == pytest.approx(expected)
    rows = rows_of(1, 60).assign(label=chance.integers(2, size=60))
    ours = detectors.create("Random-Forests").fit(rows)
    theirs = RandomForestClassifier(incidents.TREES, max_depth=incidents.DEPTH, random_state=0).fit(
        ours._features(rows), rows["label"]
    )
    assert ours.probabilities(rows) == pytest.approx(theirs.predict_proba(ours._features(rows))[:, 1])


def test_the_encoder_agrees_with_the_published_model():
    from transformers import AutoModel, AutoTokenizer

    tokenizer, model, texts = AutoTokenizer.from_pretrained(MINILM), AutoModel.from_pretrained(MINILM), prose(0, 5)
    for text, ours in zip(texts, encoder().vectors(texts), strict=True):
        theirs = model(**tokenizer(text, return_tensors="pt")).last_hidden_state[0].mean(dim=0).detach().numpy()
        assert ours @ theirs / np.linalg.norm(theirs) > 0.98


def test_the_batched_recursive_network_has_the_gradients_of_a_node_by_node_one():
    deep = "(S (W a) " * 200 + "(W b)" + ")" * 200
    trees = [
        "(S (NP (D the) (A old) (N cat)) (VP (V sat) (PP (P on) (N it))))",
        "(S (NP (N a) (N b)) (NP (N c) (N d)))",
        "(S (N one))",
        deep,
    ]
    rows = pd.DataFrame(
        {"tree": trees, "tokens": [Tree.fromstring(tree).leaves() for tree in trees], "label": [1, 0, 1, 0]}
    )
    detector = detectors.create("RecNN")
    detector.state = {"projection": np.random.default_rng(0).normal(size=(384, 7))}
    prepared, words = detector.prepare(rows), dict.fromkeys(token for tokens in rows["tokens"] for token in tokens)
    torch.manual_seed(0)
    network = RecursiveNetwork(7, 5).double().eval()
    batched = torch.autograd.grad(detector.loss(network, prepared, prepared.batches[0], 3.0), network.parameters())
    plain = torch.autograd.grad(
        plain_loss(network, dict(zip(words, prepared.vectors[1:], strict=True)), rows, 3.0), network.parameters()
    )
    assert all(
        torch.allclose(ours, theirs) and ours.abs().sum() > 0 for ours, theirs in zip(batched, plain, strict=True)
    )


def test_transfer_changes_only_the_last_layer_and_glove_vectors_are_used(tmp_path):
    (tmp_path / "glove.txt").write_text("fraud 1 0 0.5\nlunch 0 1 0\n. . . 0 0 1\n")
    silver = detectors.create("RecNN", Options(glove=tmp_path / "glove.txt")).fit(rows_of(1, 64), rows_of(2, 16))
    golden = rows_of(3, 32).assign(label=lambda rows: 1 - rows["label"])
    tuned = silver.transfer(golden, golden)
    changed = {
        key for key in silver.state if key.startswith("network.") and (silver.state[key] != tuned.state[key]).any()
    }
    assert changed == {"network.output.weight", "network.output.bias"} and silver.state["glove"].shape == (3, 3)


def test_selective_training_drops_pure_clusters_and_predicts_through_them(monkeypatch):
    monkeypatch.setattr(networks, "MOST_CHECKS_SMALL", 6)
    train = pd.DataFrame(
        {"tokens": [["fraud", "here"]] * 150 + [["lunch", "there"]] * 150, "label": [1] * 150 + [0, 1, 0] * 50}
    )
    train["tree"] = [f"(S (N {one}) (N {other}))" for one, other in train["tokens"]]
    with pytest.warns(match="distinct clusters"):
        detector = detectors.create("RecNN-selective").fit(train)
    first, last = detector.probabilities(train.iloc[[0, -1]])
    assert detector.state["dropped"] == 0.5 and first == 1 and 0 < last < 1


@given(st.lists(st.tuples(st.integers(0, 5), st.booleans()), min_size=1, max_size=30))
def test_measures_and_thresholds_match_scikit_learn(pairs):
    scores, labels = (
        np.array([score / 5 for score, _ in pairs] + [0.4]),
        np.array([label for _, label in pairs] + [1], int),
    )
    assert metrics.average_precision(scores, labels) == pytest.approx(average_precision_score(labels, scores))
    threshold, value = metrics.best_threshold(scores, labels, "f2")
    assert value == pytest.approx(fbeta_score(labels, scores >= threshold, beta=2))
    assert value >= max(metrics.from_counts(*metrics.confusion(scores >= cut, labels))["f2"] for cut in scores)


def test_intervals_resample_documents_not_sentences():
    labels, flagged = np.tile([1, 0], 200), np.repeat([True, False], 200)
    few, many = (
        metrics.score(flagged * 1.0, flagged, labels, documents)
        for documents in (np.arange(400) // 100, np.arange(400))
    )
    assert few["f1"]["value"] == f1_score(labels, flagged)
    assert few["recall"]["high"] - few["recall"]["low"] > 4 * (many["recall"]["high"] - many["recall"]["low"])
    assert metrics.only_right(np.array([True, True, False]), np.array([True, False, True])) == 0.5


@given(st.lists(st.integers(1, 9), min_size=6, max_size=20), st.integers(0, 99))
def test_folds_keep_groups_whole_and_each_has_both_labels(sizes, seed):
    groups = np.repeat(np.arange(len(sizes)), sizes)
    rows = pd.DataFrame({"group_id": groups, "label": groups % 2})
    rows["fold"] = fold_numbers(rows, 3, seed)
    assert rows.groupby("group_id")["fold"].nunique().max() == 1 and len(rows[["fold", "label"]].drop_duplicates()) == 6


def test_ener_matches_a_case_worked_out_by_hand():
    # In order: a false negative, a true positive, a false positive, a true negative. 1 - F2 goes from 1/2 to 1/11 to 0.
    flagged, labels = np.array([[False], [True], [True], [False]]), np.array([[1.0], [1], [0], [0]])
    reduction = ranking.error_reduction(np.arange(4), flagged, labels)
    assert reduction == pytest.approx([9 / 11, 9 / 11, 1, 1])
    # Reviewing half of four documents on average, one goes on with probability 1/2.
    assert ranking.ener(reduction, 0.5) == pytest.approx((9 / 11 - 1 / 4) / 2 + (9 / 11 - 2 / 4) / 4 + (1 - 3 / 4) / 8)


def test_the_utility_ranking_puts_a_likely_miss_before_a_likelier_false_alarm():
    counts = np.array([[10.0], [10], [10]])
    assert ranking.gains(counts)[:, 0] == pytest.approx([(5 / 9 - 1 / 2) / 10, (10 / 11 - 1 / 2) / 10])
    orders = ranking.orders(np.array([[0.55], [0.2]]), np.array([[True], [False]]), counts, np.array([[1.0], [0]]))
    assert (orders["Baseline"].tolist(), orders["U-Theoretic"].tolist()) == ([0, 1], [1, 0])


def test_the_benchmark_stage_fills_the_metrics_and_the_report(sample):
    set_params(
        sample.root, benchmark={"enabled": True, "types": ["deal"], "models": ["InfRule", "RecNN", "MiniLM-document"]}
    )
    output = run("benchmark", "sample", "--if-enabled")
    results = json.loads((sample.processed / "benchmark.json").read_text())
    tables = results["sentences"]["DEAL"]["tables"]
    assert list(tables) == ["silver", "silver_to_golden", "golden"] and "RecNN-tf" in tables["golden"]["models"]
    test = sensicorpus.load("sample", "DEAL", split="test")
    assert tables["silver"]["models"]["Majority"]["accuracy"]["value"] == pytest.approx(1 - test["label"].mean())
    methods = results["ranking"]["methods"]
    assert methods["Oracle2"]["ener"][2] > methods["Baseline"]["ener"][2] and "too small to trust" in output
    set_params(sample.root, benchmark={})
    page = (build(sample.root, "sample", "benchmark").processed / "report.html").read_text()
    assert "RecNN-tf" in page and page.count("<polyline") == 4


def test_cross_validation_of_sentences_and_documents_and_a_type_with_one_label(project):
    documents = {
        f"{n}.txt": " ".join(texts) for n, (_, texts) in enumerate(rows_of(1, 96).groupby("doc_id", sort=False)["text"])
    }
    add_folder(
        project, documents, "document,FRAUD,NONE\n" + "".join(f"{name},{n % 2},0\n" for n, name in enumerate(documents))
    )
    build(project, "own")
    run("benchmark", "own", "--folds", 3, "--models", "InfRule,SVM", "--parts", "sentences,documents")
    results = json.loads((project / "processed/own/benchmark.json").read_text())
    silver = results["sentences"]["FRAUD"]["tables"]["silver"]
    assert silver["rows"] == 96 and silver["models"]["InfRule"]["ap"]["value"] > 0.9
    assert results["documents"]["FRAUD"]["models"]["SVM"]["mean_f1"] > 0.8
    assert (
        "train rows lack a label" in str(results["sentences"]["NONE"]["notes"])
        and not results["documents"]["NONE"]["models"]
    )
