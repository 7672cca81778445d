from email.message import EmailMessage

import pytest

from helpers.documents import PROSE, mail, read, reasons


@pytest.mark.parametrize(
    "markup",
    [
        "<div style='DISPLAY : None !important'><b>Holt</b></div>",
        "<span hidden>Holt</span>",
        "<span style='visibility:hidden'>Holt</span>",
        "<span style='opacity:0'>Holt</span>",
        "<span style='color:transparent'>Holt</span>",
        "<div style='max-height:0;overflow:hidden'>Holt</div>",
        "<div style='position:absolute;left:-9999px'>Holt</div>",
        "<font color=FFFFFF>Holt</font>",
        "<table><td bgcolor=black><font color='#010101'>Holt</font></table>",
        "<span style='color:#333; background:#000'>Holt</span>",
        "<span style='background:windowtext'>Holt</span>",
        "<style>#a {display:none} p.b {display:block}</style><p id=a class=b>Holt",
        "<style><!-- i, u:unknown {display:none!important} --></style><i style='display:inline'>Holt</i>",
        "<style>@media screen {i {display:none}}</style><i>Holt</i>",
    ],
)
def test_hidden_elements(markup):
    [document] = read("a.html", f"<p>It failed.</p>{markup}".encode())
    assert (document.text.strip("█\n"), reasons(document)) == ("It failed.", ["hidden_text"])


@pytest.mark.parametrize(
    "markup",
    [
        "<td style='font-size:0'><span style='font-size:12px'>Shown</span>",
        "<div style='background:url(dark.png)'><span style='color:white'>Shown</span></div>",
        "<p style='background: no-repeat 100% 100%'>Shown",
        "<body bgcolor=black text=white>Shown",
        "<style>@media print {p {display:none}}</style><style media=print>p {display:none}</style><p>Shown",
        "<style>p {display:none}</style><p style='display:block'>Shown",
        "Shown&#847;&zwnj;&nbsp;&#847;&zwnj;&nbsp;",
    ],
)
def test_elements_that_only_seem_hidden(markup):
    assert [(each.text, each.drops) for each in read("a.html", markup.encode())] == [("Shown", [])]


def test_html_of_any_depth_and_after_its_end():
    [document] = read("a.html", b"<html>" + b"<font size=2>Fine.<br>" * 3000 + b"Deep.</html><p>After.")
    assert document.text == "Fine.\n" * 3000 + "Deep.\n\nAfter."


def alternatives(plain, html):
    message = mail(body=plain)
    message.add_alternative(html, subtype="html")
    return read("a.eml", message.as_bytes())[0]


def test_a_plain_stub_gives_way_to_the_html():
    document = alternatives("Your program cannot display this message.", f"<p>{PROSE}")
    assert ("trial failed" in document.text, "cannot" in document.text, reasons(document)) == (
        True,
        False,
        ["other_version"],
    )


def test_the_plain_version_does_not_give_away_what_the_html_hides():
    document = alternatives("It was Holt.", "It was <span style='background:black'>Holt</span>.")
    assert (document.text.endswith("It was █."), reasons(document)) == (True, ["hidden_text"])


def test_all_pieces_of_a_split_body_are_read():
    message, pieces = mail(body=""), EmailMessage()
    message.make_alternative()
    pieces.set_content("<p>Before.", subtype="html")
    pieces.add_attachment("See above.", filename="a.txt", disposition="inline")
    pieces.add_attachment("<p>After.", subtype="html", disposition="inline")
    message.attach(pieces)
    message.add_attachment("Second.", filename="b.txt")
    body, *attached = read("a.eml", message.as_bytes())
    assert body.text.endswith("Before.\n\nAfter.")
    assert [(each.suffix, each.name) for each in attached] == [(".1", "a.txt"), (".2", "b.txt")]


@pytest.mark.parametrize("delsp, word", [("yes", "investigation"), ("no", "investi gation")])
def test_flowed_lines_are_joined(delsp, word):
    header = f"From: a@example.com\nContent-Type: text/plain; format=flowed; delsp={delsp}\n\n"
    [document] = read("a.eml", f"{header}> An investi \n> gation. \nAn investi \ngation.\n-- \nAda".encode())
    assert document.text.endswith(f"\n> An {word}.\nAn {word}.\n-- \nAda")
