"""Find the document that a typed name means."""

import difflib
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from sensicorpus.support.errors import SensicorpusError, listing

_ENDING = re.compile(r"\.[a-z]\w*$")  # an attachment's number is none


def _loosely(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold().replace("\\", "/").removeprefix("./")


class DocumentNames:
    """A name is a document's whole path, or the end of exactly one. Letter case and the file's ending may differ."""

    def __init__(self, doc_ids: Iterable[str]) -> None:
        self._doc_ids = dict.fromkeys(doc_ids)

    def matches(self, name: str) -> list[str]:
        """The documents that fit the name most closely."""
        if name in self._doc_ids:
            return [name]
        typed = _loosely(name)
        for spellings in self._by_ends:
            if found := spellings.get(typed):
                return [doc_id for doc_id, is_whole in found if is_whole] or [doc_id for doc_id, _ in found]
        return []

    def find(self, name: str) -> str | None:
        if len(found := self.matches(name)) > 1:
            raise SensicorpusError(f"'{name}' could mean {listing(found)}. Give its whole path and ending.")
        return found[0] if found else None

    def nearest(self, name: str) -> str | None:
        """For a message, never to go by."""
        same_file_name = self.matches(_loosely(name).rpartition("/")[2])
        return next(iter(difflib.get_close_matches(name, same_file_name or self._doc_ids, 1, 0)), None)

    @cached_property
    def _by_ends(self) -> list[dict[str, list[tuple[str, bool]]]]:
        """From each end of a path to the documents that have it: with the files' endings, and without."""
        indexes: list[dict[str, list[tuple[str, bool]]]] = [defaultdict(list), defaultdict(list)]
        for doc_id in self._doc_ids:
            for index, path in zip(indexes, (_loosely(doc_id), _ENDING.sub("", _loosely(doc_id))), strict=True):
                parts = path.split("/")
                for start in range(len(parts)):
                    index["/".join(parts[start:])].append((doc_id, not start))
        return indexes
