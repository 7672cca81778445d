"""What must hold before a corpus leaves this machine."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import urlsplit

from sensicorpus.annotation.folder import AnnotationFolder
from sensicorpus.release.dataverse.client import Dataverse
from sensicorpus.release.dataverse.fetching import Published, PublishedRelease
from sensicorpus.release.dataverse.metadata import missing_metadata
from sensicorpus.release.dataverse.publishing import Publisher
from sensicorpus.release.manifest import MANIFEST, Release
from sensicorpus.stages import receipts
from sensicorpus.stages.corpus import Corpus
from sensicorpus.stages.runner import exclusively
from sensicorpus.support.errors import SensicorpusError, listing
from sensicorpus.support.http import is_loopback
from sensicorpus.support.progress import warn
from sensicorpus.workflows.pinning import pin_splits


@contextmanager
def publishing(corpus: Corpus, token: str) -> Iterator[Publisher]:
    """A publisher for a release that may be published. No build can change the release meanwhile."""
    params, rebuild = corpus.params.publish, f"Run: dvc repro report@{corpus.name}"
    with exclusively(corpus):
        release = Release(corpus.built(f"release/{MANIFEST}", "export").parent)
        about = release.manifest["about"]
        if not about["republish"] and corpus.params.redacted:
            raise SensicorpusError(
                f"'{corpus.name}' holds exactly what its redactions withheld, so it is not for republishing. "
                f"If that may be published all the same, set export.republish: true. {rebuild}"
            )
        if not release.manifest["sets"]:
            raise SensicorpusError(f"'{corpus.name}' has no labelled sentence to publish.")
        if not about["republish"]:
            raise SensicorpusError(f"'{corpus.name}' is marked as not for republishing, so it cannot be published.")
        if altered := release.altered_files():
            raise SensicorpusError(f"The release was altered after it was built: {listing(altered)}. {rebuild}")
        if stage := receipts.first_stale_stage(corpus):
            raise SensicorpusError(f"The release is stale: the {stage} stage has changes to take in. {rebuild}")
        if missing := missing_metadata(about, params.collection, params.contact):
            raise SensicorpusError(f"Set these for '{corpus.name}' in params.yaml: {listing(missing)}. {rebuild}")
        if not re.fullmatch(r"[!-~]+", token):
            raise SensicorpusError("Set DATAVERSE_API_TOKEN to the API token from your Dataverse account page.")
        if not (params.server.startswith("https://") or is_loopback(urlsplit(params.server).hostname or "")):
            raise SensicorpusError("publish.server must start with https://, or the token would travel unencrypted.")
        record = AnnotationFolder(corpus.annotation).published
        yield Publisher(Dataverse(params.server, token), release, record, str(params.collection), str(params.contact))


def pin_splits_in_place(corpus: Corpus) -> None:
    """The pins record the splits as they are, so the release stays fresh."""
    if pin_splits(corpus):
        receipts.renew("split", corpus)


def published_release(publisher: Publisher) -> Release | None:
    """The latest published version, if there is one."""
    if not publisher.record.doi:
        return None
    try:
        return PublishedRelease(Published(publisher.record.doi, publisher.record.server))
    except SensicorpusError as error:
        if publisher.record.released:
            warn(f"The published version could not be compared. {error}")
        return None
