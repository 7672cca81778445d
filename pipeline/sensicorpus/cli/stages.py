"""Each stage as a plain command."""

import click

from sensicorpus.cli.common import corpus_argument, open_corpus, require_build
from sensicorpus.stages import STAGES

# These need neither NumPy nor pandas.
_ARROW_ALONE = ("extract", "clean", "segment", "filter")


def _start_readers() -> None:
    from sensicorpus.support.isolation import start_early

    require_build()
    start_early(2, "sensicorpus.formats.pdf.reader")


def _command(stage: str, summary: str) -> click.Command:
    @click.command(stage, help=summary)
    @corpus_argument
    @click.pass_obj
    def command(owns_process: bool | None, name: str) -> None:
        if owns_process and stage == "extract":
            _start_readers()
        corpus = open_corpus(name)
        if owns_process and stage in _ARROW_ALONE and not corpus.params.scheduler:
            from sensicorpus.support.workers import stay_lean

            stay_lean()
        from sensicorpus.stages.runner import run_stage

        click.echo(f"{stage}@{name}: {run_stage(stage, corpus)}")

    return command


COMMANDS = [
    _command(stage, summary)
    for stage, summary in {"fingerprint": "Note each stage's params, code and inputs for DVC.", **STAGES}.items()
    if stage != "benchmark"  # it has options, and so a command of its own
]
