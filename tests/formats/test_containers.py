import zipfile
from types import SimpleNamespace

import pytest

from helpers.documents import mail, read, reasons, zipped
from sensicorpus.formats import pst
from sensicorpus.formats.cache import open_extraction_cache
from sensicorpus.formats.documents import Document, Drop, ExtractOptions


def with_attachment(data, name):
    message = mail()
    message.add_attachment(data, "application", "octet-stream", filename=name)
    return message.as_bytes()


def test_the_files_of_a_zip_are_known_by_their_paths_and_stand_alone():
    inner = zipped({"memo.txt": "A memo."}, zipfile.ZIP_STORED)
    data = zipped({"b/mail.eml": with_attachment(inner, "in.zip"), "a\\in.zip": inner, "b/": "", "__MACOSX/._a": "?"})
    assert [(each.suffix, each.family_suffix, each.name, each.format) for each in read("box.zip", data)] == [
        ("/a/in.zip/memo.txt", "/a/in.zip/memo.txt", "memo.txt", "text"),
        ("/b/mail.eml", "/b/mail.eml", "mail.eml", "mail"),
        ("/b/mail.eml.1", "/b/mail.eml", "in.zip", "zip"),
        ("/b/mail.eml.1/memo.txt", "/b/mail.eml", "memo.txt", "text"),
    ]


def test_a_bad_file_in_a_zip_costs_only_itself():
    data = zipped(
        {"a.txt": "Locked.", "b.txt": "Damaged.", "c.txt": "x" * 11_000, "d.txt": "Fine."}, zipfile.ZIP_STORED
    )
    data = bytearray(data.replace(b"Damaged", b"Changed"))
    data[data.index(b"PK\1\2") + 8] |= 1
    documents = read("box.zip", bytes(data))
    assert list(map(reasons, documents)) == [["password"], ["unreadable"], [], []]
    large = read("box.zip", zipped({"c.txt": "x" * 11_000, "d.txt": "Fine."}), max_file_mb=0.01)
    assert list(map(reasons, large)) == [["file_too_large"], []]


BLANKS = zipped({f"{number}.txt": bytes(2**19) for number in range(3)})


@pytest.mark.parametrize(
    "data",
    [
        zipped({"a.txt": bytes(3 * 2**20)}),
        zipped({f"{number}.txt": "" for number in range(600)}),
        zipped({f"{number}.zip": BLANKS for number in range(3)}),
        zipped({"word/document.xml": bytes(3 * 2**20)}),
    ],
    ids=["one file", "many files", "nested", "docx"],
)
def test_an_archive_that_expands_too_far_is_refused(data):
    assert list(map(reasons, read("box.zip", data, max_file_mb=1))) == [["expands_too_far"]]


def test_the_limit_holds_for_archives_within_mail_together():
    data = zipped({f"{number}.eml": with_attachment(BLANKS, "in.zip") for number in range(3)})
    attached = [reasons(each) for each in read("box.zip", data, max_file_mb=1) if each.format == "zip"]
    assert attached == [["no_text"], ["expands_too_far"], ["expands_too_far"]]


def test_a_mailbox_of_outlook_gives_mail_with_its_attachments(monkeypatch):
    """No library writes a PST, so this stands in for what libpff gives."""

    def records(values):
        entries = [
            SimpleNamespace(entry_type=number, value_type=0x1F, data=value.encode("utf-16-le"))
            for number, value in values.items()
        ]
        return [SimpleNamespace(entries=entries)]

    note = SimpleNamespace(record_sets=records({0x3707: "note.txt"}), size=6, read_buffer=lambda size: b"Words.")
    forwarded = SimpleNamespace(record_sets=records({0x3705: "\5\0"}))
    own = records({0x37: "\1\5Re: Trial", 0x1000: "It failed."})
    message = SimpleNamespace(record_sets=own, rtf_body=None, recipients=None, attachments=[forwarded, note])

    def get_message(index):
        if index:
            return message
        raise OSError("invalid block")

    monkeypatch.setattr(pst.pypff, "message", SimpleNamespace)
    inbox = SimpleNamespace(number_of_sub_messages=2, get_sub_message=get_message, sub_folders=[])
    damaged, whole = (each() for each in pst._messages(SimpleNamespace(number_of_sub_messages=0, sub_folders=[inbox])))
    assert damaged.drops == (Drop(None, "unreadable", "OSError: invalid block"),)
    assert [(each.text, reasons(each)) for each in read("a.eml", whole.data)] == [
        ("Subject: Re: Trial\n\n\nIt failed.", []),
        ("", ["unsupported_format"]),
        ("Words.", []),
    ]


def test_the_cache_is_private_and_keeps_no_failure_that_may_pass(monkeypatch, tmp_path):
    monkeypatch.setenv("SENSICORPUS_CACHE", str(tmp_path))
    found = read("a.eml", with_attachment(b"\0\1\2", "a.bin"))
    with open_extraction_cache(ExtractOptions()) as cache:
        key = cache.key("a.eml", b"mail", "")
        cache.put([(key, found), ("slow", [*found, Document(drops=[Drop(None, "timeout")])])])
        cache.put([("full", [Document(drops=[Drop(None, "unreadable", "OSError: [Errno 28] No space left")])])])
        assert (cache.get(key), cache.get("slow"), cache.get("full")) == (found, None, None)
        assert cache.key("moved/b.EML", b"mail", "") == key
        assert key not in (
            cache.key("a.txt", b"mail", ""),
            cache.key("a.eml", b"other", ""),
            cache.key("a.eml", b"mail", "text"),
        )
        assert {path.stat().st_mode & 0o77 for path in tmp_path.rglob("*.sqlite*") if path.suffix != ".lock"} == {0}
    with open_extraction_cache(ExtractOptions(ocr=False)) as cache:
        assert cache.key("a.eml", b"mail", "") != key
