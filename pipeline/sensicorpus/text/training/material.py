"""What invented documents are made of: treebanks, and the code, logs and manuals of a Debian system."""

import gettext
import gzip
import random
import re
import sysconfig
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
from nltk.tokenize.treebank import TreebankWordDetokenizer

from sensicorpus.core.trees import TreeError, read_trees, unescape
from sensicorpus.text.lexicon import has_clause
from sensicorpus.text.prose.features import (
    BASE_VERB,
    FINITE_VERB,
    LEXICON_ROWS,
    MODIFIER,
    NOUN,
    PARTICIPLE,
    lexicon_row,
)
from sensicorpus.text.quality import SHORT
from sensicorpus.text.splitting import split_sentences

_PARTS = {
    "NN": NOUN,
    "NNS": NOUN,
    "VB": BASE_VERB,
    "VBN": PARTICIPLE,
    "VBG": PARTICIPLE,
    "JJ": MODIFIER,
    "RB": MODIFIER,
}
_PARTS |= dict.fromkeys(("VBZ", "VBD", "VBP", "MD"), FINITE_VERB)
_TREEBANKS = {"gum/*.ptb": 1.0, "masc/*.mrg": 1.0, "craft/*.tree": 0.15}  # with the share of their sentences to use
_PACKAGES, _SHARE = Path(sysconfig.get_path("purelib")), Path("/usr/share")
_CODE = [
    (Path(sysconfig.get_path("stdlib")), "*.py"),
    (Path("/usr/include"), "*.h"),
    (_PACKAGES, "**/*.c"),
    *((_SHARE, f"**/*.{ending}") for ending in ("js", "sh", "sql", "css", "conf", "cmake", "pl")),
]
_LOGS = ("dpkg.log", "alternatives.log", "apt/term.log", "fontconfig.log")
_FILES_OF_A_KIND = 80
_LANGUAGE_FILES = 500


class Material(NamedTuple):
    lexicon: np.ndarray
    sentences: list[str]
    statements: list[str]  # short ones
    fragments: list[str]
    technical: list[str]
    foreign: list[list[str]]  # each in one language
    messages: list[str]  # as programs print them
    files: dict[str, list[list[str]]]  # the lines of each file, by kind


class _Node(NamedTuple):
    label: str
    words: list[tuple[str, str]]
    children: list["_Node"]


def gather(treebanks: Path, chance: random.Random) -> Material:
    def some(folder: Path, pattern: str, most: int = _FILES_OF_A_KIND) -> list[Path]:
        paths = sorted(path for path in folder.glob(pattern) if path.is_file())
        return chance.sample(paths, min(most, len(paths)))

    files = {
        "code": [path for folder, pattern in _CODE for path in some(folder, pattern)],
        "markup": some(_SHARE, "**/*.xml") + some(_SHARE, "**/*.html"),
        "log": [path for name in _LOGS for path in some(Path("/var/log"), name)],
    }
    manuals = some(_SHARE, "perl/**/*.pod") + some(_SHARE, "doc/*/README*", 300) + some(_PACKAGES, "*/METADATA", 200)
    foreign, messages = _messages(some(_SHARE, "locale/*/LC_MESSAGES/*.mo", _LANGUAGE_FILES))
    return Material(
        *_from_treebanks(treebanks, chance),
        sorted({sentence for path in manuals for sentence in _manual_sentences(_read(path))}),
        foreign,
        messages,
        {kind: [_read(path).split("\n") for path in paths] for kind, paths in files.items()},
    )


def _read(path: Path) -> str:
    data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return data[:200_000].decode(errors="replace").replace("\r", "").replace("\f", "")


def _manual_sentences(text: str) -> Iterator[str]:
    for paragraph in re.sub(r"[A-Z]<([^<>]*)>", r"\1", text).replace("`", "").split("\n\n"):
        if paragraph[:1].isupper() and "\n " not in paragraph and "opyright" not in paragraph:
            for start, end, _ in split_sentences(paragraph):
                words = paragraph[start:end].split()
                if has_clause(words) and len(words) >= SHORT and words[-1][-1] in ".:?" and words[0].istitle():
                    yield " ".join(words)


def _messages(catalogues: list[Path]) -> tuple[list[list[str]], list[str]]:
    """Programs' messages give sentences in many languages, and the English ones are what logs are made of."""
    foreign, english = [], set()
    for path in catalogues:
        with path.open("rb") as file, suppress(OSError, ValueError, LookupError):
            catalogue = vars(gettext.GNUTranslations(file))["_catalog"]
            texts = [" ".join(text.split()) for text in catalogue.values() if not set(text) & set("%=<[_|")]
            if len(sentences := [text for text in texts if len(text) > 30 and text[-1] in ".。?"]) > SHORT:
                foreign.append(sentences)
            english |= {
                text for text in catalogue if isinstance(text, str) and re.fullmatch(r"\w[\w %:'-]{12,60}", text)
            }
    return foreign, sorted(english)


def _from_treebanks(folder: Path, chance: random.Random) -> tuple[np.ndarray, list[str], list[str], list[str]]:
    """Each word's parts of speech, whole sentences, short clauses, and short phrases that are no clauses."""
    tags: dict[int, Counter[int]] = defaultdict(Counter)
    sentences: list[str] = []
    statements: set[str] = set()
    fragments: set[str] = set()
    join = TreebankWordDetokenizer().detokenize

    def leaf(tag: str, word: str) -> _Node:
        if tag in _PARTS:
            tags[lexicon_row(word.strip())][_PARTS[tag]] += 1
        return _Node(tag, [] if tag == "-NONE-" else [(tag, unescape(word.strip()))], [])

    def branch(label: str, children: list[_Node]) -> _Node:
        node = _Node(label.partition("-")[0], [word for child in children for word in child.words], children)
        if 1 < len(node.words) < SHORT and all(word[0].isalnum() for _, word in node.words) and chance.random() < share:
            text = " ".join(word for _, word in node.words).replace(" n't", "n't")
            if _is_clause(node):
                statements.add(text[0].upper() + text[1:] + ".")
            elif node.label in ("NP", "PP", "ADVP") and not any(tag[0] in "VM" for tag, _ in node.words):
                fragments.add(text[0].upper() + text[1:] + chance.choice(["", "", ".", ":"]))
        return node

    for pattern, share in _TREEBANKS.items():
        for path in sorted(folder.glob(pattern)):
            with suppress(TreeError):
                for tree in read_trees(_read(path), leaf, branch):
                    if len(tree.words) > SHORT + 1 and any(map(_is_clause, tree.children)) and chance.random() < share:
                        sentences.append(join([word for _, word in tree.words]))
    lexicon = np.zeros(LEXICON_ROWS, np.uint8)
    for row, counts in tags.items():
        lexicon[row] = sum(part for part, count in counts.items() if count >= 0.05 * counts.total())
    return lexicon, sentences, sorted(statements), sorted(fragments)


def _is_clause(node: _Node) -> bool:
    labels = {child.label for child in node.children if child.words}
    is_finite = any(_PARTS.get(tag) == FINITE_VERB for tag, _ in node.words)
    return node.label == "S" and labels >= {"NP", "VP"} and is_finite
