"""The `serve` and `token` commands."""

import sys
from typing import Annotated
from urllib.parse import quote

import typer

from glyphann.errors import BadInput
from glyphann.home.layout import Home

app = typer.Typer()

LOCAL = "127.0.0.1"


@app.command()
def serve(
    host: Annotated[str, typer.Option(help="The address to listen on; 0.0.0.0 for all.")] = LOCAL,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    workers: Annotated[int, typer.Option(min=1, help="Processes that answer; one for each core.")] = 1,
    read_only: Annotated[bool, typer.Option("--read-only", help="No admin routes, and no writing.")] = False,
    log: Annotated[bool, typer.Option(help="Print a line for each request.")] = True,
) -> None:
    """Serve the web pages and the HTTP API."""
    from glyphann.web import server

    home = Home.at()
    secret = None if read_only else _prepare(home)

    def announce(port: int) -> None:
        name = LOCAL if host in ("0.0.0.0", "::", "") else f"[{host}]" if ":" in host else host
        url = f"http://{name}:{port}"
        print(f"Glyphann is serving {home.root} at {url}", file=sys.stderr)
        if secret and sys.stderr.isatty():
            print(f"Sign in to teach it: {_link(url, secret)}", file=sys.stderr)
        elif secret:
            print("To teach it, get the sign-in link with `glyphann token --link`.", file=sys.stderr)

    server.serve(server.Worker(home, secret, log), host=host, port=port, workers=workers, announce=announce)


@app.command()
def token(
    link: Annotated[bool, typer.Option("--link", help="Print the link that signs a browser in.")] = False,
    url: Annotated[str, typer.Option(help="The server's address, for the link.")] = f"http://{LOCAL}:8000",
) -> None:
    """Print the admin token."""
    from glyphann.home.token import admin_token

    secret = admin_token(Home.at())
    print(_link(url, secret) if link else secret)
    if not link and sys.stdout.isatty():
        print(f"Sign in with: {_link(url, secret)}", file=sys.stderr)


def _link(url: str, secret: str) -> str:
    """A browser never sends what follows the #, so the token reaches no log."""
    return f"{url.rstrip('/')}/teach#token={quote(secret, safe='')}"


def _prepare(home: Home) -> str:
    """Make the home ready, and return its token."""
    from glyphann.home.staging import sweep
    from glyphann.home.starters import lay_out
    from glyphann.home.token import admin_token

    try:
        sweep(home)
        lay_out(home)
        return admin_token(home)
    except OSError as error:
        raise BadInput(
            f"Cannot write to the home {home.root}: {error.strerror}. "
            "Set GLYPHANN_HOME to another folder, or serve with --read-only."
        ) from None
