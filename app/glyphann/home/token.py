"""The admin token: GLYPHANN_ADMIN_TOKEN, or else one that is made at first start and kept in the home."""

import os
import secrets

from glyphann.errors import BadInput
from glyphann.files import write_whole
from glyphann.home import locks
from glyphann.home.layout import Home

VARIABLE = "GLYPHANN_ADMIN_TOKEN"


def admin_token(home: Home) -> str:
    token = os.environ.get(VARIABLE, "").strip() or _stored(home) or _generate(home)
    if not (token.isascii() and token.isprintable()):
        raise BadInput(
            f"The admin token must be printable ASCII to fit in a header. Set {VARIABLE} to such a text, "
            f"or unset it and delete {home.state / 'token'}."
        )
    return token


def _stored(home: Home) -> str:
    path = home.state / "token"
    return path.read_text("utf-8-sig", "replace").strip() if path.exists() else ""


def _generate(home: Home) -> str:
    with locks.lock(home, "token"):  # replicas that start together must agree
        if not _stored(home):
            write_whole(home.state / "token", secrets.token_urlsafe(32).encode() + b"\n", mode=0o600)
    return _stored(home)
