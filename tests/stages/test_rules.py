import html

import pytest

import sensicorpus
from helpers.projects import add_folder, build, hashes, plain_documents, prose, run, set_params
from helpers.rules import RULES, released, table
from sensicorpus import SensicorpusError
from sensicorpus.core import tables
from sensicorpus.stages import extract, segment


@pytest.mark.parametrize("rule", RULES)
def test_the_sample_obeys(built_sample, rule):
    rule(built_sample)


def test_a_folder_with_bad_files_obeys_and_names_them(project, capsys):
    documents, labels = plain_documents()
    documents |= {
        "empty.txt": "",
        "noise.bin": bytes(range(256)) * 9,
        "broken.pdf": "%PDF-1.4 no",
        "stray.txt": prose("s")[0],
    }
    add_folder(project, documents, labels + "empty.txt,1\nnoise.bin,0\nbroken.pdf,0\nghost.txt,1\n")
    (project / "data/own/dangling").symlink_to("nowhere")
    corpus = build(project, "own")
    for rule in RULES:
        rule(corpus)
    assert set(table(corpus, "dropped").query("stage == 'extract'")["doc_id"]) == {
        "empty.txt",
        "noise.bin",
        "broken.pdf",
        "dangling",
    }
    warnings = capsys.readouterr().err
    assert "ghost.txt" in warnings and "stray.txt" in warnings
    assert table(corpus, "excluded")["reason"].tolist() == ["not_judged"]


def test_workers_batches_and_cache_do_not_change_the_bytes(sample, tmp_path, monkeypatch):
    before = hashes(sample.release), hashes(sample.processed, "*.parquet")
    monkeypatch.setenv("SENSICORPUS_CACHE", str(tmp_path / "empty cache"))
    monkeypatch.setattr(extract, "BATCH_BYTES", 5000)
    monkeypatch.setattr(segment, "batch_documents", lambda corpus: 3)
    set_params(sample.root, workers=2)
    build(sample.root, "sample")
    assert (hashes(sample.release), hashes(sample.processed, "*.parquet")) == before


def test_extraction_and_parsing_on_a_cluster_give_the_same_bytes(sample, tmp_path, monkeypatch):
    from distributed import LocalCluster

    before = hashes(sample.processed, "*.parquet")
    monkeypatch.setenv("SENSICORPUS_CACHE", str(tmp_path / "empty cache"))
    with LocalCluster(n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address=None) as cluster:
        set_params(sample.root, scheduler=cluster.scheduler_address)
        build(sample.root, "sample", "extract", "parse")
        assert len(cluster.scheduler.task_prefixes) >= 2
    assert hashes(sample.processed, "*.parquet") == before


def test_private_details_are_masked_everywhere_unless_params_say_not(sample):
    everything = "".join(path.read_text() for path in sample.release.glob("*/*/*.ptb")) + "".join(
        released(sample)["text"]
    )
    for secret in ("078-05-1120", "4111", "555-0147", "deals@bank"):
        assert secret not in everything
    originals = table(sample, "sentences")["original"].tolist()
    set_params(sample.root, segment={"mask": False})
    unmasked = table(build(sample.root, "sample", "segment", "parse"), "sentences")
    assert unmasked["text"].str.contains("078-05-1120").any()
    assert unmasked["text"].tolist() == originals


def test_every_split_of_the_sample_has_both_labels(built_sample):
    sets = sensicorpus.contents(built_sample.release).query("labels == 'silver'")
    assert len(sets) == 9 and ((sets["sensitive"] > 0) & (sets["sensitive"] < sets["rows"])).all()


def test_too_few_documents_build_with_a_warning(project, capsys):
    add_folder(project, *plain_documents(2))
    build(project, "own")
    assert "SECRET has no sensitive sentence in dev, test" in capsys.readouterr().err
    assert set(sensicorpus.load("own", "SECRET")["label"]) == {0, 1}
    assert sensicorpus.load("own", "SECRET", split="dev").empty


@pytest.mark.parametrize("text", ["", "Too short."])
def test_an_empty_corpus_is_an_error(project, text):
    add_folder(project, {"a.txt": text}, "document,SECRET\na.txt,1\n")
    with pytest.raises(SensicorpusError, match="'own' is empty"):
        build(project, "own")


def test_a_sentence_that_cannot_be_parsed_is_a_drop_with_its_repeats(project):
    documents, labels = plain_documents(6)
    long = "We " + " ".join(["saw pneumonoultramicroscopic zyzzyvas"] * 60) + " today."
    documents["memo00.txt"] += f"\n\n{long}\n\n{long}"
    add_folder(project, documents, labels)
    corpus = build(project, "own")
    assert set(table(corpus, "dropped")["reason"]) == {"repeat", "too_many_subwords"}
    assert len(table(corpus, "occurrences")) == len(table(corpus, "sentences")) == 24
    RULES[0](corpus)


def test_the_thesis_preset_keeps_repeats_and_says_that_it_leaks(sample):
    set_params(sample.root, "sample", preset="thesis")
    corpus = build(sample.root, "sample")
    rows = released(corpus).query("type == 'DEAL' and labels == 'silver'")
    assert rows["text"].duplicated().any() and rows["text"].str.contains("555-0147").any()
    assert (rows["split"] == "train").mean() == pytest.approx(12150 / 15074, abs=0.005)
    assert corpus.params.filter.min_words == 5
    assert "These splits leak" in (corpus.release / "README.md").read_text()
    assert "PCFG" in (corpus.release / "DATASHEET.md").read_text()
    assert '"documents_across_splits": 0.0,' not in run("audit", "sample", "--json").split("golden")[0]


def test_a_failed_stage_leaves_the_last_tables_and_nothing_else(sample, monkeypatch):
    before = hashes(sample.processed, "*.parquet")

    def full_disk(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(tables.Writer, "flush", full_disk)
    for stage in ("segment", "export"):
        assert "No space left on device" in run(stage, "sample", status=2)
    assert hashes(sample.processed, "*.parquet") == before
    assert not list(sample.processed.rglob("*.tmp"))


def test_the_build_ends_with_what_needs_attention_and_the_report_names_every_unread_file(project):
    documents, labels = plain_documents()
    add_folder(project, documents | {f"broken{number}.pdf": "%PDF-1.4 no" for number in range(5)}, labels)
    corpus = build(project, "own", last="export")
    summary, page = run("report", "own"), (corpus.processed / "report.html").read_text()
    assert all(line in summary for line in ("could not be read: 5 (5 .pdf)", "too thin to trust", "no definition"))
    top = page.partition("From documents to sentences")[0]
    assert all(f"broken{number}.pdf" in top for number in range(5)) and "5 fewer" in page
    assert table(corpus, "dropped")["detail"].dropna().iloc[0] in html.unescape(top)
