"""Find the personal data in one text."""

from pathlib import Path

from sensicorpus.text.boilerplate import find_boilerplate
from sensicorpus.text.personal import find_private
from sensicorpus.text.personal.documents import find_in_documents
from sensicorpus.text.personal.headers import name_lines
from sensicorpus.text.personal.policy import Passages, Policy
from sensicorpus.text.personal.tagger import tagger
from sensicorpus.text.spans import Span
from sensicorpus.text.splitting import split_sentences


def find_personal(text: str, embeddings: Path | None = None) -> list[Span]:
    """People's names and other personal data in a document, in order. Each span's reason is its kind.

    `embeddings` is a folder with MiniLM's files, in place of the model hub.
    """
    text = text.encode(errors="replace").decode()  # the tokenizer takes no lone surrogate, and offsets stay
    places = split_sentences(text)
    sentences = [text[start:end] for start, end, _ in places]
    evidence = sentences + (name_lines(text, find_boilerplate(text), sentences) if "\n" in text else [])
    document = Passages(sentences, list(map(find_private, sentences)), evidence)
    (found,) = find_in_documents([document], Policy(), tagger(Path(embeddings) if embeddings else None))
    return [
        Span(place.start + start, place.start + end, kind)
        for place, spans in zip(places, found, strict=True)
        for start, end, kind in spans
    ]
