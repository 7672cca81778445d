import re

import pytest

from helpers.headers import HEADERS
from sensicorpus.text import find_boilerplate
from sensicorpus.text.sentences import segment

BEFORE, AFTER = "Please look at the note below.", "The second trial failed as well."


def reasons(text):
    return {span.reason for span in find_boilerplate(text)}


@pytest.mark.parametrize("header", HEADERS.values(), ids=HEADERS)
def test_every_line_of_a_header_is_found_and_the_prose_stays(header, sentences_of):
    text = f"{BEFORE}\n{header}\n\n{AFTER}"
    spans = [span for span in find_boilerplate(text) if span.reason.startswith("header")]
    for line in list(re.finditer(r"\S.*", text))[1:-1]:
        assert any(span.start < line.end() and line.start() < span.end for span in spans), line[0]
    assert sentences_of(text) == [BEFORE, AFTER]


def test_a_subject_is_a_sentence_of_its_own(sentences_of):
    assert sentences_of("From: Ada\nSubject: RE: Fw: results of the\nthe trial failed.") == [
        "results of the",
        "the trial failed.",
    ]
    subject = "Results of the second field trial and what they mean for the"
    assert sentences_of(f"To: Bo\nSubject: {subject}\nlaunch\n\n{AFTER}") == [f"{subject} launch", AFTER]


def test_a_subject_that_wraps_early(sentences_of):
    assert sentences_of("To: Bo\nSubject: [EXTERNAL] RE: what do you think of the trial at\nthe farm?") == [
        "what do you think of the trial at the farm?"
    ]


def test_prose_that_begins_like_a_field_stays_below_a_header(sentences_of):
    prose = "For: anyone who still cares, the trial has failed."
    assert sentences_of(f"From: Ada\nTo: Bo\nSubject: Trial\n{prose}") == ["Trial", prose]


def test_a_sentence_runs_on_over_a_footer_that_stands_on_one_page(sentences_of):
    start, end = "The second trial, which we ran in the spring with the help of Dr.", "Quill, failed as well."
    assert sentences_of(f"{start}\f{end}") == [f"{start} {end}"]
    start, end = "The second trial, which we ran in the spring at the northern", "farm, failed as badly as the first."
    assert sentences_of(f"{start}\n\nGrowing Since 1901\f{end}") == [f"{start} {end}"]


def test_quoted_prose_stays_without_its_marks(sentences_of):
    text = "> > The second trial, which we ran in the spring at the northern farm,\n> > failed as well.\n>\n> Why?"
    assert sentences_of(text) == [
        "The second trial, which we ran in the spring at the northern farm, failed as well.",
        "Why?",
    ]


@pytest.mark.parametrize(
    "reason, block",
    [
        ("signature", "Best regards,\nAda Quill\nHead of Field Trials\nAcme Labs\nTel: 212-555-0142\nada@example.com"),
        ("signature", "Ada Quill\n12 Orchard Road\nSalem, OR 97301"),
        (
            "disclaimer",
            "This e-mail is meant for its addressee and may contain privileged or\nconfidential matter. If you have "
            "received it in error, please notify the\nsender and delete all copies.",
        ),
        (
            "disclaimer",
            "If you have received this message in error, tell us.\n\nAny other use of this message is prohibited.",
        ),
        ("disclaimer", "Acme assumes no liability for any use of this presentation."),
        ("disclaimer", "Acme Ltd is registered in England and Wales with company number 01234567."),
        ("disclaimer", "Circular 230 notice: tax advice contained in this message is no defence against penalties."),
        ("disclaimer", "E-mail messages to this office are subject to the state's Public Records Law."),
        ("disclaimer", "If this message was sent to you in error, do not read it."),
        ("legend", "Produced Pursuant to Protective Order in Case No. 1:20-cv-00001"),
        ("legend", "Draft - Deliberative - Do Not Cite or Quote"),
        ("legend", "This page intentionally left blank."),
        ("label", "By Ada Quill | 05/07/01 9:15 AM"),
        ("label", "Source: Acme Labs"),
        ("table", "Soil:\theavy clay, well drained\nLast crop:\twinter wheat"),
        ("table", "Monthly Demand Growth by Region\n0\n10\n20\n30\nNorth and South"),
        (
            "court_caption",
            "UNITED STATES DISTRICT COURT\nfor the District of Example\n\nADA QUILL, on behalf of all )\n"
            "Plaintiff,  )  Case No. 1\nv.\nACME LABS, a corporation",
        ),
        ("licence_notice", "Copyright 2001 Acme Press. All rights reserved."),
        ("mail_footer", "To unsubscribe, send an empty message to the list."),
        ("mail_footer", "Sent from my iPhone"),
        ("attachment", " - trial results.xls\n<<notes.doc>>"),
        ("attachment", "(See attached file: second trial\nresults.doc)"),
        ("attachment", "Attachment: notes.doc type=application/msword"),
        ("bates_stamp", "ACME01234567"),
        ("bates_stamp", "ACM E01234567"),
        ("legend", "Confidential - Produced Subject to Protective Order"),
        ("legend", "Case 1:20-cv-00001-AB Document 7 Filed 01/02/20 Page 3 of 9"),
        ("release_stamp", "RELEASE IN PART B5,B6"),
        ("exemption_code", "(b)(5), (b)(7)(C)"),
        ("table", "Plot\tYield\tLoss\nNorth\t12.5\t3%\nSouth\t11.0\t4%"),
        ("label", "Monday, May 7, 2001"),
        ("label", "Published Monday, May 7, 2001, in the Daily Bugle"),
        ("mail_footer", "Please don't print this email unless you have to."),
        ("disclaimer", "This article may not be republished in any form."),
        ("code", "for (i = 0; i < plots; i++) {\n    total += yield[i];\n}\nreturn total;"),
        ("log", "May  7 09:15:01 farm pumpd[412]: valve stuck open\nMay  7 09:15:02 farm pumpd[412]: shutting down"),
        (
            "log",
            "java.io.IOException: no plot\n\tat org.farm.Plot.open(Plot.java:4)\n\tat org.farm.Main.run(Main.java:7)",
        ),
        ("markup", '<table class="plots">\n<tr><td align="left">North</td></tr>\n</table>'),
        ("mail_footer", "growers mailing list\ngrowers@lists.example.org\nhttps://lists.example.org/listinfo/growers"),
        ("separator", "* * * * * *"),
        ("binary_noise", "QUJD" * 19),
        ("binary_noise", "\x02\x03ÿ¤\x10Ã‹\x04¦\nx9Q\n\x05\x06þ¬\x11¸¼"),
        ("binary_noise", "(cid:3)(cid:17)(cid:40) (cid:9)"),
    ],
)
def test_each_kind_has_its_reason(reason, block, kept):
    """The model may give some lines of a block another reason, or leave them to be dropped as sentences."""
    text = f"{BEFORE}\n\n{block}\n\n{AFTER}"
    assert reason in reasons(text)
    assert kept(text) == [BEFORE, AFTER]


@pytest.mark.parametrize(
    "prose",
    [
        "To be fair, the trial was small.\nFrom what I hear, it will be run again.\nSubject to that, we agree.",
        "This is what she wrote:",
        "On Monday the chairman wrote:",
        "Keep this confidential.",
        "THE STUDY IS SECRET AND MUST NOT GET OUT.",
        "Please keep this message confidential and do not forward it.",
        "Disclosure or use of the data is strictly prohibited under the contract.",
        "If anything is unclear after you have read the report, call me on\n212-555-0142.",
        "Call Ada at 212-555-0142.",
        "Vitamin B6 is exempt under 5 U.S.C. 552(b)(5) and Rule 12(b)(6).",
        "I put the figures in results.xls",
        "We ran it twice.   It failed twice.   We stopped.\nThey ran it once.   It worked.   They went on.",
        "Thanks,\nI will call you tomorrow.",
        "One more thing: the lawyers want the files by Friday.",
        "The memo that she sent to ada@example.com on 5/7/2001 says:",
        "Date the letter today.\nNote: the figures have not been audited.\nTo: all of you who stayed, my thanks.",
        "Bo was not the intended recipient of my email, and he may go to the press.",
        "I sent the email to Bo, who received it in error.",
        "The report is confidential and privileged. Delete the original once you have read this message.",
        "We argued that all rights reserved under the lease have lapsed.",
        "I want to unsubscribe from this whole project.",
        "From: what I hear, the trial is off.\nTo: be honest, I am glad that it is.",
        "He changed the To: and Cc: fields so that nobody would see it.",
        "They told us last week that the whole report is now\nUNCLASSIFIED.",
        "The Supreme Court\nruled that he is not a defendant.",
        "Counsel for the defendant said that she had never seen it.",
        "The court has ordered that the owner of the farm is barred\nfrom:",
        "Northern Farm Emits Tons of Dust",
        "Acme Sells Northern Farm to Its Rival",
        "The results of the second trial were sent in confidence last week to the\nNorthern Union of Fruit Growers",
    ],
)
def test_prose_that_looks_like_boilerplate_stays(prose):
    assert find_boilerplate(prose) == []


def test_prose_before_a_disclaimer_on_its_line_stays(kept):
    text = f"{AFTER} If you are not the intended recipient of this message, notify the sender."
    assert kept(text) == [AFTER]


def test_a_sentence_runs_on_over_a_page_and_its_furniture(sentences_of):
    bodies = [
        "The first trial went well, but the second, which was run at the",
        "northern farm, failed.",
        "We stopped.",
    ]
    pages = [
        f"Orchard Project - Draft {page}\n\n{body}\n\n{page}\nAcme Labs internal memo\tACME000000{page}"
        for page, body in enumerate(bodies, 1)
    ]
    assert sentences_of("\f".join(pages)) == [f"{bodies[0]} {bodies[1]}", bodies[2]]
    assert reasons("\f".join(pages)) == {"running_head", "page_number", "bates_stamp"}


def test_sentences_that_differ_by_a_number_are_not_running_heads(sentences_of):
    pages = [f"The yield of plot {number} was low." for number in range(4)]
    assert sentences_of("\f".join(pages)) == pages


def test_line_numbers_of_a_transcript(sentences_of):
    words = "and the witness went on to describe the field and the barn and the"
    text = "\n".join(f"{number:2}  {words}" for number in range(1, 13))
    assert sentences_of(text) == [" ".join([words] * 12)]


@pytest.mark.parametrize("hole", ["(b)(6)", "B6", "[REDACTED]", "████", "(b) (7)(C)"])
def test_a_sentence_with_a_hole_is_flagged(hole):
    text = f"We asked {hole} to sign it. Nothing else changed. The signer was {hole}"
    assert [(sentence.text, sentence.redacted) for sentence in segment(text, find_boilerplate(text))] == [
        ("We asked to sign it.", True),
        ("Nothing else changed.", False),
        ("The signer was", True),
    ]


def test_a_lost_space_after_a_full_stop_is_no_question(sentences_of):
    text = "The trial failed.? Do we need seeds, soil, etc.? Call me."
    assert sentences_of(text) == ["The trial failed.", "Do we need seeds, soil, etc.?", "Call me."]


def test_a_press_release_loses_its_warning_about_forecasts(sentences_of):
    prose = "Their forward-looking statements misled the growers."
    notice = "This announcement contains forward-looking statements about our harvests."
    assert sentences_of(f"{prose}\n\n{notice}") == [prose]


def test_plain_words_within_a_log_go_with_it_and_a_remark_between_two_stays(kept):
    log = "\n".join(f"2001-05-07 09:15:0{second} ERROR [pump-{second}] valve.c:41 no reply" for second in range(5))
    remark = "Then I turned it off and on, and it did this:"
    assert kept(f"{log}\nRetrying with the spare pump in the north field\n{log}\n\n{remark}\n\n{log}") == [remark]


def test_a_link_on_a_line_of_its_own_is_not_taken_out_of_prose():
    assert find_boilerplate("The results of the trial are at\nhttp://example.com/a/b.pdf\nand they are bad.") == []


def test_a_collection_names_its_own_notices():
    notice = "The Orchard Papers were gathered by the growers themselves,\nand we thank them for it."
    text = f"{BEFORE}\n\n{notice}\n\n{AFTER}"
    assert find_boilerplate(text) == []
    [(start, end, reason)] = find_boilerplate(text, {"The Orchard Papers were": "licence_notice"})
    assert (text[start:end], reason) == (notice, "licence_notice")


def test_all_below_the_signature_mark_goes_but_a_postscript(kept):
    signature = "-- \nAda\n\nWe grow what the world needs."
    assert kept(f"{BEFORE}\n{signature}") == [BEFORE]
    assert kept(f"{BEFORE}\n{signature}\nPS: {AFTER}") == [BEFORE, f"PS: {AFTER}"]


PATCH = """\
 docs/plots.txt | 2 +-
 1 file changed, 1 insertion(+), 1 deletion(-)

diff --git a/docs/plots.txt b/docs/plots.txt
index 1a2b3c4..5d6e7f8 100644
--- a/docs/plots.txt
+++ b/docs/plots.txt
@@ -1,3 +1,3 @@
 Each plot is sown in the spring.
-We water it once a week.
+We water it twice a week.
 It is cut in the autumn."""


def test_a_patch_goes_though_it_reads_like_prose(sentences_of):
    text = f"{BEFORE}\n\n{PATCH}\n{AFTER}"
    assert (reasons(text), sentences_of(text)) == ({"patch"}, [BEFORE, AFTER])


def test_a_remark_within_a_quoted_patch_stays(sentences_of):
    quoted = [f"> {line}" for line in PATCH.split("\n")]
    assert sentences_of("\n".join([*quoted[:-2], "", BEFORE, "", *quoted[-2:], "", AFTER])) == [BEFORE, AFTER]


def test_a_reply_between_quoted_lines_is_not_joined_to_them(sentences_of):
    text = ">> shall we plant the north\n>> field this year\n> only if it dries out\nit never will\n> and who pays"
    assert sentences_of(text) == [
        "shall we plant the north field this year",
        "only if it dries out",
        "it never will",
        "and who pays",
    ]


def test_a_quoted_line_that_was_wrapped_again_goes_on(sentences_of):
    lines = ["The second trial, which we ran in the spring at the northern farm with", "Ada", "and Bo, failed."]
    assert sentences_of("> {}\n{}\n> {}".format(*lines)) == [" ".join(lines)]


TURNS = ["Q.  Who told you to change the date on the", "Orchard Road lease", "Exhibit 4?", "A.  It was Ada", "Quill."]
TURNS += ["MR. REED:  I object to the form.", "Q.  Did she say why?", "A.  She said that the bank", "Must Not Know."]


@pytest.mark.parametrize("form", ["{:2}   {}", "{:2}   {}\n", "·{}· ·{}"])
@pytest.mark.parametrize("page_break", ["\f", "\nHill Reporting\n\n  13\n"])
@pytest.mark.parametrize("page_length", [2, 4, 6])
def test_a_question_or_answer_is_one_text_across_lines_and_pages(form, page_break, page_length, sentences_of):
    numbers = [*range(26 - page_length, 26), *range(1, 10)]
    lines = [form.format(number, line) for number, line in zip(numbers, TURNS, strict=False)]
    text = "\n".join(lines[:page_length]) + page_break + "\n".join(lines[page_length:])
    assert sentences_of(text.replace(".  ", ".· ") if "·" in form else text) == [
        "Who told you to change the date on the Orchard Road lease Exhibit 4?",
        "It was Ada Quill.",
        "I object to the form.",
        "Did she say why?",
        "She said that the bank Must Not Know.",
    ]


def test_the_lettered_headings_of_a_pleading_are_no_answers():
    text = "\n".join(f"{number}  {'A. The Lease Is Void' if number % 4 == 1 else AFTER}" for number in range(1, 11))
    assert reasons(text) == {"line_number"}
