"""Sentences that are not in English, judged with their paragraph and their document in view."""

from sensicorpus.text.boilerplate.lines import Lines
from sensicorpus.text.boundaries import sentence_ends
from sensicorpus.text.language import is_other_language, is_plainly_english
from sensicorpus.text.reasons import OTHER_LANGUAGE

_MOST_OF_A_DOCUMENT = 0.5


def claim_other_languages(lines: Lines) -> None:
    paragraphs = {paragraph: lines.joined(paragraph) for paragraph in lines.paragraphs()}
    doubtful = {paragraph: text for paragraph, text in paragraphs.items() if not is_plainly_english(text)}
    foreign = {paragraph: text for paragraph, text in doubtful.items() if is_other_language(text)}
    is_mostly_foreign = sum(map(len, foreign.values())) > _MOST_OF_A_DOCUMENT * sum(map(len, paragraphs.values()))
    for paragraph, text in (doubtful if is_mostly_foreign else foreign).items():
        edges = [0, *(offset for boundary in sentence_ends(text) for offset in boundary), len(text)]
        sentences = zip(edges[::2], edges[1::2], strict=True)
        found = [(start, end) for start, end in sentences if is_other_language(text[start:end], is_expected=True)]
        lines.claim_joined(paragraph, found, OTHER_LANGUAGE)
