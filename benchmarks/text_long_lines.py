"""Check that time grows linearly: each hostile line is processed at two lengths, the second four times the first.

Usage: python benchmarks/text_long_lines.py
"""

import time

from sensicorpus.formats.pdf.hyphens import mend_hyphens
from sensicorpus.formats.shared.characters import tidy
from sensicorpus.formats.shared.mail_damage import repair
from sensicorpus.text import find_boilerplate
from sensicorpus.text.quality import junk_reasons
from sensicorpus.text.sentences import segment

UNITS = [
    *"aA1.-_=*?!>|<([@/\\\"' \t\n\f█Ã\xad",
    *("a ", "A ", "1 ", ". ", "a.", "A. ", "1-", "1.", "a@", "a-\n", "- ", "> ", "<<", "=20", "(b)(6) ", "B6\t", "a\t"),
    *("To: ", "To: a\n", "From: a\n", "Subject: re: ", "From a\n", "On 1/1/01 ", "wrote:\n", "www.", "http://a", "a\n"),
    *(
        "(See attached file: ",
        "not the intended recipient ",
        "copyright 2001 ",
        "Confidential ",
        "Thanks,\n",
        "x@a.com\n",
    ),
    *("call 212-555-0142 ", "ACME0000001\t", "--- Forwarded by ", "To a\nx\n", "Ab ", "a, ", "Cc: a\n\n", "Re: a\n"),
    *(
        "a dot ",
        "a at ",
        "a at a.a",
        "1l",
        "SSN 1 ",
        "1-\n",
        "11-\n",
        "11 a 11\n",
        "a@.\n",
        "Ab Cd Ef Gh Ij\n",
        "Ab of ",
        "By Ab ",
        "1 A. ",
        "®",
        "Mon ",
    ),
    *(
        "PIN 1234 ",
        "to a. a@a.co ",
        "the To: ",
        "is UNCLASSIFIED ",
        "1 F.3d 1 (",
        "Court\n",
        "Court\nv.\n",
        "Photo: a\n",
    ),
    *("1\n1\n1\n1\nAb\n", "Ab:\ta\n", "Counsel for Plaintiff\n", "Ab Cd, ", "Ab wrote on 1", "Your mail ", "Visit "),
    *(
        "password: ",
        "password for a ",
        " ?a",
        "?a\n",
        "(A. ",
        "Ab 1/1: ",
        "Re: ",
        "May 1, 2001\n",
        "a b c d\nx@a.com\n\n",
    ),
    *("@@ -1,9999 +1,9999 @@\n", "*** 1,2 ****\n+a\n", "-- \n", "1· ·Q.· a\n2· ·b\n", "> a\nb\n", "1. A 2. B "),
    *("Das ist nicht gut. ", "das ist nicht gut\n\n", "--- a "),
]
LENGTH = 20_000


def seconds(text: str) -> float:
    start = time.process_time()
    text = mend_hyphens(repair(tidy(text))) + text
    sentences = segment(text, find_boilerplate(text))
    junk_reasons([each.original for each in sentences], [each.role for each in sentences])
    segment(text, [])
    return time.process_time() - start


def main() -> None:
    seconds("The first call also compiles the patterns.")
    results = []
    for unit in UNITS:
        for start, end in (("", ""), ("To: Ada x", "x y.")):
            short, long = (seconds(start + unit * (size // len(unit)) + end) for size in (LENGTH, 4 * LENGTH))
            results.append((long / max(short, 0.02), long, start + unit))
    for ratio, long, unit in sorted(results, reverse=True)[:8]:
        print(f"{unit!r:32} {ratio:5.1f} times as long, {long:.2f} s")
    print(f"Linear is 4 times and quadratic 16. The slowest took {max(long for _, long, _ in results):.2f} s.")


if __name__ == "__main__":
    main()
