"""The model's verdicts, and other languages. Its figures are measured on other text, by benchmarks/text_junk.py."""

import random
import re
from pathlib import Path

import numpy as np
import pytest

from helpers.projects import prose
from sensicorpus.text import find_boilerplate
from sensicorpus.text.prose import network
from sensicorpus.text.prose.features import LEXICON_ROWS, Place, describe
from sensicorpus.text.prose.kinds import KINDS
from sensicorpus.text.quality import junk_reasons
from sensicorpus.text.reasons import EXPLANATIONS, TRANSPARENT

ROOT = Path(__file__).parents[2]
BODY = "We ran the second trial in the spring, and it failed as badly as the first."
TITLE = "Average Monthly Yield of the Northern Plots"
PROSE = [
    "We should not publish the second study until legal has seen it.",
    "We paid invoice ACME0123456 twice and hid the second payment.",
    "Résumé für Ångström: ½ × ¾ of the naïve café’s total is due.",
    "The Seed Index dropped 11.5 points to 1225.3",
    "For more information see my notes at www.example.com today.",
    "To review the draft of the merger, go to http://example.com/draft.",
    "We accept no liability for the loss of the harvest.",
    "This email contains advice that the growers must never see.",
    "Prices rose 5% to $4.20 from $4.00 in 2001.",
    "In Quill v. Acme, 12 F.3d 345 (9th Cir. 1999), the court agreed.",
    "Your message was not delivered well, and the board is angry.",
    "Delivery failure would let them end the contract.",
    "This is an automatic renewal, so do not reply to them.",
    "Rival to Buy Acme, Top Seed Trader, After Its Fall",
    "From: what I hear, the second trial is off.",
    "Look at the From: line of that message.",
    "Send me the UNCLASSIFIED version of the cable.",
    "By Monday Ada will have it.",
    "See Page 3 of 12 for the figures that we changed.",
    "Sales fell 10%, 12%, 15% and 20% in 1998, 1999, 2000 and 2001.",
    "THE STUDY MUST NOT GET OUT",
    "Meet Ada in Salem on May 7, 2001.",
    "If plot_open() returns NULL, the call in main.c crashes on version 2.4.1.",
    "Mr Wojciechowski sued the Sąd Rejonowy in Częstochowa.",
    "The res judicata and forum non conveniens motions failed.",
]
STATEMENTS = ["Ana is HIV positive.", "Bo has leukaemia.", "She was demoted.", "Quill embezzled $40,000."]
STATEMENTS += ["Erase the tapes.", "He's an addict.", "The pump exploded.", "Did Ada know?", "Reed fled."]
FRAGMENTS = ["Dear Ada,", "Thanks, Bo.", "Best regards,", "Ada Quill", "Hello again!", "Acme Labs Inc.", "Next steps"]
JUNK = [
    ("Status set by: Ada Quill Report name: soil costs", {"not_prose", "residue"}),
    ("The sender does not accept liability for any harm that this message may do.", {"disclaimer"}),
    ("Ada Quill Sent: Monday To: Bo Reed", {"residue", "not_prose"}),
    ("<td align=left>Total of all the costs</td>", {"markup"}),
    ("12.5 13.1 14.8 15.0 Total 55.4", {"not_prose"}),
    ("Ada Quill, Acme Labs, Tel: 212-555-0142", {"contact_details"}),
    ("Ada Quill, Bo Reed, Cy Marsh, Di Stone", {"caption"}),
    ("See Quill v. Acme, 12 F.3d 345 (9th Cir. 1999).", {"citation"}),
    ("Find us on Twitter and YouTube", {"advert"}),
    ("if (plot == NULL) return -EINVAL; else plot->count = 0;", {"code"}),
    ("CAUTION: This email originated from outside of the farm.", {"software_notice"}),
    ("Das Ergebnis der zweiten Studie ist noch geheim.", {"other_language"}),
    ("Результаты второго исследования пока не опубликованы.", {"other_language"}),
    ("第二次试验的结果还没有公布，请不要告诉任何人。", {"other_language"}),
]


def verdict(text):
    return junk_reasons([text], [""])[0]


@pytest.mark.parametrize("text", PROSE + STATEMENTS)
def test_prose_is_kept_alone_and_among_prose(text, kept):
    assert verdict(text) == ""
    assert kept(text) == [text]
    assert kept(f"{BODY}\n\n{text}\n\n{BODY}") == [BODY, text, BODY]


def test_plain_invented_prose_is_kept(kept):
    sentences = prose(1, 300)
    assert kept("\n".join(sentences)) == sentences


@pytest.mark.parametrize("text", FRAGMENTS)
def test_greetings_and_fragments_go(text):
    assert verdict(text) == "too_short"


@pytest.mark.parametrize("text, reasons", JUNK)
def test_junk_goes_with_its_reason(text, reasons):
    assert verdict(text) in reasons


@pytest.mark.parametrize(
    "text, sentence, is_kept",
    [
        (f"{TITLE}\n\n{BODY}", TITLE, True),
        ("To: Bo\nSubject: Farm Board Meeting - May 7, 2001", "Farm Board Meeting - May 7, 2001", True),
        (f"Office of the Northern Farm Director\n\n{BODY}", "Office of the Northern Farm Director", False),
    ],
)
def test_a_title_is_prose_where_it_heads_something(text, sentence, is_kept, kept):
    assert (sentence in kept(text)) == is_kept


def test_a_report_of_undelivered_mail_goes_whole(kept):
    report = """Your mail has not reached the addresses below yet.

The relay will keep on trying to deliver it for 4 more days. You will be told if delivery fails for good."""
    assert kept(report) == []


def test_a_verdict_does_not_depend_on_the_batch():
    texts = random.Random(0).sample([*PROSE, *STATEMENTS, *FRAGMENTS, *(text for text, _ in JUNK)], 40)
    together = network.chances(texts, [Place("")] * len(texts), are_lines=False)
    alone = [network.chances([text], [Place("")], are_lines=False)[0] for text in texts]
    assert np.array_equal(together, alone)


def test_another_language_goes_by_the_sentence_and_short_text_by_its_company(kept):
    french = "Nous avons caché les résultats du deuxième essai, et personne ne doit le savoir."
    assert kept(f"{BODY} {BODY} {french}") == [BODY, BODY]
    assert kept(f"{french} {french} {BODY}") == [BODY]
    text = f"{french}\n\nMerci à tous.\n\n{french}"
    assert [span.reason for span in find_boilerplate(text)] == ["other_language"] * 3


def test_what_is_trained_is_what_runs():
    fit = pytest.importorskip("sensicorpus.text.training.fit")
    texts, kinds = [*prose(0, 8), *(f"x{n} = f({n});" for n in range(8))], [0] * 8 + [list(KINDS).index("code")] * 8
    places = [Place(paragraph=number // 4) for number in range(len(texts))]
    features = describe(texts, places, np.zeros(LEXICON_ROWS, np.uint8), are_lines=True)
    stored = fit.fit([fit.Group(features, np.array(kinds), 1.0)], 40, random.Random(0))
    assert network.forward(network.unpacked(stored), features).argmax(1).tolist() == kinds


def test_every_reason_is_explained_in_the_code_and_the_docs():
    assert {reason for reasons in KINDS.values() for reason in reasons if reason} | TRANSPARENT <= set(EXPLANATIONS)
    source = ROOT / "pipeline" / "sensicorpus"
    rules = "".join(path.read_text() for path in source.glob("text/boilerplate/*.py"))
    claimed = re.findall(r'lines\.claim\w*\(.*, "(\w+)"', rules)
    failed = re.findall(r'Parsed\("", "(\w+)"', (source / "parsing" / "engine.py").read_text())
    assert claimed and failed and {*claimed, *failed} <= set(EXPLANATIONS)
    documented = re.findall(r"^\| `(\w+)` \| (.*\.) \|$", (ROOT / "docs" / "text.md").read_text(), re.MULTILINE)
    assert dict(documented) == EXPLANATIONS
