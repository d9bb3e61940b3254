"""The commands, and the one place where an error becomes a line and an exit status.

A command imports what it needs when it runs, so that no command waits for another's libraries.
"""

import os
import sys

import typer

from glyphann.cli import exchange, lab, read, recognize, serve, train
from glyphann.errors import GlyphannError

app = typer.Typer(
    help="Learn shapes and characters from a few pictures, and recognise them.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for commands in (serve, train, recognize, read, exchange):
    app.add_typer(commands.app)
app.add_typer(lab.app, name="lab")


def run() -> None:
    try:
        app(prog_name="glyphann")
    except GlyphannError as error:
        sys.exit(f"glyphann: {error}")
    except OSError as error:
        where = (
            f": {os.fsdecode(error.filename)}"
            if isinstance(error.filename, str | bytes | os.PathLike)
            else ""
        )
        sys.exit(f"glyphann: {error.strerror or error}{where}")
