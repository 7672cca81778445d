import pytest

from sensicorpus.text import find_boilerplate
from sensicorpus.text.quality import junk_reasons
from sensicorpus.text.sentences import segment


@pytest.fixture(scope="session")
def sentences_of():
    return lambda text: [sentence.text for sentence in segment(text, find_boilerplate(text))]


@pytest.fixture(scope="session")
def kept():
    def sentences(text):
        found = segment(text, find_boilerplate(text))
        reasons = junk_reasons([each.original for each in found], [each.role for each in found])
        return [each.original for each, reason in zip(found, reasons, strict=True) if not reason]

    return sentences
