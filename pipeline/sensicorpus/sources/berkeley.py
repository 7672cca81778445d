"""The 1,702 Enron e-mails that students of UC Berkeley's Enron Email Analysis project sorted into categories."""

import re
from collections.abc import Iterator

from sensicorpus.sources.archives import members
from sensicorpus.sources.base import Job, Source, SourceFile
from sensicorpus.support.decoding import decode
from sensicorpus.support.downloads import Remote, starts_with
from sensicorpus.support.errors import SensicorpusError

ARCHIVE = "enron_with_categories.tar.gz"
URLS = [f"https://{host}/enron/{ARCHIVE}" for host in ("bailando.berkeley.edu", "bailando.sims.berkeley.edu")]
# A message is of a type if any of its labellers chose one of these categories.
CATEGORIES = {
    "CALIFORNIA": {(3, 6)},
    "REGULATION": {(3, 1)},
    "SECRECY": {(4, 10)},
    "LEGAL": {(3, 10)},
    "PERSONAL": {(1, 2), (1, 3)},
}
_MEMBER = re.compile(r"(?:^|/)(\d+)\.(txt|cats)$")


def files(job: Job) -> Iterator[SourceFile]:
    archive = job.downloader().fetch(Remote(ARCHIVE, URLS, check=starts_with(b"\x1f\x8b", "a gzip file")))
    found = members(archive, lambda name: bool(_MEMBER.search(name)))
    contents = {match.groups(): content for name, content in found if (match := _MEMBER.search(name))}
    for number in sorted(number for number, kind in contents if kind == "txt"):
        if (number, "cats") not in contents:
            raise SensicorpusError(
                f"{archive} has no categories for message {number}. Move it away to download a new copy."
            )
        lines = re.findall(r"^(\d+),(\d+),", decode(contents[number, "cats"]), re.MULTILINE)
        chosen = {(int(top), int(second)) for top, second in lines}
        labels = {type: int(bool(categories & chosen)) for type, categories in CATEGORIES.items()}
        yield SourceFile(number, content=contents[number, "txt"], labels=labels, name=f"{number}.eml")


SOURCE = Source(
    "berkeley",
    files,
    title="Sensitive sentences in Berkeley's labelled Enron e-mails",
    description="Enron e-mails, chiefly about business and the California energy crisis, with five types.",
    credit="Selected and labelled by the UC Berkeley Enron Email Analysis project.",
    terms="Public records with no stated licence",
    labelled_by="Students of the UC Berkeley Enron Email Analysis project.",
    definitions={
        "CALIFORNIA": "The California energy crisis, or California politics.",
        "REGULATION": "Regulations and regulators, including price caps.",
        "SECRECY": "Secrecy or confidentiality.",
        "LEGAL": "Legal advice.",
        "PERSONAL": "Personal matters, whether purely private or in a professional setting.",
    },
    defaults={"segment": {"keep_names": True}},
    permanent_ids=True,
    public_ids=True,
)
