"""Follow the tutorial in an empty folder, and hold it to the output that it shows."""

import contextlib
import io
import re
from pathlib import Path

from openpyxl import load_workbook

from helpers.dataverse import TOKEN, dataverse
from helpers.projects import run
from sensicorpus.release.dataverse import client
from sensicorpus.stages import STAGES
from test_docs import ROOT, Reader

PAGE = ROOT / "docs/tutorial.md"


class Learner(Reader):
    """Starts with no files, and keeps what the last block of commands or code printed."""

    def __init__(self, stand_in, monkeypatch):
        self.stand_in, self.monkeypatch, self.names, self.printed = stand_in, monkeypatch, {}, ""

    def with_real_names(self, text):
        return super().with_real_names(text).replace("https://demo.dataverse.org", self.stand_in.url)

    def python(self, code):
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            super().python(code)
        self.printed = printed.getvalue()

    def yaml(self, text):
        """The first line names the file."""
        with Path(text.splitlines()[0].removeprefix("# ")).open("a" if "params.yaml" in text else "w") as file:
            file.write(text)

    def sh(self, text):
        self.printed = ""
        super().sh(text)

    def text(self, shown):
        """Each line was printed. `…` stands for anything, and the widths of columns may differ."""
        printed = [" ".join(line.split()) for line in self.printed.splitlines()]
        for line in shown.splitlines():
            pattern = ".*".join(map(re.escape, " ".join(line.split()).split("…")))
            assert line == "…" or any(re.fullmatch(pattern, each) for each in printed), f"{line}\n\n{self.printed}"

    def command(self, program, *arguments):
        if program == "dvc":  # Its stages, without the seconds that DVC takes to start each.
            name = arguments[-1].removeprefix("report@")
            for stage in STAGES:
                self.printed += run(stage, name, *["--if-enabled"] * (stage == "benchmark"))
        elif program == "sensicorpus":
            self.printed += run(*arguments, status=int(arguments[0] == "scan"), input="y\n")
        else:
            super().command(program, *arguments)

    def prepare(self, line):
        """Fill in a sheet before it is imported. Ann and Bo differ on the first row."""
        if sheet := re.search(r"import-votes \w+ (\S+)", line):
            workbook = load_workbook(sheet[1])
            for number, (cell,) in enumerate(workbook.active.iter_rows(min_row=2, min_col=5, max_col=5)):
                cell.value = "yes" if number % 2 or (number, sheet[1]) == (0, "bo.xlsx") else "no"
            workbook.save(sheet[1])


def test_the_tutorial_runs_and_prints_what_it_shows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SENSICORPUS_CACHE", str(tmp_path / "cache"))  # the output says what came from the cache
    monkeypatch.setattr(client, "POLL_SECONDS", 0.001)
    with dataverse() as stand_in:
        monkeypatch.setenv("DATAVERSE_API_TOKEN", TOKEN)
        monkeypatch.setenv("DATAVERSE_URL", stand_in.url)
        learner = Learner(stand_in, monkeypatch)
        for language, text in re.findall(r"^```(\w+)\n(.*?)^```", PAGE.read_text(), re.MULTILINE | re.DOTALL):
            getattr(learner, language)(learner.with_real_names(text))
    assert len(learner.names["golden"])
    assert Path("found.xlsx").is_file() and any(Path("marked").iterdir())
