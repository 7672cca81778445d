"""Each stage as a plain command."""

import click

from sensicorpus.cli.common import corpus_argument, open_corpus
from sensicorpus.stages import STAGES


def _command(stage: str, summary: str) -> click.Command:
    @click.command(stage, help=summary)
    @corpus_argument
    def command(name: str) -> None:
        corpus = open_corpus(name)
        from sensicorpus.stages.runner import run_stage

        click.echo(f"{stage}@{name}: {run_stage(stage, corpus)}")

    return command


COMMANDS = [
    _command(stage, summary)
    for stage, summary in {"fingerprint": "Note each stage's params, code and inputs for DVC.", **STAGES}.items()
    if stage != "benchmark"  # it has options, and so a command of its own
]
