"""The kernels and the model's files on machines that are not like this one."""

import os
import subprocess
import sys

import huggingface_hub
import numpy as np
import pytest

from sensicorpus.nn import hub
from sensicorpus.nn.kernels import checking, linear
from sensicorpus.nn.kernels.tiles import NATIVE, PORTABLE
from sensicorpus.support.errors import SensicorpusError


def break_forms(monkeypatch, *forms):
    multiply = linear.multiply
    monkeypatch.setattr(linear, "multiply", lambda *factors: multiply(*factors) + (factors[-1] in forms))


@pytest.mark.parametrize("kind", checking.TOLERANCES)
def test_this_processor_passes_its_check_with_its_own_instructions(kind):
    assert checking.checked(kind).keywords == {"form": NATIVE}


def test_a_kernel_that_disagrees_with_numpy_gives_way_to_the_portable_form(monkeypatch, capsys):
    rows, weight = np.random.default_rng(0).standard_normal((2, 40, 64), np.float32)
    wanted = linear.Int16Linear(weight, np.zeros(40))(rows)
    break_forms(monkeypatch, NATIVE)
    assert np.array_equal(checking.checked.__wrapped__(linear.Int16Linear)(weight, np.zeros(40))(rows), wanted)
    assert "portable" in capsys.readouterr().err


def test_nothing_runs_on_kernels_that_are_wrong_in_every_form(monkeypatch):
    break_forms(monkeypatch, NATIVE, PORTABLE)
    with pytest.raises(SensicorpusError, match="Int16Linear disagrees with NumPy"):
        checking.checked.__wrapped__(linear.Int16Linear)
    monkeypatch.setattr(checking, "gelu", lambda rows, kind: rows)
    with pytest.raises(SensicorpusError, match="GELU disagrees with NumPy"):
        checking.check_floats.__wrapped__()


def test_the_kernels_run_where_numba_has_turned_avx_off_and_has_no_folder_to_write_to():
    code = """
from numba.core import caching
def refuse(locator):
    raise PermissionError("read-only file system")
caching._CacheLocator.ensure_cache_path = refuse
from sensicorpus.nn.kernels import checking, compiling, linear
from sensicorpus.parsing import chart
assert compiling.REGISTER_BYTES == 16
assert checking.checked(linear.Int8Linear).keywords["form"] and chart.span_index(0, 1, 1) == 0
assert chart.span_index.stats.cache_path is None
"""
    subprocess.run([sys.executable, "-c", code], env=os.environ | {"NUMBA_ENABLE_AVX": "0"}, check=True)


@pytest.mark.parametrize("served", [(hub.MINILM_REVISION, "main"), ("main",), ()])
def test_the_pinned_revision_is_asked_for_and_main_only_where_that_is_not_served(served, monkeypatch, tmp_path):
    real, asked = hub.minilm_file("tokenizer.json"), []

    def download(model, name, revision):
        asked.append(revision)
        if revision not in served:
            raise OSError("404")
        return real

    monkeypatch.setattr(huggingface_hub, "try_to_load_from_cache", lambda *_, **__: None)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
    if served:
        assert hub.minilm_file("tokenizer.json") == real and asked[0] == hub.MINILM_REVISION and asked[-1] == served[0]
    else:
        with pytest.raises(SensicorpusError, match="parse.embeddings"):
            hub.minilm_file("tokenizer.json")
