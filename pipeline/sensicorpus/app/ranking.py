"""Keep the review's ranking up with people's decisions, in the background, so that no page waits for it."""

import threading
from typing import TYPE_CHECKING

from flask import current_app

from sensicorpus.support.errors import SensicorpusError, require_detectors
from sensicorpus.workflows.workbench import Build

if TYPE_CHECKING:
    from sensicorpus.workflows.reviewing import Ranker, Ranking

LARGEST_BATCH = 10  # decisions between two rankings. The first batches are smaller
BATCH_SHARE = 0.1


class Rankings:
    def __init__(self, recall: float) -> None:
        self.latest: Ranking | None = None
        self.problem = ""  # why there is none
        self._recall = recall
        self._ranker: tuple[Build, Ranker] | None = None
        self._learnt: tuple[object, dict[str, dict[str, int]]] = None, {}
        self._working: threading.Thread | None = None
        self._lock = threading.Lock()

    def refresh(self, build: Build, wait: float = 0) -> None:
        """Rank anew if enough has changed. `wait` is in seconds, and only for the first ranking."""
        with self._lock:
            reviewed, setting = build.reviewed(), (build, build.definitions())
            changed = sum(reviewed.get(doc_id) != self._learnt[1].get(doc_id) for doc_id in reviewed | self._learnt[1])
            is_due = setting != self._learnt[0] or changed >= min(LARGEST_BATCH, 1 + BATCH_SHARE * len(reviewed) // 1)
            if is_due and not (self._working and self._working.is_alive()):
                self._learnt = setting, reviewed
                self._working = threading.Thread(target=self._rank, args=(*setting, reviewed), daemon=True)
                self._working.start()
        if self._working and not self.latest:
            self._working.join(wait)

    def _rank(self, build: Build, types: dict[str, str], reviewed: dict[str, dict[str, int]]) -> None:
        try:
            require_detectors()
            from sensicorpus.workflows.reviewing import Ranker

            if not self._ranker or self._ranker[0] is not build:
                self._ranker = build, Ranker(build.corpus)
            self.latest = self._ranker[1].rank(types, build.built_labels | reviewed, list(reviewed), self._recall)
            self.problem = ""
        except Exception as error:  # people can go on reviewing in the documents' own order
            self.problem = str(error) if isinstance(error, SensicorpusError) else f"{type(error).__name__}: {error}"


def rankings() -> Rankings:
    return current_app.extensions["rankings"]
