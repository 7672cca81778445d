import subprocess
import sys

from sensicorpus import tables
from sensicorpus.files import file_hash
from sensicorpus.stages import segment
from sensicorpus.stages.runner import run_stage
from support.projects import set_params

STAGES = ("extract", "clean", "segment", "filter")


def test_a_stage_in_its_own_lean_process_writes_the_same_bytes(sample):
    def hashes():
        return {path: file_hash(path) for path in sample.processed.rglob("*.parquet")}

    before = hashes()
    set_params(sample.root, workers=2)
    for stage in STAGES:
        command = [sys.executable, "-X", "importtime", "-m", "sensicorpus", stage, "sample"]
        imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
        assert "pyarrow.lib" in imports and "numpy._core" not in imports and "pandas.core" not in imports
    assert hashes() == before


def test_a_stage_called_from_python_leaves_arrow_its_pandas(sample):
    code = """
from sensicorpus.cli import main
main(["clean", "sample"], standalone_mode=False)
import pandas as pd, pyarrow as pa
assert pa.array(pd.Series([1.0, None])).null_count == 1
"""
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_arrow_and_python_split_tokens_alike(sample, monkeypatch):
    path = sample.processed / tables.SEGMENTS.file
    before = file_hash(path)
    monkeypatch.setattr(segment, "_MANY_SENTENCES", 0)
    run_stage("segment", sample)
    assert file_hash(path) == before
