import json
import os
import signal
import subprocess
import sys
from itertools import count, islice

import pytest

from sensicorpus.parsing import Parser, stream
from sensicorpus.parsing.stream import parse_stream
from sensicorpus.support import code
from sensicorpus.support.errors import SensicorpusError
from sensicorpus.support.workers import map_batches

# Kills itself half-way through its only batch, and prints a line for every sentence that it began.
KILLED_RUN = """
import itertools, json, os, sys
from sensicorpus.parsing import Parser
from sensicorpus.parsing.stream import parse_stream

sentences, read, begun = json.load(sys.stdin), Parser._inputs, itertools.count()
def read_or_die(parser, tokens):
    if next(begun) == len(sentences) // 2:
        os.kill(os.getpid(), 9)
    os.write(1, b"begun\\n")
    return read(parser, tokens)
Parser._inputs = read_or_die
list(parse_stream([sentences], "compact", workers=2))
"""


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("SENSICORPUS_CACHE", str(tmp_path))
    return tmp_path


@pytest.fixture(scope="module")
def many():
    return [["We", "paid", str(number), "dollars", "."] for number in range(1600)]


@pytest.fixture(scope="module")
def many_trees(many):
    return Parser.load("compact").parse(many)


@pytest.mark.parametrize("workers", [1, 3])
def test_batches_keep_their_shape_and_only_new_sentences_are_parsed(sentences, workers):
    list(parse_stream([sentences[10:30], [[]]], "compact", workers=workers))
    batches = [[], sentences[:15], sentences[15:25], [], [[]], sentences[25:]]
    results = list(parse_stream(batches, "compact", workers=workers))
    parser = Parser.load("compact")
    assert [[parsed[:2] for parsed in batch] for batch in results] == [
        [parser.parse_one(tokens)[:2] for tokens in batch] for batch in batches
    ]
    cached = [parsed.cached for batch in results for parsed in batch if parsed.tree]
    assert cached == [10 <= at < 30 for at in range(len(sentences))]
    assert results[4] == [("", "no_tokens", True)]


def test_reading_ahead_is_bounded_even_when_all_is_cached(sentences):
    list(parse_stream([sentences[:2]], "compact"))
    read = count()
    list(islice(parse_stream((sentences[:2] for _ in read), "compact", workers=2), 3))
    assert next(read) < 20


def test_a_change_to_the_engines_code_retires_the_cached_trees(sentences, monkeypatch):
    list(parse_stream([sentences[:1]], "compact"))
    real = code._module_hash
    for edited, stays in (("fit.py", True), ("chart.py", False), ("attention.py", False)):
        monkeypatch.setattr(code, "_module_hash", lambda path, edited=edited: real(path) + "!" * (path.name == edited))
        assert next(parse_stream([sentences[:1]], "compact"))[0].cached == stays


def test_the_cache_is_private_and_says_when_it_is_damaged(cache, sentences):
    list(parse_stream([sentences[:1]], "compact"))
    (database,) = cache.glob("trees/*.sqlite")
    assert database.stat().st_mode & 0o077 == 0
    database.write_bytes(b"not a database" * 100)
    with pytest.raises(SensicorpusError, match="safe to delete"):
        list(parse_stream([sentences[:1]], "compact"))


def test_a_killed_run_repeats_little_and_gives_the_same_trees(many, many_trees):
    run = subprocess.run([sys.executable, "-c", KILLED_RUN], input=json.dumps(many), text=True, capture_output=True)
    assert run.returncode == -signal.SIGKILL, run.stderr
    (results,) = parse_stream([many], "compact")
    repeated = run.stdout.count("begun") - sum(parsed.cached for parsed in results)
    assert 0 <= repeated < 0.05 * len(many)
    assert [parsed.tree for parsed in results] == many_trees


def test_a_cluster_gives_the_same_trees_when_a_worker_is_killed(many, many_trees):
    distributed = pytest.importorskip("distributed")
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(**options) as cluster:
        trees = []
        batches = [many[at : at + 100] for at in range(0, len(many), 100)]
        for results in parse_stream(batches, "compact", scheduler=cluster.scheduler_address):
            trees += [parsed.tree for parsed in results]
            if len(trees) == 500:
                os.kill(cluster.workers[0].pid, signal.SIGKILL)
        assert trees == many_trees
        assert list(map_batches(sum, [[1, 2], [3], []], scheduler=cluster.scheduler_address)) == [3, 3, 0]


def test_a_worker_with_another_parser_is_refused():
    with pytest.raises(SensicorpusError, match="same versions"):
        stream._parse_chunk(stream._Model("compact", None, "compact-of-another-release"), [["Hi"]])
