"""PDF: an engine or OCR yields positioned words, and one layout routine makes text of them."""

from sensicorpus.formats.documents import Format, Sample
from sensicorpus.formats.pdf.reader import read_pdf


def _recognises(sample: Sample) -> bool:
    return sample.head.startswith(b"%pdf-") or (sample.ending == ".pdf" and b"%pdf-" in sample.head[:1024])


FORMAT = Format("pdf", read_pdf, _recognises, (".pdf",))
