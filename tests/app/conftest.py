import pytest

from helpers.projects import add_folder, build, plain_documents
from sensicorpus.app import review
from sensicorpus.workflows import annotating


@pytest.fixture(autouse=True)
def wait_for_the_ranking(monkeypatch):
    """A browser reloads the page until the ranking is there, but the test client does not."""
    monkeypatch.setattr(review, "SECONDS_FOR_THE_FIRST_RANKING", 120)


@pytest.fixture
def corpus(project):
    """Twelve labelled memos with six tasks drawn, six memos to review, a mail with an attachment, a damaged file."""
    documents, _ = plain_documents(18)
    documents["memo01.txt"] += (
        " Our 😀 secret plan is to say <b>no</b> at noon. Ring the desk on 202-555-0143 about it."
    )
    documents["broken.pdf"] = "%PDF-1.4 no"
    documents["mail.eml"] = (
        "From: a@pellam.example\nSubject: <i>Terms</i>\nContent-Type: multipart/mixed; boundary=x\n\n--x\n\n"
        "The terms are attached to this mail.\n--x\nContent-Disposition: attachment; filename=terms.txt\n\n"
        "We pay half of it now and the rest in May.\n--x--\n"
    )
    add_folder(project, documents, plain_documents(12)[1] + "mail.eml,0\n")
    corpus = build(project, "own")
    annotating.draw_tasks(corpus, 6, 1)
    return corpus
