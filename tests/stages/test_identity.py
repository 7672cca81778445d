"""People's work stays with the right document, or the build stops and says why."""

import random
import shutil

import pytest

from helpers.projects import add_folder, build, plain_documents, prose, run, set_params
from helpers.rules import released, table
from sensicorpus import SensicorpusError
from sensicorpus.annotation.reviews import Review, record_review
from sensicorpus.core import tables
from sensicorpus.stages.corpus import Corpus
from sensicorpus.stages.shared.identity import track
from sensicorpus.workflows.pinning import pin_splits


def mailbox(messages):
    head = "From ida@pellam.example Mon Jan  1 00:00:00 2024\nFrom: ida@pellam.example\nSubject: Note {0}\n\n"
    return "".join(head.format(number) + "\n".join(prose(number)) + "\n\n" for number in messages)


def by_text(corpus, rows, column):
    """`column` of each document, by its first sentence."""
    firsts = table(corpus, "sentences").drop_duplicates("doc_id").merge(rows, on="doc_id")
    return dict(zip(firsts["text"], firsts[column], strict=True))


@pytest.fixture
def corpus(project):
    documents, labels = plain_documents(12)
    labels += "".join(f"inbox.mbox#{n + 1},{n % 2}\n" for n in range(4))
    add_folder(project, documents | {"inbox.mbox": mailbox(range(100, 104))}, labels)
    return build(project, "own", last="export")


def rebuild(corpus):
    return build(corpus.root, "own", last="export")


def test_pins_reviews_labels_and_withheld_entries_follow_a_move_a_new_name_and_an_edit(corpus):
    folder = corpus.params.documents
    pin_splits(corpus)
    review = Review("memo00.txt", {"SECRET": 1}, content=track(corpus).contents["memo00.txt"], by="ida")
    record_review(corpus.annotation / "reviews.jsonl", review)
    (corpus.annotation / "withhold.yaml").write_text("documents: [memo03.txt]")
    before = released(rebuild(corpus))
    (folder / "box").mkdir()
    for number, path in enumerate(sorted(folder.glob("*.*"))):
        path.rename(folder / "box" / f"{99 - number}{path.suffix}")
    edited = folder / "box/95.txt"
    edited.write_text(edited.read_text() + " One more sentence was added to it later.")
    after = released(rebuild(corpus))
    columns = ["text", "doc_id", "split", "label"]
    assert sorted(after[columns].to_numpy().tolist()) == sorted(before[columns].to_numpy().tolist())
    assert prose(3)[0] not in set(after["text"]) and by_text(corpus, table(corpus, "labels"), "label")[prose(0)[0]] == 1


@pytest.mark.parametrize("built_between", [True, False])
def test_a_renumbered_mailbox_stops_the_build_until_its_entries_are_corrected(corpus, built_between):
    pin_splits(corpus)
    splits = by_text(corpus, table(corpus, "splits"), "split")
    (corpus.annotation / "withhold.yaml").write_text("documents: ['inbox.mbox#3']")
    if built_between:
        rebuild(corpus)
    (corpus.params.documents / "inbox.mbox").write_text(mailbox(range(101, 104)))
    with pytest.raises(SensicorpusError, match="own.csv .* 'inbox.mbox#2' meant the document that is now inbox.mbox#1"):
        rebuild(corpus)
    corpus.params.labels.write_text(plain_documents(12)[1] + "inbox.mbox#1,1\ninbox.mbox#2,0\ninbox.mbox#3,1\n")
    with pytest.raises(SensicorpusError, match="withhold.yaml .* 'inbox.mbox#3' meant .* now inbox.mbox#2"):
        rebuild(corpus)
    (corpus.annotation / "withhold.yaml").write_text("documents: ['inbox.mbox#2']")
    texts = set(released(rebuild(corpus))["text"])
    assert prose(102)[0] not in texts and prose(103)[0] in texts
    assert by_text(corpus, table(corpus, "splits"), "split").items() <= splits.items()


def test_confirm_takes_the_names_as_they_stand(corpus):
    folder = corpus.params.documents
    (folder / "memo00.txt").write_text(" ".join(prose(1)))
    (folder / "memo01.txt").write_text(" ".join(prose(0)))
    with pytest.raises(SensicorpusError, match="sensicorpus confirm own"):
        rebuild(corpus)
    run("confirm", "own")
    assert by_text(rebuild(corpus), table(corpus, "labels"), "label")[prose(0)[0]] == 1


def test_a_row_for_an_absent_path_labels_nothing(corpus):
    (corpus.params.documents / "note.txt").write_text(" ".join(prose(50)))
    corpus.params.labels.write_text(corpus.params.labels.read_text() + "2019/note.txt,1\n")
    assert "note.txt" not in set(table(rebuild(corpus), "labels")["doc_id"])
    assert corpus.read_facts("silver")["labels_without_document"] == ["2019/note.txt"]


def merge(ours, theirs):
    """As Git's union merge does."""
    for path in theirs.rglob("*.jsonl"):
        own = ours / path.relative_to(theirs)
        own.parent.mkdir(exist_ok=True)
        lines = own.read_text().splitlines() if own.exists() else []
        own.write_text(
            "".join(f"{line}\n" for line in lines + [x for x in path.read_text().splitlines() if x not in lines])
        )


def test_contradictory_pins_stop_the_build_and_confirm_keeps_every_test_document(corpus, tmp_path):
    clone = shutil.copytree(corpus.root, tmp_path / "clone")
    set_params(clone, seed=5)
    other = build(clone, "own", "silver", "split")
    in_test = {doc for each in (corpus, other) for doc in table(each, "splits").query("split == 'test'")["doc_id"]}
    pin_splits(corpus), pin_splits(other)
    merge(corpus.annotation, other.annotation)
    assert "more than one split" in run("split", "own", status=2)
    run("confirm", "own")
    assert set(table(rebuild(corpus), "splits").query("split == 'test'")["doc_id"]) == in_test


def test_pins_with_no_content_that_cannot_be_traced_stop_the_build(corpus):
    (corpus.annotation / "splits.jsonl").write_text('{"doc_id": "old/memo00.txt", "split": "test"}\n')
    assert "old/memo00.txt" in run("split", "own", status=2)
    run("confirm", "own")
    run("split", "own")


def test_votes_and_withheld_ids_survive_a_change_of_masking(project):
    documents, labels = plain_documents(4)
    documents["memo01.txt"] += " Ring the desk on 202-555-0143 before noon. Write to it@pellam.example after that date."
    add_folder(project, documents, labels)
    corpus = build(project, "own", last="export")
    ring, write = table(corpus, "sentences").query("text.str.contains('PHONE|EMAIL')")["sentence_id"]
    (project / "votes.csv").write_text(f"sentence_id,sensitive\n{ring},yes\n")
    for name in ("ida", "bo"):
        run("import-votes", "own", "votes.csv", "--user", name)
    (corpus.annotation / "withhold.yaml").write_text(f"sentences: ['{write}']")
    rebuild(corpus)
    set_params(project, segment={"kinds": ["card"]})
    rows = released(rebuild(corpus))
    assert rows.query("labels == 'golden'")["text"].tolist() == ["Ring the desk on 202-555-0143 before noon."]
    assert not rows["text"].str.contains("Write to").any()


def test_a_stage_refuses_tables_that_are_out_of_step_or_damaged(corpus):
    (corpus.params.documents / "memo00.txt").write_text(prose(0)[0])
    build(corpus.root, "own", last="parse")
    assert "out of step" in run("export", "own", status=2)
    for file, command in (("stages/silver.json", "agreement"), ("sentences.parquet", "silver")):
        path = rebuild(corpus).processed / file
        path.write_bytes(path.read_bytes()[:20])
        assert f"{file} is damaged" in run(command, "own", status=2)
    assert "Traceback" in run("--traceback", "silver", "own", status=2)


class Life:
    """Random changes to a project, beside a record of what is true of each document. A number is its identity."""

    def __init__(self, root, seed):
        self.root, self.chance, self.folder = root, random.Random(seed), root / "data/own"
        self.files, self.messages, self.last = {n: f"{n}.txt" for n in range(8)}, [8, 9, 10, 11], 11
        self.edits, self.pinned, self.withheld, self.votes = {}, {}, {}, {}
        self.write_documents()
        self.write_lists()
        run("add", "own", "--documents", self.folder, "--labels", root / "data/own.csv")

    def names(self):
        return self.files | {n: f"inbox.mbox#{at}" for at, n in enumerate(self.messages, 1)}

    def write_documents(self):
        shutil.rmtree(self.folder, ignore_errors=True)
        for number, name in self.files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_text(" ".join([*prose(number), *self.edits.get(number, ())]))
        (self.folder / "inbox.mbox").write_text(mailbox(self.messages))

    def write_lists(self):
        """What a careful curator would type today."""
        rows = "".join(f"{name},{number % 2}\n" for number, name in self.names().items())
        (self.root / "data/own.csv").write_text("document,SECRET\n" + rows)
        self.withheld = {number: name for number, name in self.names().items() if number in self.withheld}
        self.write_withheld()

    def write_withheld(self):
        if (self.root / "annotation/own").exists():
            (self.root / "annotation/own/withhold.yaml").write_text(f"documents: {list(self.withheld.values())}")

    def change_documents(self):
        chance, self.last = self.chance, self.last + 1
        one, other = chance.sample(sorted(self.files), 2)
        match chance.choice(["add", "move", "rename", "swap", "edit", "delete", "receive", "discard"]):
            case "add":
                self.files[self.last] = f"{self.last}.txt"
            case "move":
                self.files[one] = f"box{self.last}/{self.files[one]}"
            case "rename":
                self.files[one] = f"renamed{self.last}.txt"
            case "swap":
                self.files[one], self.files[other] = self.files[other], self.files[one]
            case "edit":
                self.edits[one] = prose(f"edit {self.last}", 1)
            case "delete" if len(self.files) > 4:
                del self.files[one]
            case "receive":
                self.messages.insert(chance.randrange(len(self.messages) + 1), self.last)
            case "discard" if len(self.messages) > 2:
                self.messages.remove(chance.choice(self.messages))
        self.write_documents()

    def work(self, corpus):
        number = self.chance.choice(sorted(self.names()))
        match self.chance.choice(["vote", "withhold", "merge"]):
            case "vote":
                self.votes[prose(number)[0]] = number % 2
                (self.root / "votes.csv").write_text(f"sentence,sensitive\n{prose(number)[0]},{number % 2}\n")
                for name in ("ida", "bo"):
                    run("import-votes", "own", self.root / "votes.csv", "--user", name)
                self.note_pins(corpus)
            case "withhold" if self.names()[number] not in self.withheld.values():
                self.withheld[number] = self.names()[number]
                self.write_withheld()
            case "merge":
                clone = shutil.copytree(self.root, self.root.parent / f"clone{self.last}")
                (clone / "data/own/theirs.txt").write_text(" ".join(prose(f"theirs {self.last}")))
                other = build(clone, "own", last="split")
                pin_splits(other)
                merge(corpus.annotation, other.annotation)
                self.note_pins(other)

    def note_pins(self, corpus):
        splits = table(corpus, "splits").set_index("doc_id")["split"]
        self.pinned = {number: splits[name] for number, name in self.names().items()} | self.pinned

    def build_and_check(self):
        try:
            corpus = build(self.root, "own", last="export")
        except SensicorpusError as stop:
            assert "are now those of other documents" in str(stop) or "not in this corpus" in str(stop)
            self.write_lists()
            build(self.root, "own", last="extract")
            run("confirm", "own")
            corpus = build(self.root, "own", last="export")
        splits, labels = (table(corpus, name).set_index("doc_id") for name in ("splits", "labels"))
        texts = set(released(corpus)["text"])
        for number, name in self.names().items():
            assert splits["split"][name] == self.pinned.get(number, splits["split"][name])
            assert labels["label"].get(name, number % 2) == number % 2
            assert number not in self.withheld or texts.isdisjoint(prose(number))
        sentences = table(corpus, "sentences")
        golden = corpus.frame(tables.GOLDEN_SETS).merge(sentences[["row", "text"]]).set_index("text")["label"]
        assert golden.to_dict() == {text: vote for text, vote in self.votes.items() if text in set(sentences["text"])}


@pytest.mark.parametrize("seed", range(3))
def test_work_stays_with_its_documents_through_any_changes(project, seed):
    life = Life(project, seed)
    life.build_and_check()
    for _ in range(8):
        life.work(Corpus.open("own", project))
        for _ in range(life.chance.randint(1, 2)):
            life.change_documents()
        life.build_and_check()
