"""The `lab` command."""

import typer

app = typer.Typer()
