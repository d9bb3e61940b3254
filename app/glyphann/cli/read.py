"""The `read` command."""

import typer

app = typer.Typer()
