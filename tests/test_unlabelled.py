"""Commands that are run before a corpus has any type or label say what is lacking."""

import pytest

from helpers.projects import build, prose, run


@pytest.fixture
def unlabelled(project):
    (project / "letters").mkdir()
    for number in range(4):
        (project / f"letters/{number}.txt").write_text(" ".join(prose(number)))
    run("add", "letters", "--documents", "letters")
    build(project, "letters")


def test_a_scan_with_nothing_to_look_for_does_not_pass_as_clean(unlabelled):
    assert "has no labels" in run("scan", "letters", "--corpus", "letters", status=2)


def test_a_ranking_asks_for_types(unlabelled):
    assert "annotation/letters/types.yaml" in run("review", "letters", "--list", status=2)


def test_an_audit_says_that_there_are_no_rows(unlabelled):
    assert "no rows to audit" in run("audit", "letters")
