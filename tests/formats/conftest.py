import pytest

from sensicorpus.formats.extraction import ExtractOptions, extract
from sensicorpus.text import find_boilerplate
from sensicorpus.text.sentences import segment


@pytest.fixture(scope="session")
def sentences_of():
    return lambda text: [sentence.text for sentence in segment(text, find_boilerplate(text))]


@pytest.fixture(params=["pdfium", "pdfminer"])
def read_pdf(request):
    return lambda data, **options: extract("a.pdf", data, ExtractOptions(pdf_engine=request.param, **options))[0]
