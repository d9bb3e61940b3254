"""What the commands share: options, the progress bar and JSON output."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import msgspec
import typer

from glyphann.progress import Progress, Step

ModelOption = Annotated[str, typer.Option("--model", metavar="NAME", help="The model's name.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar on stderr. Where that is not a terminal, one line for each stage."""
    if not sys.stderr.isatty():
        stages: set[str] = set()

        def announce(step: Step) -> None:
            if step.stage not in stages:
                stages.add(step.stage)
                print(f"{step.done:4.0%} {step.stage}", file=sys.stderr)

        yield announce
        return
    from rich import markup, progress
    from rich.console import Console

    with progress.Progress(
        console=Console(stderr=True), transient=True, redirect_stdout=sys.stdout.isatty()
    ) as bar:
        task = bar.add_task("Starting", total=1)
        yield lambda step: bar.update(task, description=markup.escape(step.stage), completed=step.done)


def print_json(value: object) -> None:
    """One line."""
    print(msgspec.json.encode(value).decode())


def printable(name: str) -> str:
    """A file name that cannot act on the terminal."""
    return name if name.isprintable() else repr(name)
