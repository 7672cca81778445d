import pytest

from sensicorpus.support.decoding import decode

TEXTS = ["Zoë’s café paid €5 – too much.", "document,label\ncafé.txt,1\n", "terms: [Søren, Strauß, Éric]", "£5", ""]


@pytest.mark.parametrize("text", TEXTS)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("declared", [None, "utf-8", "us-ascii", "iso-8859-1", "no such thing"])
def test_text_reads_right_however_it_was_saved_or_labelled(text, encoding, declared):
    assert decode(text.encode(encoding), declared) == text


@pytest.mark.parametrize("declared", [None, "utf-8"])
def test_any_stray_byte_costs_one_character(declared):
    for byte in range(0x80, 0x100):
        text = decode("Mr Müller ".encode() + bytes([byte]) + "read the “new” one.".encode(), declared)
        assert text[:10] + text[11:] == "Mr Müller read the “new” one."


@pytest.mark.parametrize("text, declared", [("Привет", "koi8-r"), ("日本語", "shift_jis"), ("Łódź", "ISO-8859-2")])
def test_a_declared_encoding_holds_unless_a_byte_order_mark_says_otherwise(text, declared):
    assert decode(text.encode(declared), declared) == decode(text.encode("utf-16"), declared) == text
