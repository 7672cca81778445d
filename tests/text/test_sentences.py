import subprocess
import sys
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nltk.tokenize import NLTKWordTokenizer

from sensicorpus.text import find_boilerplate, split_sentences
from sensicorpus.text.page_numbers import PageNumbers
from sensicorpus.text.quality import word_count
from sensicorpus.text.sentences import segment
from sensicorpus.text.tokens import tokenize


def split(text):
    return [" ".join(text[span.start : span.end].split()) for span in split_sentences(text)]


@pytest.mark.parametrize(
    "sentences",
    [
        ["See Exhibit No. 5 and Fig. 2, e.g. the chart, i.e. the top one.", "He said no.", "Then he left."],
        ["Quill et al. found nothing.", "Her Ph.D.'s topic was soil.", "She has a Ph.D.: that helps."],
        ["Acme Corp. v. Quill, 12 F.3d 345 (9th Cir. 1999), controls.", "It cites 15 U.S.C. § 78j."],
        ["We sold it to Acme Inc.", "The price was low.", "Mr. J. R. Quill of the U.S. Army agreed."],
        ["Mr H.İ. Kaya and Ms A.Ö. Demir met İ. Yılmaz.", "He left."],
        ["We meet at 9 a.m. Tuesday on Jan. 5.", "Will you come?", "Good!"],
        ['"Why not?" she asked.', 'He said "it is late."', "(Nobody minded.)", "They stayed."],
        ["got your note.", "will call later."],
        ["1. The first point is short.", "It ends here."],
        ["The court agreed.1", "The appeal failed."],
        ["It follows Quill (Or. App. Sal. 2012) in that.", "Brig. Gen. Reed agreed."],
        ["The court gave a resolution (no. III SPP 113/04) on it.", "It cites case no. II SA/Wa 12/03 and no. K 1/05."],
        ["The lease is attached as Exh. D (see Reed Dep. Tr., filed as Grp. Ex. AA).", "I said no.", "I left."],
        ["I met my ex.", "I said nothing."],
        ["Two of them were hurt in. the fall.", "Our mkt. share fell."],
    ],
)
@pytest.mark.parametrize("width", [60, 72, 1000])
def test_boundaries(sentences, width):
    assert split(textwrap.fill(" ".join(sentences), width, break_on_hyphens=False)) == sentences


@pytest.mark.parametrize(
    "text, expected",
    [
        ("Dear Ms. Quill,\nThe samples came.", ["Dear Ms. Quill,", "The samples came."]),
        ("Ada,\nplease call me.", ["Ada,", "please call me."]),
        ("Next Steps\nWe will test the soil.", ["Next Steps", "We will test the soil."]),
        ("Bring these:\n- a spade\n- two bags", ["Bring these:", "- a spade", "- two bags"]),
        ("1. Dig a hole 2. Fill it 3. Go home", ["1. Dig a hole", "2. Fill it", "3. Go home"]),
        ("a) The seed is late b) The soil is wet", ["a) The seed is late", "b) The soil is wet"]),
        ("1. Read section 2. Then sign it.", ["1. Read section 2.", "Then sign it."]),
        ("1) dig a hole\n2) fill it", ["1) dig a hole", "2) fill it"]),
        (
            "FAX COVER\nThree pages follow\nCall if any are lost",
            ["FAX COVER", "Three pages follow", "Call if any are lost"],
        ),
        (
            "The plan was put to Senator\nQuill, who said that she had\nnever seen it.",
            ["The plan was put to Senator Quill, who said that she had never seen it."],
        ),
        (
            "Lower costs for every farm in the northern and the western region\nBetter soil within five years",
            ["Lower costs for every farm in the northern and the western region", "Better soil within five years"],
        ),
        (
            "Caps on prices will only make the shortage last for longer\nAny other plan would be better, as we said.",
            [
                "Caps on prices will only make the shortage last for longer",
                "Any other plan would be better, as we said.",
            ],
        ),
        (
            "NORTH -- Growers ask the state for help with the cost of their seed\nSOUTH -- Rain ends drought, for now",
            [
                "NORTH -- Growers ask the state for help with the cost of their seed",
                "SOUTH -- Rain ends drought, for now",
            ],
        ),
        (
            "The trial was run again in\nthe spring, and each plot\n\ngave the same result.",
            ["The trial was run again in the spring, and each plot gave the same result."],
        ),
        ("It was late.The rest can wait.", ["It was late.", "The rest can wait."]),
        ("Please send it to the\nBoard today.", ["Please send it to the Board today."]),
        (
            "The trial was run again in the spring and\n\nit gave the same result.",
            ["The trial was run again in the spring and it gave the same result."],
        ),
        ("结果很好。我们明天见。", ["结果很好。", "我们明天见。"]),
    ],
)
def test_blocks(text, expected):
    assert split(text) == expected


@pytest.mark.parametrize(
    "sentences",
    [
        [
            "Growers ask the state for more help with seed, as costs rise",
            "Rain ends the drought in the north, for now",
            "Mills pay less for wheat",
        ],
        ["The prices that the northern farms could charge were all fixed by the \nState\nGrain Board."],
        [
            "I am writing to ask whether you will take part in the Farm School's\n"
            '"Green Team" Field Program (FP) for the Year\n2001-2002.'
        ],
        [
            "I AGREE TO REPORT EVERY LOSS TO THE\nFARM OFFICE IMMEDIATELY TO ENSURE\nPROPER COVER.",
            "She signed that form in the spring, and she never saw it again after that.",
        ],
    ],
)
def test_a_line_that_begins_with_a_capital_may_go_on_or_start_anew(sentences):
    assert split("\n".join(sentences)) == [" ".join(sentence.split()) for sentence in sentences]


def test_text_is_normalised_and_keeps_its_scripts(sentences_of):
    text = "The ﬁrst con\xadtract  with Zoe\u0308 in Москва is long-\nterm."
    assert sentences_of(text) == ["The first contract with Zoë in Москва is long-term."]


@pytest.mark.parametrize(
    "sentence",
    [
        "I can't, and they cannot, pay $3.50 (or 4%) for Ada's book; it's 1,000 pages -- too long!",
        "Mr. Quill said: we're gonna wait... aren't we?",
        "The students' well-known U.S. trial ended at 10:30.",
    ],
)
def test_tokens_are_treebank_tokens(sentence):
    assert tokenize(sentence) == NLTKWordTokenizer().tokenize(sentence)


def test_tokens_keep_quotes_links_and_placeholders():
    tokens = tokenize('She said "don’t" (see http://example.com/a?b=1&c=2) to AT&T at [PHONE].')
    assert " ".join(tokens) == 'She said " do n’t " ( see http://example.com/a?b=1&c=2 ) to AT&T at [PHONE] .'


PIECES = [
    *("\n1· ·Q.· ", "\n2· ·A.· ", "\n3· ·", "@@ -1 +1 @@\n", "-- \n", "1. A 2. B", "Das ist nicht sehr gut für uns. "),
    *("From: Ada Quill", "To: bo@example.com", "Subject: Re: soil", "Sent: Monday", "-----Original Message-----"),
    *("On 1/2/03, Bo wrote:", "> ", ">", "\n", "\n", "\n\n", "\f", " ", "\t", "\r", "=20", "?", "• ", "B6", "█"),
    *(
        "The trial failed.",
        "and then",
        "ACME0001234",
        "Page 1 of 2",
        "Thanks,",
        "212-555-0142",
        "<<a.doc>>",
        "<<",
        ">>",
    ),
    *(
        "If you are not the intended recipient, tell the sender. ",
        "Copyright 2001 ",
        "\xad",
        "\x01",
        "İ",
        '"',
        "(",
        "1",
    ),
]
DOCUMENTS = st.lists(st.sampled_from(PIECES), max_size=40).map("".join) | st.text(max_size=80)


@settings(derandomize=True, max_examples=500, deadline=None)
@given(DOCUMENTS, st.integers(1, 3))
def test_nothing_vanishes(text, step):
    found = find_boilerplate(text)
    assert all(0 <= span.start < span.end <= len(text) and span.reason for span in found)
    assert all(first.end <= second.start for first, second in zip(found, found[1:], strict=False))
    boilerplate = found[::step]
    sentences = segment(text, boilerplate)
    outside = [span for span in boilerplate if not any(s.start <= span.start and span.end <= s.end for s in sentences)]
    cover = [0] * len(text)
    for span in [*sentences, *outside]:
        for offset in range(span.start, span.end):
            cover[offset] += 1
    assert all(count == 1 or (count == 0 and character.isspace()) for character, count in zip(text, cover, strict=True))
    for sentence in sentences:
        assert "".join(sentence.tokens) == "".join(sentence.text.split())
        assert all(token.split() == [token] for token in sentence.tokens)


BODY = "We ran the second trial in the spring, and it failed as badly as the first."


def test_a_space_that_mail_turned_into_a_question_mark(sentences_of):
    text = f"{BODY} ?Why? ?Nobody knows, although we have asked everyone who was there,\n???and will ask again."
    assert sentences_of(text)[1:] == [
        "Why?",
        "Nobody knows, although we have asked everyone who was there, and will ask again.",
    ]


def test_a_sentence_runs_on_through_mail_that_was_wrapped_twice():
    text = (
        "The second trial, which we ran in the spring at the northern farm, was\nreported to the Food and Drug\nAgency."
    )
    assert split(text) == [" ".join(text.split())]


def test_a_bullet_before_a_tab_is_no_part_of_the_sentence(sentences_of):
    assert sentences_of("·\tThe trial failed.") == ["The trial failed."]


def test_word_count_leaves_out_punctuation():
    assert word_count(["It", "'s", "4", "%", "--", "[PHONE]", "."]) == 4


def test_page_numbers():
    assert [PageNumbers("a\f\fb", "pdf").at(offset) for offset in (0, 3)] == [1, 3]
    assert PageNumbers("a", "mail").at(0) is None


def test_splitting_loads_no_heavy_library_and_leaves_nltk_whole():
    code = """
import sys
from sensicorpus.text import split_sentences
assert len(split_sentences("One here. Two here.")) == 2
assert not {"nltk", "numpy", "scipy", "sklearn"} & set(sys.modules)
import nltk
assert nltk.Tree.fromstring("(S a)").leaves() == ["a"]
"""
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
