"""A larger tagger labels plain text, and what it says of a word elsewhere mends its slips."""

import json
import random
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import partial
from itertools import accumulate, chain
from statistics import fmean

import numpy as np
from safetensors.numpy import load_file
from scipy.special import softmax
from tokenizers import BertWordPieceTokenizer

from sensicorpus.nn.bert import HUGGING_FACE, Bert, Embeddings
from sensicorpus.nn.calibration import calibrated, plain_sentences
from sensicorpus.nn.hub import hub_file
from sensicorpus.nn.layers import Layers
from sensicorpus.nn.stream import Sentences, cached_answers
from sensicorpus.support.cache import open_cache
from sensicorpus.support.progress import counted
from sensicorpus.support.workers import batched
from sensicorpus.text.personal.training.examples import MAX_WORDS, UNKNOWN, Example, Word
from sensicorpus.text.personal.words import WORD

TEACHER, REVISION = "dslim/bert-base-NER", "d1a3e8f13f8c3566299d95fcfc9a8d2382a9affc"
USUALLY = 0.6  # a word whose mean probability is higher is usually a name
FEW_WORDS = 4  # the teacher learnt from news, and is unsure of a greeting or a signature
# The teacher knows no addresses, so a sentence that may hold one says nothing about them.
_ADDRESS_SIGN = re.compile(
    r"(?i:\b(?:street|st|ave|avenue|road|rd|blvd|boulevard|drive|lane|suite|ste|box|floor|plaza|parkway|way|square)\b)"
    r"|[A-Za-z] (?:, )?\d{5}\b"
)
_ABOUT_ANYTHING = (
    "I have heard good things about {}.",
    "What do you know about {}?",
    "We talked about {} for an hour.",
    "{} is in the news again.",
    "{} has changed a lot since then.",
    "The report does not mention {} at all.",
    "They really like {} over there.",
    "Is {} any good?",
    "This came from {} last week.",
    "There is a problem with {}, I think.",
)


class Teacher:
    def __init__(self) -> None:
        file = partial(hub_file, TEACHER, revision=REVISION)
        self._tokenizer = BertWordPieceTokenizer(str(file("vocab.txt")), lowercase=False)
        weights, labels = load_file(file("model.safetensors")), json.loads(file("config.json").read_bytes())["id2label"]
        self._kinds = np.array([[labels[str(at)][2:] == kind for kind in ("PER", "LOC")] for at in range(len(labels))])
        bert = partial(Bert, embeddings=Embeddings.of(weights, "bert."), naming=HUGGING_FACE._replace(prefix="bert."))
        ids, bounds, _ = self._inputs(list(map(str.split, plain_sentences()[:50])))
        layers = Layers(calibrated(weights, lambda layers: bert(layers)(ids, bounds)), "int8")
        self._bert, self._classifier = bert(layers), layers.precise_linear(*layers.parameters("classifier"))

    def __call__(self, sentences: Sentences) -> list[str]:
        """As JSON, how likely each word is to be of a person's name and of a place's."""
        if not sentences:
            return []
        ids, bounds, firsts = self._inputs(sentences)
        chances = (softmax(self._classifier(self._bert(ids, bounds)), 1).astype(float) @ self._kinds).round(2)
        return [json.dumps(chances[start:][own].tolist()) for start, own in zip(bounds, firsts, strict=False)]

    def _inputs(self, sentences: Sentences) -> tuple[np.ndarray, np.ndarray, list[list[int]]]:
        encodings = [self._tokenizer.encode(list(words), is_pretokenized=True) for words in sentences]
        firsts = [
            [(encoding.word_to_tokens(at) or [0])[0] for at in range(len(words))]
            for encoding, words in zip(encodings, sentences, strict=True)
        ]
        ids = np.concatenate([encoding.ids for encoding in encodings])
        return ids, np.array([0, *accumulate(map(len, encodings))]), firsts


def teach(texts: Sequence[str]) -> list[Example]:
    """The teacher leans on capitals, so it is given only sentences that have them in the usual places."""
    usual = (
        text for text in texts if not text.lstrip("\"'([-*")[:1].islower() and not text.isupper() and len(text) < 500
    )
    sentences = [words for words in map(WORD.findall, usual) if 0 < len(words) <= MAX_WORDS]
    with open_cache("teachers", REVISION) as cache:
        answers = cached_answers(Teacher(), batched(sentences, 4000), cache)
        chances = [json.loads(answer.value) for answer in chain(*counted(answers, label="teach", unit="sentences"))]
    return _mended(
        [
            [Word(word, person, _address_label(words), place) for word, (person, place) in zip(words, own, strict=True)]
            for words, own in zip(sentences, chances, strict=True)
        ]
    )


def proper_nouns() -> list[str]:
    """Sentences about each word that the teacher knows with a capital. So it passes on which are firms and places."""
    chance = random.Random(0)
    vocabulary = hub_file(TEACHER, "vocab.txt", REVISION).read_text("utf-8").split()
    lower = set(filter(str.islower, vocabulary))
    words = [
        word
        for word in vocabulary
        if word.isalpha() and word[0].isupper() and len(word) > 2 and word.lower() not in lower
    ]
    return [frame.format(word) for word in words for frame in chance.sample(_ABOUT_ANYTHING, 2)]


def _address_label(words: list[str]) -> float:
    return UNKNOWN if _ADDRESS_SIGN.search(" ".join(words)) else 0.0


def _mended(examples: list[Example]) -> list[Example]:
    seen = defaultdict(list)
    for word in chain.from_iterable(example for example in examples if len(example) > FEW_WORDS):
        seen[word.text].append(word.person)
    plain = Counter({text: len(chances) for text, chances in seen.items() if text.islower()})
    names = {
        text.lower()
        for text, chances in seen.items()
        if text.istitle() and len(text) > 1 and fmean(chances) > USUALLY and len(chances) > 3 * plain[text.lower()]
    }

    def mend(word: Word, is_short: bool) -> Word:
        if word.text.lower() in names and word.person < 0.9:
            return word._replace(person=1.0 if is_short else UNKNOWN if word.person < 0.5 else word.person)
        is_doubtful = is_short and word.text.istitle() and word.person < 0.9 and not plain[word.text.lower()]
        return word._replace(person=UNKNOWN) if is_doubtful else word

    return [[mend(word, len(example) <= FEW_WORDS) for word in example] for example in examples]
