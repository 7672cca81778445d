import pytest

from sensicorpus.text import find_boilerplate
from sensicorpus.text.sentences import segment


@pytest.fixture(scope="session")
def sentences_of():
    return lambda text: [sentence.text for sentence in segment(text, find_boilerplate(text))]
