"""The model file: a FANN network, then one line of JSON that libfann ignores.

One rename swaps weights and labels together, and the checksum catches a cut or changed file.
"""

import base64
import hashlib
import math
import re
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, TypeVar

import msgspec
import numpy as np

from glyphann import limits
from glyphann.errors import DamagedModel, NotFound, TooLarge
from glyphann.network.ann import parse_ann, write_ann
from glyphann.network.layers import Network

FORMAT = 1
CHECKSUM = re.compile(rb',"checksum":"([0-9a-f]{64})"\}\s*')
ARRAY_TYPES = ("|u1", "<u2", "<i2", "<i4", "<f2", "<f4")

Kind = Literal["marks", "pages"]
T = TypeVar("T")


@dataclass(frozen=True)
class Origin:
    """What a model was made from. It holds no paths and no dates, so a seeded training repeats exactly."""

    samples: dict[str, int] = field(default_factory=dict)  # by label
    error: float | None = None  # on held-out samples, 0 to 1
    parent: str | None = None  # the version that it continued from
    note: str = ""  # in plain words, with any credit


@dataclass(frozen=True)
class _Trailer:
    format: int
    kind: Kind
    labels: tuple[str, ...]
    origin: Origin
    details: dict[str, Any]


@dataclass(frozen=True, eq=False)
class Model:
    network: Network
    kind: Kind
    labels: tuple[str, ...]  # one for each output
    origin: Origin
    details: dict[str, Any]  # what the kind needs beside the network; see `plain` and `details_as`

    def details_as(self, shape: type[T]) -> T:
        """The details as the dataclass that `plain` was given, checked against its annotations."""
        try:
            return msgspec.convert(self.details, shape, dec_hook=_array_from_json)
        except msgspec.ValidationError as error:
            raise DamagedModel(f"The model's details are damaged: {error}. Train it again.") from None

    @cached_property
    def data(self) -> bytes:
        """The whole file."""
        trailer = _Trailer(FORMAT, self.kind, self.labels, self.origin, self.details)
        body = write_ann(self.network) + msgspec.json.encode(trailer)[:-1]
        return body + b',"checksum":"%s"}\n' % hashlib.sha256(body).hexdigest().encode()

    @cached_property
    def version(self) -> str:
        """The start of the checksum."""
        return self.data.rstrip()[-66:-58].decode()


def plain(details: object) -> dict[str, Any]:
    """A dataclass as JSON values. A field annotated `np.ndarray` becomes its type, shape and base64."""
    values: dict[str, Any] = msgspec.to_builtins(details, enc_hook=_array_to_json)
    return values


def load_model(path: Path) -> Model:
    return parse_model(read_model_file(path), path.name)


def read_model_file(path: Path) -> bytes:
    if not path.is_file():
        raise NotFound(f"There is no model file {path}.")
    if path.stat().st_size > limits.MODEL_BYTES:
        raise TooLarge(f"{path.name} is over {limits.MODEL_BYTES // limits.MB} MB, the limit for a model.")
    return path.read_bytes()


def parse_model(data: bytes, name: str = "The model") -> Model:
    data = data.replace(b"\r\n", b"\n")  # as a checkout on Windows leaves it
    text, _, rest = data.partition(b"\n{")
    try:
        network = parse_ann(text)
        trailer = _parse_trailer(data, b"{" + rest) if rest else None
    except DamagedModel as error:
        raise DamagedModel(f"{name} cannot be used: {error}. Roll it back, or train it again.") from None
    if trailer is None:
        raise DamagedModel(
            f"{name} has no labels: it is cut short, or comes from another FANN program. "
            "Bring such a network in with `glyphann import FILE --labels A,B,C --model NAME`."
        )
    if not len(trailer.labels) == len(set(trailer.labels)) == network.sizes[-1]:
        raise DamagedModel(f"{name} does not have one label for each output. Train it again.")
    model = Model(network, trailer.kind, trailer.labels, trailer.origin, trailer.details)
    vars(model)["data"] = data  # so that the version is the file's own, whichever release wrote it
    return model


def _parse_trailer(data: bytes, line: bytes) -> _Trailer:
    end = data.rfind(b',"checksum"')
    checksum = CHECKSUM.fullmatch(data, max(end, 0))
    if not checksum:
        raise DamagedModel("it is cut short")
    if hashlib.sha256(data[:end]).hexdigest().encode() != checksum[1]:
        raise DamagedModel("its checksum does not match, so it was changed or damaged")
    try:
        values = msgspec.json.decode(line, type=dict[str, Any])
        if values.get("format") != FORMAT:
            raise DamagedModel(f"it has format {values.get('format')}, which needs a newer Glyphann")
        return msgspec.convert(values, _Trailer)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise DamagedModel(f"its last line is damaged ({error})") from None


def _array_to_json(array: Any) -> dict[str, Any]:
    if array.dtype.str not in ARRAY_TYPES:
        raise TypeError(f"A model cannot hold an array of {array.dtype}.")
    return {
        "type": array.dtype.str,
        "shape": array.shape,
        "base64": base64.b64encode(array.tobytes()).decode(),
    }


@dataclass(frozen=True)
class _StoredArray:
    type: str
    shape: tuple[int, ...]
    base64: bytes  # msgspec decodes it


def _array_from_json(kind: type, value: object) -> Any:
    stored = msgspec.convert(value, _StoredArray)
    if stored.type not in ARRAY_TYPES:
        raise ValueError(f"unknown array type {stored.type!r}")
    array = np.frombuffer(stored.base64, stored.type)
    if array.size != math.prod(stored.shape) or not np.isfinite(array).all():
        raise ValueError("an array does not match its shape, or is not finite")
    return array.reshape(stored.shape)
