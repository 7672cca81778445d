"""The reader, the commands and the pages on one built corpus, beside a peer where there is one.

    python benchmarks/interfaces.py PROJECT CORPUS [FOLDER_TO_SCAN]

It draws tasks and casts votes, so use a scratch project. With a folder, it also times the detectors.
"""

import os
import re
import statistics
import sys
import time
from pathlib import Path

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
    for command in ("list", "audit"):
        show(command, measure("sensicorpus", command, corpus).seconds)


def time_annotation(corpus: str) -> None:
    from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa

    table = pd.DataFrame(np.random.default_rng(0).integers(5, size=(100_000, 5)))
    peer = median_seconds(lambda: fleiss_kappa(aggregate_raters(table.to_numpy())[0]), 1)
    show(
        "agreement, 100,000 by 5, with intervals",
        median_seconds(lambda: agreement.measure(table), 3),
        "statsmodels' kappa",
        peer,
    )
    started, session = time.perf_counter(), requests.Session()
    session.headers["X-Name"] = f"timer-{os.getpid()}"
    with running("annotate", corpus) as (_, address):
        show("annotate, until it serves", time.perf_counter() - started)
        state = session.get(f"{address}api/task").json()

        def vote() -> None:
            state.update(
                session.post(f"{address}api/vote", json={"task": state["card"]["name"], "vote": "skip"}).json()
            )

        show(
            "a vote and the next task",
            median_seconds(vote, 30),
            "a static file",
            median_seconds(lambda: session.get(address), 30),
        )


def time_detectors(corpus: str, type: str, folder: str) -> None:
    # Words are put in, so that no sentence is in the cache.
    page = " ".join(sensicorpus.load(corpus, type, split="test")["text"][:60]).split()[:500]
    Path("page.txt").write_text(" ".join(f"{word} so" if number % 7 == 3 else word for number, word in enumerate(page)))
    scan = ["sensicorpus", "scan", "--corpus", corpus]
    show("scan, with any training", measure(*scan, "page.txt", statuses=(0, 1)).seconds)
    show("scan, one page from cold", min(measure(*scan, "page.txt", statuses=(0, 1)).seconds for _ in range(3)))
    cost = measure(*scan, folder, "--to", "scan.parquet", statuses=(0, 1, 2))
    distinct, all_found = (
        pd.read_parquet("scan.parquet")["text"].nunique(),
        re.findall(r"of ([\d,]+) sentences", cost.output)[0],
    )
    print(f"scan of {all_found} sentences: {cost}, {distinct / cost.seconds:.0f} distinct sentences a second")
    with running("serve", corpus) as (_, address):
        texts = iter(
            [Path("page.txt").read_text().replace(" so ", f" {word} ") for word in ["and", "but", "yet", "now", "too"]]
        )
        body = {"type": type, "detectors": ["MiniLM"]}
        show(
            "detect page, 500 words",
            median_seconds(
                lambda: requests.post(f"{address}api/detect", json=body | {"text": next(texts)}).raise_for_status()
            ),
        )
        show(
            "browse page, a search",
            median_seconds(lambda: requests.get(f"{address}api/search?text=the").raise_for_status()),
        )


def main(project: str, corpus: str, folder: str = "") -> None:
    os.chdir(project)
    type = sensicorpus.contents(corpus).sort_values("rows")["type"].iloc[-1]
    time_reading(corpus, type)
    time_annotation(corpus)
    if folder:
        time_detectors(corpus, type, folder)


if __name__ == "__main__":
    main(*sys.argv[1:])
