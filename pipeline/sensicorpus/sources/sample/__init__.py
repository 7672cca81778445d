"""The documents of an invented company, shipped in the package so that a first build needs no data."""

from collections.abc import Iterator
from pathlib import Path

from sensicorpus.sources.base import Job, Source, SourceFile
from sensicorpus.sources.folder import files_in, stamps
from sensicorpus.support.files import list_files

DOCUMENTS = Path(__file__).parent / "documents"
LABELS = Path(__file__).parent / "labels.csv"


def files(job: Job) -> Iterator[SourceFile]:
    return files_in({**list_files(DOCUMENTS)}, job.params.labels or LABELS, job.params.types)


SOURCE = Source(
    "sample",
    files,
    title="The sensicorpus sample",
    description="Mail, memos and printed e-mails of Quillmere Kettles, a company that does not exist.",
    credit="Written for sensicorpus by a language model. Every person, firm and event is invented.",
    terms="MIT",
    licence="MIT",
    labelled_by="Model-labelled. The document labels and the three sets of votes are invented to show the formats; "
    "no person annotated anything.",
    definitions={
        "DEFECT": "Knowledge of a fault that could make a product unsafe, or steps to keep it quiet.",
        "DEAL": "Unannounced plans or terms for buying or selling a business.",
        "PERSONNEL": "An employee's pay, health, discipline or dismissal.",
    },
    watch=lambda params: stamps({**list_files(DOCUMENTS)}, params.labels or LABELS, params),
    permanent_ids=True,
    labels=LABELS,
)
