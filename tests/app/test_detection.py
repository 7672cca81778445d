import io
import json

from helpers.pages import office
from helpers.projects import prose, run
from sensicorpus.app import server
from sensicorpus.detectors import DEFAULT

OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600)


def test_the_page_gives_the_answer_of_scan_for_each_message_of_a_mailbox(corpus, tmp_path):
    head = "From a@pellam.example Mon Jan  1 00:00:00 2024\nFrom: a@pellam.example\nSubject: Note\n\n"
    (tmp_path / "in.mbox").write_text("".join(head + " ".join(prose(number)) + "\n\n" for number in (1, 2)))
    run("scan", tmp_path / "in.mbox", "--corpus", "own", "--to", tmp_path / "out.jsonl", status=1)
    flagged = [
        row["text"] for row in map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines()) if row["flagged"]
    ]
    ida, bo = office(corpus, "ida", "bo")
    page = ida.open("/detect").submit("Detect", file=(tmp_path / "in.mbox").open("rb"))
    assert page.texts("//mark") == flagged and len(page.texts("//section/h2")) == 2
    assert "threshold" in page.text and "Labelled" in page.text and DEFAULT in page.text
    assert ida.open(page.address).texts("//mark") == flagged and bo.open(page.address).status == 404


def test_an_upload_that_gives_no_text_says_why_and_keeps_what_was_pasted(corpus):
    (ida,) = office(corpus, "ida")
    for name, content in (("empty.txt", b""), ("locked.docx", OLE), ("cut.msg", OLE)):
        page = ida.open("/detect").submit("Detect", text="Keep me.", file=(io.BytesIO(content), name))
        assert page.texts("//textarea") == ["Keep me."] and page.texts("//section/p[@class='notice']"), name
    size = {"CONTENT_LENGTH": str(server.MAX_UPLOAD_MB * 2**20 + 1), "CONTENT_TYPE": "multipart/form-data; boundary=x"}
    assert ida.client.post("/detect", input_stream=io.BytesIO(), environ_overrides=size).status_code == 413
