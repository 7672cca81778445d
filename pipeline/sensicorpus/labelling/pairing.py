"""Pair each released copy with its original: by name, by Bates number, or by content."""

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

ALL_RUNS_WITHIN = 400  # words from a text's start: all their runs of three are indexed
RUN_SAMPLE = 4  # of the later runs, one in so many is
MOST_HOLDERS = 50  # a run in more originals tells nothing
CLEAR_LEAD = 3  # runs, for the original with most of a copy's to be the one
_BATES = re.compile(r"(?<![a-z])[a-z]{1,12}[ _-]?\d{5,10}(?!\d)")
_RELEASE_WORDS = re.compile(r"[\W_]*(?<![a-z])(?:redacted|released?|public|original|unredacted|copy)(?![a-z])[\W_]*")
_ENDINGS = re.compile(r"(?:\.[a-z]\w{1,4})+(?=(?:[.#]\d+)*$)")


class Originals:
    def __init__(self, documents: Iterable[tuple[str, str]]) -> None:
        self._by_name: dict[tuple[int, str], list[str]] = defaultdict(list)
        self._holders: dict[int, list[str]] = defaultdict(list)
        for doc_id, text in documents:
            for name in _names(doc_id, text):
                self._by_name[name].append(doc_id)
            for run in _runs(text):
                if len(self._holders[run]) <= MOST_HOLDERS:
                    self._holders[run].append(doc_id)

    def candidates(self, name: str, text: str) -> Iterator[str]:
        """The originals that a copy may be of, the likeliest first. Aligning the two must still bear it out."""
        for key in _names(name, text):
            if len(found := self._by_name.get(key, [])) == 1:
                yield found[0]
        holders = (self._holders.get(run, ()) for run in _runs(text, every=True))
        best = Counter(doc_id for each in holders if len(each) <= MOST_HOLDERS for doc_id in each).most_common(2)
        if best and best[0][1] >= CLEAR_LEAD + (best[1][1] if len(best) > 1 else 0):
            yield best[0][0]


def _names(doc_id: str, text: str) -> list[tuple[int, str]]:
    """Its path, its file name, and its Bates number. Each is without what a release adds, and has its rank."""
    path = _RELEASE_WORDS.sub("", _ENDINGS.sub("", doc_id.casefold()))
    name = path.rpartition("/")[2]
    numbers = [*_BATES.findall(name)[:1], *_BATES.findall(text.partition("\f")[0][-200:].casefold())[-1:]]
    return list(dict.fromkeys([(0, path), (1, name), *((2, re.sub(r"[ _-]", "", number)) for number in numbers)]))


def _runs(text: str, every: bool = False) -> set[int]:
    words = re.findall(r"\w+", text.casefold())
    runs = {zlib.crc32(" ".join(run).encode()) for run in zip(words, words[1:], words[2:], strict=False)}
    early = {
        zlib.crc32(" ".join(run).encode()) for run in zip(words[:ALL_RUNS_WITHIN], words[1:], words[2:], strict=False)
    }
    return runs if every else early | {run for run in runs if run % RUN_SAMPLE == 0}
