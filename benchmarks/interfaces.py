"""The reader, the commands and the pages on one built corpus, beside a peer where there is one.

    python benchmarks/interfaces.py PROJECT CORPUS [FOLDER_TO_SCAN]

It draws tasks and casts votes, so use a scratch project. With a folder, it also times the detectors.
"""

import os
import statistics
import sys
import time
from functools import partial
from pathlib import Path
from urllib.parse import urljoin

import lxml.html
import numpy as np
import pandas as pd
import requests
from commands import measure

import sensicorpus
from sensicorpus.annotation import agreement

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from helpers.pages import running  # noqa: E402


def median_seconds(work, times: int = 5) -> float:
    found = []
    for _ in range(times):
        started = time.perf_counter()
        work()
        found.append(time.perf_counter() - started)
    return statistics.median(found)


def show(name: str, seconds: float, peer: str = "", peer_seconds: float = 0) -> None:
    beside = f"  {seconds / peer_seconds:.2f} times {peer}" if peer else ""
    print(f"{name:<42}{1000 * seconds:9.0f} ms{beside}", flush=True)


def time_reading(corpus: str, type: str) -> None:
    bare = min(measure(sys.executable, "-c", "pass").seconds for _ in range(5))
    for name, command in (
        ("import", [sys.executable, "-c", "import sensicorpus"]),
        ("--help", ["sensicorpus", "--help"]),
    ):
        show(name, min(measure(*command).seconds for _ in range(5)), "starting Python", bare)
    path = Path("processed", corpus, "release", type, "silver/train.parquet")
    rows, peer = len(pd.read_parquet(path)), median_seconds(lambda: pd.read_parquet(path))
    show(f"load, {rows:,} rows", median_seconds(lambda: sensicorpus.load(corpus, type)), "read_parquet", peer)
    for command in (["list"], ["audit"], ["diff", corpus]):
        show(command[0], measure("sensicorpus", *command, corpus).seconds)


def time_agreement() -> None:
    from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa

    table = pd.DataFrame(np.random.default_rng(0).integers(5, size=(100_000, 5)))
    peer = median_seconds(lambda: fleiss_kappa(aggregate_raters(table.to_numpy())[0]), 1)
    show(
        "agreement, 100,000 by 5, with intervals",
        median_seconds(lambda: agreement.measure(table), 3),
        "statsmodels' kappa",
        peer,
    )


def time_pages(corpus: str) -> None:
    started, session = time.perf_counter(), requests.Session()
    with running("serve", corpus, "--user", f"timer-{os.getpid()}:curator") as (_, (link,)):
        show("serve, until it answers", time.perf_counter() - started)
        site = session.get(link).url
        session.post(f"{site}annotate/draw").raise_for_status()
        static = median_seconds(lambda: session.get(f"{site}static/style.css"), 30)
        for name, address in (
            ("overview", ""),
            ("search, a common word", "documents?q=the"),
            ("search, a phrase and a prefix", 'documents?q="price cap" OR regulat* -gas&split=train'),
        ):
            show(name, median_seconds(partial(_get, session, site + address), 9), "a static file", static)
        hits = lxml.html.fromstring(session.get(f"{site}documents?q=the").text).xpath("//article//a/@href")
        opened = (session.get(site + hit[1:]) for hit in hits)
        show("opening a document", median_seconds(lambda: next(opened), len(hits)), "a static file", static)
        for name, address, fields in (("a vote", "annotate", {"vote": "sensitive"}), ("a review", "review", {})):
            while "being ranked" in (page := session.get(site + address)).text:
                pass
            pages = [page]
            if lxml.html.fromstring(page.text).forms:
                show(
                    f"{name} and the next page",
                    median_seconds(partial(_decide, session, pages, fields), 9),
                    "a static file",
                    static,
                )


def _get(session: requests.Session, address: str) -> None:
    session.get(address).raise_for_status()


def _decide(session: requests.Session, pages: list[requests.Response], fields: dict[str, str]) -> None:
    form = lxml.html.fromstring(pages[-1].text).forms[0]
    pages.append(session.post(urljoin(pages[-1].url, form.get("action")), [*form.form_values(), *fields.items()]))
    pages[-1].raise_for_status()


def time_detectors(corpus: str, type: str, folder: str) -> None:
    # Words are put in, so that no sentence is in the cache.
    page = " ".join(sensicorpus.load(corpus, type, split="test")["text"][:60]).split()[:500]
    Path("page.txt").write_text(" ".join(f"{word} so" if number % 7 == 3 else word for number, word in enumerate(page)))
    scan = ["sensicorpus", "scan", "--corpus", corpus]
    show("scan, with any training", measure(*scan, "page.txt", statuses=(0, 1)).seconds)
    show("scan, one page from cold", min(measure(*scan, "page.txt", statuses=(0, 1)).seconds for _ in range(3)))
    cost = measure(*scan, folder, "--to", "scan.parquet", statuses=(0, 1, 2))
    distinct = pd.read_parquet("scan.parquet")["text"].nunique()
    print(f"scan: {cost}, {distinct / cost.seconds:.0f} distinct sentences a second")


def main(project: str, corpus: str, folder: str = "") -> None:
    os.chdir(project)
    type = sensicorpus.contents(corpus).sort_values("rows")["type"].iloc[-1]
    time_reading(corpus, type)
    time_agreement()
    time_pages(corpus)
    if folder:
        time_detectors(corpus, type, folder)


if __name__ == "__main__":
    main(*sys.argv[1:])
