import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sensicorpus.core.ids import fold
from sensicorpus.text.identity import sentence_id
from sensicorpus.text.personal import PLACEHOLDERS, RECOGNISERS, mask_private
from sensicorpus.text.sentences import segment

SPELLINGS = {
    "EMAIL": [
        "ada.quill@example.com",
        "ADA_QUILL+tag@MAIL.EXAMPLE.CO.UK",
        "o'hara@example.org",
        "zoë@bücher.example",
        "ada @ example.com",
        "ada@example. com",
        "ada@example .com",
        "ada@\nexample.com",
        "ada@example.\ncom",
        "ada@exam\nple.com",
        "ada@example,com",
        "ada[at]example[dot]com",
        "ada at example dot com",
        "ada dot quill at example dot co dot uk",
        "Ada At Example Dot Com",
        "ada [ at ] example [ dot ] org",
        "ada_at_example_dot_com",
        "ada.quill at example.com",
        "ada@example dot com",
        "ada . quill @ example . com",
        "ada@mail. example. co. uk",
        "ada@example.c\nom",
        "a d a @ e x a m p l e . c o m",
        "ada©example.com",
        "aquill@ACME",
        "Quill/LON/Acme@Acme",
    ],
    "PHONE": [
        "212-555-0142",
        "(212) 555-0142",
        "(212)555-0142",
        "[212] 555-0142",
        "212.555.0142",
        "212. 555. 0142",
        "212/555-0142",
        "212 555 0142",
        "1-800-555-0142",
        "+1 212 555 0142",
        "+12125550142",
        "212-555-\n0142",
        "(212)\n555-0142",
        "212 - 555 - 0142",
        "2 12-555-01 42",
        "212–555–0142",
        "212-555-0142 ext. 31",
        "555-0142",
        "+44 (0)20 7946 0958",
        "+49 30 901820",
        "011 44 20 7946 0958",
        "020 7946 0958",
        "(03) 5550-1234",
        "1-800-555-HELP",
        "2125550142",
        "1+212-555-0142",
        "212-555-O142",
        "01.99.00.12.34",
        "07700900123",
        "(02) 5550 1234",
        "011-44-171-496-0958",
        "+44 20 7946 0958 ext 22",
        "ext: 4455",
        "x 50142",
        "x50142",
        "ext. 5-0142",
    ],
    "SSN": ["123-45-6789", "123 45 6789", "123-45-\n6789", "123 - 45 - 6789", "1 23-45-67 89", "123.45.6789"],
    "CARD": [
        "4111 1111 1111 1111",
        "4111-1111-1111-1111",
        "4111111111111111",
        "4111 1111\n1111 1111",
        "3782 822463 10005",
        "4 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1",
        "5555 5555 55 55 4444",
    ],
}


@pytest.mark.parametrize("kind, spelling", [(kind, each) for kind, all_ in SPELLINGS.items() for each in all_])
def test_each_spelling_becomes_one_token(kind, spelling):
    [sentence] = segment(f"She was kind enough to write it all down for us, and she wrote {spelling} there.", [])
    assert sentence.tokens[-4:] == ["wrote", f"[{kind}]", "there", "."]
    assert sentence.masked == [kind.lower()]


@pytest.mark.parametrize(
    "text, masked",
    [
        ("Call me on 2125550142.", "Call me on [PHONE]."),
        ("His SSN is 123456789.", "His SSN is [SSN]."),
        ("It says SSN123456789.", "It says SSN[SSN]."),
        ("The SSNs for Ada are 123456789 and 987654321.", "The SSNs for Ada are [SSN] and [SSN]."),
        ("Please call Ada (5-0142).", "Please call Ada ([PHONE])."),
        ("Email ada at example.com today.", "Email [EMAIL] today."),
        ("The card number is 4111 1111 1111 1112.", "The card number is [CARD]."),
        ("Try 212-555-0142/212-555-0143.", "Try [PHONE]/[PHONE]."),
        ("A call came from 212-555-0142.", "A call came from [PHONE]."),
        ("Ask about the order at 212-555-0142.", "Ask about the order at [PHONE]."),
        ("Ask <Ada. Quill@example.com> first.", "Ask <[EMAIL]> first."),
        ("Write today. ada@example.com is best.", "Write today. [EMAIL] is best."),
        ("Send the draft to jane at example.com today.", "Send the draft to [EMAIL] today."),
        ("Mine is jane at example.com.", "Mine is [EMAIL]."),
        ("Send it to jane. doe@example.com today.", "Send it to [EMAIL] today."),
        ("Send it to Bo. ada@example.com is wrong.", "Send it to Bo. [EMAIL] is wrong."),
        ("I have to go. ada@example.com is best.", "I have to go. [EMAIL] is best."),
        ("Please email Quill@Acme today.", "Please email [EMAIL] today."),
        ("Call her on 01 23 45 67 89.", "Call her on [PHONE]."),
        ("Dial 212-555-0142, passcode 4455667#.", "Dial [PHONE], passcode [PASSCODE]#."),
        ("The host code (for Ada only) is 445566.", "The host code (for Ada only) is [PASSCODE]."),
        ("Meeting ID: 812 3456 7890, PIN #4455", "Meeting ID: [PASSCODE], PIN #[PASSCODE]"),
        ("Dial 212-555-0142, code 445566.", "Dial [PHONE], code [PASSCODE]."),
        ("Dial +12125550142,,445566# now.", "Dial [PHONE],,[PASSCODE]# now."),
        ("Ring 212_555_0142 today.", "Ring [PHONE] today."),
        ("User: ada Password: Tr0ub4dor!x and then log in.", "User: ada Password: [PASSCODE] and then log in."),
        ("The password for the site is greenTree.", "The password for the site is [PASSCODE]."),
        ('Your password is "orchard", as before.', 'Your password is "[PASSCODE]", as before.'),
        ("Password: orchard", "Password: [PASSCODE]"),
        ("Password: ada@example.com", "Password: [EMAIL]"),
        ("The password is case-sensitive, or wrong.", "The password is case-sensitive, or wrong."),
        ("Forgotten password: please call the desk.", "Forgotten password: please call the desk."),
        ("Get the passcode at 212-555-0142.", "Get the passcode at [PHONE]."),
        ("Use card 4111 1111 1111 1111 12/29.", "Use card [CARD] 12/29."),
    ],
)
def test_context_decides(text, masked):
    assert mask_private(text)[0] == masked
    assert " ".join(sentence.text for sentence in segment(text, [])) == masked


@pytest.mark.parametrize(
    "text",
    [
        "It cost $1,250,000.00, or $212.55 a unit.",
        "We met on 2001-03-15, on 03/15/2001 and on 15.03.2001 at 10:30.",
        "Call me on 10-15-2001.",
        "See deal 5550142, deal #555-0142 and contract no. 212-555-0142.",
        "Invoice 2125550142 covers order 123456789.",
        "Deal 4111111111111111 was booked.",
        "Output was 500-1000 MW in 1999-2000.",
        "We bought 50 @ 3.25 and sold 10@4.",
        "The volumes were 250 300 1500 1750 by month.",
        "The host is 192.168.100.1000 in hall 77002-7361.",
        "Deal nos. 555-0142 and 555-0143 are booked.",
        "Look at example.com, for he worked at a dot com.",
        "Output may reach 25000000 barrels, or 10 x 25000, under the extension 2003 brought.",
        "Call on 20010507 about the $ 212 555 0142 and the +10 000 000.",
        "Go to register at example.com, or it is listed at example.org and free at example.net.",
        "I spoke to Ada at Example.com, and to staff at www.example.com.",
        "We met at the Market@Fifth for Lunch@Noon.",
        "The weeks are 01 02 03 04 05 in that order.",
        "They pin it on 2001, under area code 212 and Tax Code 501.",
        "It rose +1.2345678 points.",
        "Meet me @ home. Net gains come later.",
    ],
)
def test_prices_dates_and_references_stay(text):
    assert mask_private(text) == (text, [])


@pytest.mark.parametrize("text", ["Card 4111 1111\n1111 1111", "Card 4111 1111\n\n1111 1111", "Try 212-555-\n0142"])
def test_a_number_is_masked_across_short_lines(text):
    [sentence] = segment(text, [])
    assert sentence.tokens[1:] in (["[CARD]"], ["[PHONE]"])


def test_id_is_the_same_with_masking_off():
    text = "Write to ada@example.com or call (212) 555-0142."
    [on], [off] = segment(text, []), segment(text, [], mask=False)
    assert (off.text, off.masked) == (text, [])
    assert on.sentence_id == off.sentence_id == sentence_id(text) == sentence_id(on.text)


def test_id_definition_is_fixed():
    assert fold("It's 1.5, not 15 -- Café!") == "its1.5not15café"
    assert sentence_id("The dose was 1.5 mg.") == "c5f861a73ea53648"


def test_id_ignores_case_spacing_and_punctuation_but_not_between_digits():
    assert sentence_id("The  dose, was 1.5 mg") == sentence_id("the dose was 1.5mg.")
    assert len({sentence_id(f"The dose was {dose} mg.") for dose in ("1.5", "15", "1,5", "1 5")}) == 4
    assert sentence_id("दिन") != sentence_id("दान")


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.lists(st.sampled_from([*sum(SPELLINGS.values(), []), *" -./(x@1", "call ", "deal ", "PIN ", "to "]), max_size=6)
)
def test_masking_twice_changes_nothing(pieces):
    masked, _ = mask_private("".join(pieces))
    assert mask_private(masked) == (masked, [])


EXAMPLES = [(each.name, example) for each in RECOGNISERS for example in [*each.masks, *each.leaves]]


@pytest.mark.parametrize("kind, example", EXAMPLES)
def test_each_recogniser_does_what_its_examples_say(kind, example):
    assert mask_private(re.sub("[«»]", "", example))[0] == re.sub("«.*?»", PLACEHOLDERS[kind], example)


def test_every_recogniser_has_examples_of_both_sorts():
    assert all(each.leaves and each.masks and all("«" in text for text in each.masks) for each in RECOGNISERS)


_PIECES = [*sum(SPELLINGS.values(), []), *(part for _, text in EXAMPLES for part in re.split("[«»]", text))]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(_PIECES), max_size=4), st.sampled_from([str, str.upper, str.lower]))
def test_what_a_spelling_needs_never_hides_a_match_and_masking_settles(pieces, case):
    text = case(" ".join(pieces))
    for spelling in (spelling for each in RECOGNISERS for spelling in each.spellings):
        assert re.search(spelling.needs, text.lower()) or not list(spelling.find(text)), spelling.source
    assert not mask_private(mask_private(text)[0])[1]


def test_a_raised_footnote_mark_ends_its_sentence_and_is_a_token():
    first, second = segment("They paid in Dayton³ under rule 609.² Defendant objects to that.", [])
    assert first.tokens[3:] == ["Dayton", "³", "under", "rule", "609", ".", "²"] and second.text.startswith("Def")
