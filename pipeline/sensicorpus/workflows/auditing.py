"""Audit a corpus of this project, any other release, or the thesis authors' files."""

from pathlib import Path
from typing import Any

from sensicorpus import reader
from sensicorpus.core.params import Shared
from sensicorpus.release import audit
from sensicorpus.release.manifest import MANIFEST
from sensicorpus.release.personal import Counts, Survey
from sensicorpus.stages.corpus import Corpus
from sensicorpus.support.errors import SensicorpusError
from sensicorpus.text.personal.policy import Policy
from sensicorpus.text.personal.tagger import tag_with_cache
from sensicorpus.workflows.authors_files import tree_file_batches


def audit_path(path: str) -> tuple[dict[str, dict[str, Any]], Counts]:
    """The audit of each set, and the personal data of all together."""
    is_own = path in reader.corpora()
    params = _own_params(path) if is_own else Shared()
    if Path(path).exists() and not (is_own or any(Path(path, inner, MANIFEST).is_file() for inner in ("", "release"))):
        batches, policy = tree_file_batches(Path(path)), Policy()
    else:
        release = reader.open_release(path)
        batches, policy = audit.release_batches(release), Policy.of_release(release.manifest)
    with tag_with_cache(params.parse.embeddings, params.workers, params.scheduler) as tag:
        survey = Survey(tag, policy)
        return audit.audit(batches, survey, params.workers), survey.counts()


def _own_params(name: str) -> Shared:
    """They say where the tagger's files and workers are. A release outlives its params, so it can do without."""
    try:
        return Corpus.open(name).params
    except SensicorpusError:
        return Shared()
