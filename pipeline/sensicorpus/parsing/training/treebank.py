"""Read folders of Penn trees and bring them to one convention: the Wall Street Journal treebank's."""

from itertools import accumulate
from pathlib import Path

from sensicorpus.parsing.brackets import Bracketing, keep_words, read_bracketings
from sensicorpus.support.errors import SensicorpusError

_SILENT_TAGS = {"-NONE-", "CODE", "SU"}
_EXTRA_LABELS = {"NML", "NX", "CODE", "EDITED", "TITLE", "HEADING", "CAPTION", "CIT"}
_OLDER_TAGS = {"HYPH": ":", "NFP": ":", "AFX": "JJ", "XX": "SYM", "-LSB-": "-LRB-", "-RSB-": "-RRB-"}
_WH_TAGS = {"WDT", "WP", "WP$", "WRB"}
_JOINERS = {"-", "/", "–"}


def read_treebank(folder: Path) -> list[Bracketing]:
    """The trees of every file under `folder` that starts with a bracket."""
    trees = []
    for path in sorted(path for path in folder.rglob("*") if path.is_file()):
        text = path.read_text(encoding="utf-8-sig", errors="replace")
        if text.lstrip().startswith("("):
            try:
                trees += [tree for tree in map(normalise, read_bracketings(text)) if tree.words and tree.spans]
            except SensicorpusError as error:
                raise SensicorpusError(f"{path}: {error}") from error
    if not trees:
        raise SensicorpusError(f"{folder} holds no Penn trees.")
    return trees


def normalise(tree: Bracketing) -> Bracketing:
    edited = {word for start, end, label in tree.spans if label == "EDITED" for word in range(start, end)}
    tree = keep_words(tree, [tag not in _SILENT_TAGS and word not in edited for word, tag in enumerate(tree.tags)])
    tree = _join_hyphens(tree._replace(spans=[span for span in tree.spans if span[2] not in _EXTRA_LABELS]))
    tree = _restore_wh_phrases(tree)
    # Dropping a trace leaves NP over NP on the same words.
    return Bracketing(tree.words, [_OLDER_TAGS.get(tag, tag) for tag in tree.tags], list(dict.fromkeys(tree.spans)))


def _restore_wh_phrases(tree: Bracketing) -> Bracketing:
    """GUM labels most relative and interrogative pronouns by their role, as NP-SBJ, where other treebanks have WHNP."""
    clause_ends: dict[int, int] = {}
    for start, end, label in tree.spans:
        if label in ("SBAR", "SBARQ") and tree.tags[start] in _WH_TAGS:
            clause_ends.setdefault(start, end)
    spans = [
        (start, end, "WHNP" if label == "NP" and end < clause_ends.get(start, 0) else label)
        for start, end, label in tree.spans
    ]
    return tree._replace(spans=spans)


def _join_hyphens(tree: Bracketing) -> Bracketing:
    """Newer treebanks split "well-known" in three. The Treebank tokenizer, which feeds the parser, does not."""
    words, tags, spans = tree
    begins = [True] * (len(words) + 1)
    for at in range(1, len(words) - 1):
        if tags[at] == "HYPH" and words[at] in _JOINERS and words[at - 1][-1].isalnum() and words[at + 1][0].isalnum():
            begins[at] = begins[at + 1] = False
    starts = [at for at, begin in enumerate(begins) if begin]
    compounds = list(zip(starts, starts[1:], strict=False))
    modifiers = {
        (start, end)
        for start, end in compounds
        if end - start > 1 and end < len(words) and tags[end].startswith(("NN", "JJ"))
    }
    moved = [0, *accumulate(map(int, begins))]
    return Bracketing(
        ["".join(words[start:end]) for start, end in compounds],
        ["JJ" if (start, end) in modifiers else tags[end - 1] for start, end in compounds],
        [
            (moved[start], moved[end], label)
            for start, end, label in spans
            if begins[start] and begins[end] and (start, end) not in modifiers
        ],
    )
