from itertools import product

import pytest


@pytest.fixture(scope="session")
def sentences():
    subjects = ["We", "The auditors", "Her former partner", "Nobody at the bank"]
    verbs = ["signed", "did n't read", "will forward", "asked us to revise", "lost"]
    objects = ["it", "the memo ( draft 2 )", "two contracts and a lease", "what the lawyers sent on Friday"]
    return [f"{subject} {verb} {thing} .".split() for subject, verb, thing in product(subjects, verbs, objects)]


@pytest.fixture(scope="session")
def awkward_sentences():
    tokens = [
        "(713)",
        ":)",
        "C:\\",
        "\\)",
        " ",
        "",
        "a b",
        "\u00a0",
        "😀",
        "\u200b",
        "-LRB-",
        "[SEP]",
        "</s>",
        "x" * 5000,
    ]
    return [sentence for token in tokens for sentence in ([token], ["Call", token, "now", token])]
