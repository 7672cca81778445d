"""Write docs/reference.md from the commands and the params themselves: `python -m sensicorpus.cli.reference`."""

import ast
import inspect
import json
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, Literal, get_args, get_origin

import click

from sensicorpus.cli.main import SECTIONS, main
from sensicorpus.core.params import Section
from sensicorpus.sources import SOURCES

_INTRODUCTION = """# Reference

This page is generated from the code. Every command exits with 0 when it is done and with 2 on an error. Only `scan`
uses 1, for "found". `sensicorpus --traceback COMMAND`, or `SENSICORPUS_TRACEBACK=1`, shows where an error arose.
"""
_ABOUT_PARAMS = """## Params

[formats.md](formats.md#params) says where params are written, and which of them override which.

| Param | Default | |
|---|---|---|"""


def reference() -> str:
    lines = [_INTRODUCTION]
    for heading, commands in SECTIONS.items():
        lines += [f"## {heading}\n", *(line for command in commands for line in _command(command))]
    rows = dict(row for source in SOURCES.values() for row in _params(source.params, ""))
    return "\n".join([*lines, _ABOUT_PARAMS, *(f"| `{name}` | {cells} |" for name, cells in rows.items()), ""])


def _command(command: click.Command) -> Iterator[str]:
    context = click.Context(command, click.Context(main, info_name="sensicorpus"), command.name, show_default=True)
    yield f"### {command.name}\n\n`{' '.join([context.command_path, *command.collect_usage_pieces(context)])}`\n"
    for paragraph in inspect.cleandoc(command.help or "").split("\n\n"):
        yield f"```text{paragraph[1:]}\n```\n" if paragraph.startswith("\b") else f"{paragraph}\n"
    records = [
        record
        for option in command.params
        if isinstance(option, click.Option) and (record := option.get_help_record(context))
    ]
    if records:
        yield "| Option | |\n|---|---|"
        yield from (f"| `{usage.replace('|', ', ')}` | {' '.join(text.split())} |" for usage, text in records)
        yield ""


def _params(section: type[Section], prefix: str) -> Iterator[tuple[str, str]]:
    described = _docstrings(section)
    for name, field in section.model_fields.items():
        if isinstance(field.default, Section):
            yield from _params(type(field.default), f"{prefix}{name}.")
            continue
        default = "" if field.is_required() or field.default in (None, [], {}) else f"`{json.dumps(field.default)}`"
        choices = (
            f" Values: {', '.join(f'`{choice}`' for choice in found)}." if (found := _choices(field.annotation)) else ""
        )
        yield prefix + name, f"{default.replace(chr(34), '')} | {described[name]}{choices}"


def _choices(kind: Any) -> list[str]:
    return (
        list(get_args(kind)) if get_origin(kind) is Literal else [c for part in get_args(kind) for c in _choices(part)]
    )


def _docstrings(section: type[Section]) -> dict[str, str]:
    """The string under each field, in the class and those that it derives from."""
    found = {}
    for parent in section.__mro__[: section.__mro__.index(Section)]:
        for field, below in pairwise(ast.parse(inspect.getsource(parent)).body[0].body):  # type: ignore[attr-defined]
            if isinstance(field, ast.AnnAssign) and isinstance(below, ast.Expr):
                found[ast.unparse(field.target)] = " ".join(ast.literal_eval(below.value).split())
    return found


if __name__ == "__main__":
    print(reference(), end="")
