"""The `sensicorpus` command. Exit status: 0 done, 1 something was found (`scan`), 2 an error."""

import os
import sys
import traceback
from typing import Any

import click

from sensicorpus.cli import annotation, detectors, differences, parser, project, release, serving, stages
from sensicorpus.support.errors import SensicorpusError
from sensicorpus.support.version import VERSION

SECTIONS: dict[str, list[click.Command]] = {
    "Projects": [project.init, project.add, project.upgrade, project.confirm, parser.train_parser],
    "Releases": [release.list_, release.audit, differences.diff, release.publish, release.fetch],
    "The workbench": [serving.serve],
    "Annotation": [annotation.annotate, annotation.adjudicate, annotation.import_votes, annotation.agreement],
    "Detectors": [detectors.benchmark, detectors.scan, detectors.review],
    "Stages, which `dvc repro` runs in this order": stages.COMMANDS,
}


class _Failure(click.ClickException):
    exit_code = 2


class _Main(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for heading, commands in SECTIONS.items():
            with formatter.section(heading):
                formatter.write_dl([(f"{command.name:<13}", command.get_short_help_str(64)) for command in commands])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:  # as under `| head`
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            raise click.exceptions.Exit(141) from None
        except KeyboardInterrupt:
            raise click.exceptions.Exit(130) from None
        except (click.ClickException, click.exceptions.Exit, click.Abort):
            raise
        except Exception as error:  # Python's own status 1 would read as "found"
            if ctx.params["show_traceback"]:
                traceback.print_exc()
            raise _Failure(_message(error)) from error


def _message(error: Exception) -> str:
    if isinstance(error, SensicorpusError):
        return str(error)
    if isinstance(error, OSError):
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else str(error)
        return f"{cause}: {error.filename}" if error.filename else cause
    return f"A fault in sensicorpus: {type(error).__name__}: {error}. Set SENSICORPUS_TRACEBACK=1 to see where."


@click.group(
    cls=_Main,
    commands=[command for commands in SECTIONS.values() for command in commands],
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
)
@click.version_option(VERSION)
@click.option(
    "--traceback",
    "show_traceback",
    is_flag=True,
    envvar="SENSICORPUS_TRACEBACK",
    show_envvar=True,
    help="Show where in the code an error arose.",
)
def main(show_traceback: bool) -> None:
    """Build, audit, publish and use sentence-level corpora of sensitive information."""
