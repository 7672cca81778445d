import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sensicorpus.support.errors import SensicorpusError
from sensicorpus.text import find_personal
from sensicorpus.text.personal import FIRST_KINDS, KINDS, tagger, with_placeholders
from sensicorpus.text.personal.documents import Copies, find_in_documents
from sensicorpus.text.personal.policy import Passages, Policy
from sensicorpus.text.personal.tagger import Guess
from sensicorpus.text.personal.words import WORD
from sensicorpus.text.spans import Span

CASES = {
    "Please ask Ada Quill about the lease.": "Please ask [PERSON] about the lease.",
    "i think oluwaseun told marta about it": "i think [PERSON] told [PERSON] about it",
    "THE CLAIM WAS SIGNED BY HENRIK DALGAARD.": "THE CLAIM WAS SIGNED BY [PERSON].",
    "Mr T.J. Okonkwo-Reyes denied it.": "Mr [PERSON] denied it.",
    "It was Nguyễn Thị Lan's idea, said Şükrü Öztürk.": "It was [PERSON]'s idea, said [PERSON].",
    "We spoke to Wi11iam Harrnon on Monday.": "We spoke to [PERSON] on Monday.",
    "It was decided by Judge Marlowe³ in May.": "It was decided by Judge [PERSON]³ in May.",
    "Phone:\n\n467 3395": "Phone:\n\n[PHONE]",
    "Write to Ada Quill at ada.quill@example.com.": "Write to [PERSON] at [EMAIL].",
    "She now lives at Lindenweg 14, 50823 Köln with her son.": "She now lives at [ADDRESS] with her son.",
}
PLAIN = [
    "Morgan Stanley paid $4,500 to the Bank of England on 3 May 2001.",
    "We will mark the bill in Houston, and may fly to Paris.",
    "",
]


def masked(text):
    return with_placeholders(text, find_personal(text))


def told(chances):
    """A tagger that gives each word its chance of being a name, by the sentence and the word."""

    def tag(texts):
        return [
            [
                Guess(*word.span(), chances[text][word[0]], 0)
                for word in WORD.finditer(text)
                if word[0] in chances.get(text, ())
            ]
            for text in texts
        ]

    return tag


def masked_as_told(chances, public=()):
    document = Passages(list(chances), [[] for _ in chances], list(chances))
    (found,) = find_in_documents([document], Policy(public_names=public), told(chances))
    return list(map(with_placeholders, chances, found))


@pytest.mark.parametrize("text, wanted", [*CASES.items(), *zip(PLAIN, PLAIN, strict=True)])
def test_people_go_and_the_rest_stays(text, wanted):
    assert masked(text) == wanted == masked(wanted)


@pytest.mark.parametrize("header", ["From: Dana Winter <dw@example.com>", "From: dana.winter@example.com"])
def test_a_name_in_a_header_is_one_in_the_body(header):
    body = "The costs of Winter are too high."
    assert masked(body) == body
    assert masked(f"{header}\nTo: all@example.com\nSubject: Costs\n\n{body}").endswith("of [PERSON] are too high.")


def test_a_known_name_is_carried_but_not_to_the_plain_word():
    chances = {
        "Will Rivers wrote.": {"Will": 0.99, "Rivers": 0.99},
        "I saw Rivers, and I will go.": {},
        "Will you ask rivers?": {"rivers": 0.02},
        "Rivers run dry.": {},
    }
    assert masked_as_told(chances) == [
        "[PERSON] wrote.",
        "I saw [PERSON], and I will go.",
        "Will you ask [PERSON]?",
        "Rivers run dry.",
    ]


def test_one_slip_of_the_tagger_does_not_spread():
    chances = {"Ask Acme.": {"Acme": 0.7}} | {f"We sold Acme {count} lids.": {} for count in range(5)}
    assert masked_as_told(chances) == ["Ask [PERSON].", *list(chances)[1:]]


def test_a_public_name_stays_and_its_parts_do_unless_someone_else_has_them():
    chances = {
        "Ines Q. Marlow spoke.": {"Ines": 1, "Q": 1, "Marlow": 1},
        "So Marlow left.": {"Marlow": 1},
        "So Ines left.": {"Ines": 1},
        "Ines Tull came.": {"Ines": 1, "Tull": 1},
    }
    assert masked_as_told(chances, ("Ines Marlow",)) == [*list(chances)[:2], "So [PERSON] left.", "[PERSON] came."]
    assert masked_as_told({"So Marlow left.": {"Marlow": 1}}, ("Ines Marlow",)) == ["So [PERSON] left."]


def test_copies_of_a_sentence_are_masked_alike():
    copies = Copies()
    copies.note("key", "Ask O'Dea now.", [Span(4, 9, "person")])
    assert copies.everywhere("key", "ask o’dea now", []) == [Span(4, 9, "person")]
    assert copies.everywhere("other", "Ask O'Dea later.", []) == []


@given(
    st.lists(
        st.sampled_from([*" ".join(CASES).split(), "\n", "\n\n", "[PERSON]", "212-555-0142"]) | st.text(max_size=4),
        max_size=25,
    )
)
def test_spans_are_in_order_and_apart_in_any_text(words):
    text, end = " ".join(words), 0
    for span in find_personal(text):
        assert end <= span.start < span.end <= len(text) and span.reason in KINDS
        end = span.end


def test_a_name_is_found_at_the_end_of_a_very_long_sentence():
    assert masked("we met and " * 400 + "then we asked Ada Quill about it").endswith("asked [PERSON] about it")


def test_guesses_depend_on_neither_batch_nor_cache_nor_cluster(tmp_path, monkeypatch):
    monkeypatch.setenv("SENSICORPUS_CACHE", str(tmp_path))
    texts = [*CASES, *PLAIN]
    wanted = [tagger.tagger()([text])[0] for text in texts]
    assert tagger.tag_in_memory(None, 3)(texts * 2) == wanted * 2
    distributed = pytest.importorskip("distributed")
    with (
        distributed.LocalCluster(
            n_workers=1, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        ) as cluster,
        tagger.tag_with_cache(None, scheduler=cluster.scheduler_address) as tag,
    ):
        assert tag(texts) == wanted
    monkeypatch.delattr(tagger.Tagger, "__call__")
    with tagger.tag_with_cache(None) as tag:
        assert tag(texts[::-1]) == wanted[::-1]
    assert not any(b"Quill" in path.read_bytes() for path in tmp_path.rglob("*.sqlite*"))


KILLED_RUN = """
import json, os, sys
from sensicorpus.text.personal import tagger
texts, call, begun = json.load(sys.stdin), tagger.Tagger.__call__, []
def tag_or_die(self, some):
    assert "torch" not in sys.modules
    begun.extend(some)
    if len(begun) > len(texts) / 2:
        os.kill(os.getpid(), 9)
    return call(self, some)
tagger.Tagger.__call__ = tag_or_die
with tagger.tag_with_cache(None, 1) as tag:
    tag(texts)
"""


def test_a_killed_run_goes_on_where_it_stopped(tmp_path, monkeypatch):
    monkeypatch.setenv("SENSICORPUS_CACHE", str(tmp_path))
    texts, call, repeated = [f"Ada paid {number} dollars." for number in range(2000)], tagger.Tagger.__call__, []
    assert subprocess.run([sys.executable, "-c", KILLED_RUN], input=json.dumps(texts), text=True).returncode == -9
    monkeypatch.setattr(tagger.Tagger, "__call__", lambda self, some: repeated.extend(some) or call(self, some))
    with tagger.tag_with_cache(None, 1) as tag:
        assert all(tag(texts))
    assert 1000 <= len(repeated) < 1100


def test_params_choose_the_kinds():
    now = {"mask": True, "kinds": None, "keep_names": False}
    assert Policy.of(now).kinds == KINDS and Policy.of({"mask": True}).kinds == FIRST_KINDS
    assert Policy.of(now | {"keep_names": True}).kinds == KINDS - {"person"}
    assert Policy.of(now | {"kinds": ["IBAN"]}).kinds == {"iban"} and not Policy.of(now | {"mask": False}).kinds
    with pytest.raises(SensicorpusError, match="has no names. Choose from: .*person"):
        Policy.of(now | {"kinds": ["names"]})


def test_the_recipe_trains_a_tagger_that_the_engine_runs(tmp_path, monkeypatch):
    pytest.importorskip("faker")
    from sensicorpus.nn.training.pretrained import minilm
    from sensicorpus.text.personal.training import examples, recipe

    row = {"text": "Ask Ada about 4 Elm Way.", "spans": [[4, 7, "person"], [14, 23, "address"]]}
    (tmp_path / "rows.jsonl").write_text(f"{json.dumps(row)}\n" * 40)
    monkeypatch.setattr(recipe, "minilm", lambda folder: minilm(folder)._replace(layers=1))
    monkeypatch.setattr(recipe, "BATCH_WORDS", 70)
    monkeypatch.setattr(tagger, "WEIGHTS", tmp_path / "weights")
    recipe.train(list(examples.read_examples(tmp_path / "rows.jsonl")), tagger.WEIGHTS, passes=8)
    (guesses,) = tagger.Tagger()([row["text"]])
    assert [guess.start for guess in guesses if guess.person > 0.5] == [4]
    assert [guess.start for guess in guesses if guess.address > 0.5] == [14, 16, 20]
