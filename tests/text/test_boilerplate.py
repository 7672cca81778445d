import re

import pytest

from sensicorpus.text import find_boilerplate
from sensicorpus.text.sentences import segment

BEFORE, AFTER = "Please look at the note below.", "The second trial failed as well."

HEADERS = {
    "outlook": "-----Original Message-----\nFrom: Quill, Ada\nSent: Monday, May 7, 2001 9:15 AM\nTo: Reed, Bo",
    "no separator": "From: Quill, Ada [mailto:ada@example.com]\nSent: Monday, May 7, 2001 9:15 AM\nTo: Reed, Bo",
    "wrapped list": "From: Ada\nTo: Reed, Bo; Marsh, Cy; Stone, Di; Field, Ed; Hill,\nGus; Lake, Hal\nCc: Ivy",
    "notes": "\tAda Quill@ACME\n\t05/07/2001 09:15 AM\n\n\t To: Bo/LON/Acme@Acme, Cy \nMarsh/LON/Acme@Acme\n\t cc:",
    "notes outside": '"Ada Quill" <ada@example.com> on 05/07/2001 09:15:01 AM\nPlease respond to ada\nTo: Bo\ncc:',
    "notes on one line": "Ada Quill 05/07/01 09:15 AM \t To: Bo Reed/LON/Acme@Acme  cc:   Subject:",
    "notes in columns": '"Ada Quill"\n<ada@exam    To:  <bo@example.com>\nple.com>     cc:\n05/07/2001\n09:15 AM',
    "wrapped banner": "------------ Forwarded by Ada Quill/LON/Acme on 05/07/2001 \n09:15 AM ------------",
    "padded banner": "   ---------- Forwarded message ----------   ",
    "apple": "Begin forwarded message:\n\nFrom: Ada <ada@example.com>\nDate: May 7, 2001",
    "quoted": "> > -----Original Message-----\n> > From: Ada\n> >\n> > To: Bo",
    "wrote": "On Mon, May 7, 2001 at 9:15 AM, Ada Quill <ada@example.com> wrote:",
    "wrote wrapped": "On May 7, 2001, at 9:15 AM, Ada Quill\n<ada@example.com>\nwrote:",
    "groupwise": ">>> Ada Quill <ada@example.com> 05/07/01 09:15AM >>>",
    "groupwise address": ">>> <ada@example.com> 5/7/01 9:15:01 am >>>",
    "ocr": "--Original Message—\nFrom-Ada <ada©example.com>\nSent Monday. May 7 2001 9.15 AM\nT0: Reed, Bo\nSubiect:",
    "encoded": "=09Ada Quill\n=0905/07/2001 09:15 AM\n=09=09=20\n=09=09 To: Bo Reed/LON/Acme@Acme\n=09=09 cc:=20",
    "internet": "Received: from a.example.com by b.example.com\n with SMTP; 7 May 2001\nMessage-ID: <1@example.com>",
    "dutch": "Van: Ada Quill\nVerzonden: maandag 7 mei 2001 09:15\nAan: Bo Reed",
    "italian": "Il giorno lun 7 mag 2001 alle ore 09:15 Ada Quill <ada@example.com> ha scritto:",
    "thunderbird": "Ada Quill wrote on 5/7/2001 9:15 AM:",
    "thunderbird in German": "Am 07.05.2001 um 09:15 schrieb Ada Quill:",
    "gmail": "2001-05-07 9:15 GMT+01:00 Ada Quill <ada@example.com>:",
    "zoho": "---- On Mon, 07 May 2001 09:15:00 -0500 Ada Quill <ada@example.com> wrote ----",
    "german": "Von: Ada Quill\nGesendet: Montag, 7. Mai 2001 09:15\nAn: Bo Reed",
}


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


def test_a_mail_service_takes_its_advertisement_with_it(sentences_of):
    assert sentences_of(f"{AFTER}\n\n________\nDo You Yahoo!?\nFind a job near you.\nIt is free.") == [AFTER]


def test_a_sentence_runs_on_over_a_footer_that_stands_on_one_page(sentences_of):
    start, end = "The second trial, which we ran in the spring with the help of Dr.", "Quill, failed as well."
    assert sentences_of(f"{start}\f{end}") == [f"{start} {end}"]
    start, end = "The second trial, which we ran in the spring at the northern", "farm, failed as badly as the first."
    assert sentences_of(f"{start}\n\nGrowing Since 1901\f{end}") == [f"{start} {end}"]


def test_a_headline_stays_without_its_source_and_byline(sentences_of):
    headline = "Farm says that its second trial was a great success"
    assert sentences_of(f"Daily Bugle, Fri, 5/4: {headline}\nBy Ada Quill and Bo Reed\n\n{AFTER}") == [headline, AFTER]


def test_a_motto_goes_with_its_signature_and_a_postscript_stays(sentences_of):
    def message(body, ending):
        return f"From: Ada\nTo: Bo\n\n{body}\n\nAda Quill\nTel: 212-555-0142\n\n{ending}\n\n"

    motto = "We grow what the world needs."
    assert sentences_of(message(BEFORE, motto) + message(AFTER, motto)) == [BEFORE, AFTER]
    assert sentences_of(message(BEFORE, AFTER) * 2) == [BEFORE, AFTER] * 2


def test_a_headline_beside_a_phone_number_is_no_signature(sentences_of):
    headline = "Northern Growers To Shut Mills If Prices Fall"
    assert sentences_of(f"{headline}\nTel: 212-555-0142") == [headline]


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
        (
            "licence_notice",
            "It is against the law to copy any part of this newsletter\nwithout permission of the publisher.",
        ),
        ("legend", "Produced Pursuant to Protective Order in Case No. 1:20-cv-00001"),
        ("legend", "Draft - Deliberative - Do Not Cite or Quote"),
        ("legend", "This page intentionally left blank."),
        ("label", "By Ada Quill | 05/07/01 9:15 AM"),
        ("label", "Daily Bugle, 05/07/01"),
        ("label", "Source: Acme Labs"),
        ("label", "Figure 2. The farm as it was seen from the road. The barn\nwas still standing."),
        ("table", "Soil:\theavy clay, well drained\nLast crop:\twinter wheat"),
        ("table", "North\t12.5\t3%\nPlot by the Old Mill\nSouth\t11.0\t4%"),
        ("table", "Monthly Demand Growth by Region\n0\n10\n20\n30\nNorth and South"),
        ("table", "9:00 am WELCOME BY THE CHAIR\nMain Hall, open press\n9:30 am TOUR OF THE PLOTS"),
        ("signature", "Attorneys for Plaintiff\nNORTHERN FRUIT GROWERS UNION, INC."),
        (
            "court_caption",
            "UNITED STATES DISTRICT COURT\nfor the District of Example\n\nADA QUILL, on behalf of all )\n"
            "Plaintiff,  )  Case No. 1\nv.\nACME LABS, a corporation",
        ),
        ("licence_notice", "EDRM Enron Email Data Set is offered here under a licence."),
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
        ("table", "North\t12.5\t3%\nSouth\t11.0\t4%\nEast\tnot sown, as the letter that we had from the owner says"),
        ("label", "Monday, May 7, 2001"),
        ("label", "Published Monday, May 7, 2001, in the Daily Bugle"),
        ("mail_footer", "Please don't print this email unless you have to."),
        ("disclaimer", "This article may not be republished in any form."),
        ("separator", "* * * * * *"),
        ("binary_noise", "QUJD" * 19),
        ("binary_noise", "\x02\x03ÿ¤\x10Ã‹\x04¦\nx9Q\n\x05\x06þ¬\x11¸¼"),
        ("binary_noise", "(cid:3)(cid:17)(cid:40) (cid:9)"),
    ],
)
def test_each_kind_has_its_reason(reason, block, sentences_of):
    text = f"{BEFORE}\n\n{block}\n\n{AFTER}"
    assert reasons(text) == {reason}
    assert sentences_of(text) == [BEFORE, AFTER]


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
        "Thanks,\n\nOne more thing: the lawyers want the files by Friday.",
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


def test_prose_before_a_disclaimer_on_its_line_stays(sentences_of):
    text = f"{AFTER} If you are not the intended recipient of this message, notify the sender."
    assert sentences_of(text) == [AFTER]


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
