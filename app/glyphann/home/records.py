"""Glyphann's own small JSON files. Each is written whole, and says which format it has."""

from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import msgspec

from glyphann.errors import Conflict
from glyphann.files import write_whole

FORMAT = 1

T = TypeVar("T")


@dataclass(frozen=True)
class _Envelope:
    format: int
    value: msgspec.Raw


def encode_record(value: object) -> bytes:
    return msgspec.json.encode({"format": FORMAT, "value": value})


def decode_record(data: bytes, shape: type[T], name: str) -> T:
    try:
        envelope = msgspec.json.decode(data, type=_Envelope)
        if envelope.format != FORMAT:
            raise Conflict(f"{name} has format {envelope.format}, which needs a newer Glyphann.")
        return msgspec.json.decode(envelope.value, type=shape)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise Conflict(f"{name} is damaged ({error}). Restore it or delete it.") from None


def write_record(path: Path, value: object) -> None:
    write_whole(path, encode_record(value))


def read_record(path: Path, shape: type[T]) -> T | None:
    """None if there is no such file."""
    try:
        return decode_record(path.read_bytes(), shape, str(path))
    except FileNotFoundError:
        return None
