"""Alphabets as text files: a name, its rows of pixels, a blank line, and so on."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from glyphann import limits
from glyphann.errors import BadInput, TooLarge
from glyphann.lab.alphabet import Alphabet
from glyphann.labels import clean_label

INK = frozenset("#1Xx*@█■")
PAPER = frozenset(".0-_·□")
# Pixels may be a matrix, as MATLAB or a spreadsheet saves one: `1,0,1` or `1.0000000e+00 0.0000000e+00`.
SEPARATOR = re.compile(r"\s*[,;]\s*|\s+")
DECIMAL = re.compile(r"[01]\.0+([eE]\+0+)?")

Line = tuple[int, str]  # its number, from 1, and its text
Rows = list[list[bool]]


@dataclass
class _Fault(Exception):
    line: Line
    message: str
    kind: type[BadInput | TooLarge] = BadInput


def read_alphabet(path: Path) -> Alphabet:
    with path.open("rb") as file:
        return parse_alphabet(file.read(limits.LAB_ALPHABET_BYTES + 1), str(path))


def parse_alphabet(data: bytes, source: str = "The alphabet") -> Alphabet:
    """Every error names `source` and the line."""
    if len(data) > limits.LAB_ALPHABET_BYTES:
        megabytes = limits.LAB_ALPHABET_BYTES // limits.MB
        raise TooLarge(f"{source} is over {megabytes} MB, the limit for an alphabet. Is it the right file?")
    letters: dict[str, Rows] = {}
    try:
        for heading, lines in _blocks(data.decode("utf-8-sig")):
            rows = _bitmap(heading, lines, next(iter(letters.values()), None))
            name = _name(heading, len(rows[0]))
            if name in letters:
                raise _Fault(heading, f"the name {name!r} is taken. Give each letter its own.")
            if len(letters) == limits.LAB_LETTERS:
                raise _Fault(
                    heading, f"the limit is {limits.LAB_LETTERS} letters. Remove the rest.", TooLarge
                )
            letters[name] = rows
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise BadInput(f"{source}, line {line}: this is not UTF-8 text. Save the file as UTF-8.") from None
    except _Fault as fault:
        raise fault.kind(f"{source}, line {fault.line[0]}: {fault.message}") from None
    if len(letters) < 2:
        raise BadInput(f"{source} needs two or more letters: each a name, rows of # and ., and a blank line.")
    return Alphabet(tuple(letters), np.array(list(letters.values())))


def write_alphabet(alphabet: Alphabet) -> bytes:
    blocks = (
        "\n".join([name, *map("".join, np.where(bitmap, "#", ".")), ""])
        for name, bitmap in zip(alphabet.names, alphabet.bitmaps, strict=True)
    )
    return "\n".join(blocks).encode()


def _blocks(text: str) -> Iterator[tuple[Line, list[Line]]]:
    """Each letter's first line and its other lines. A blank line straight after a name ends nothing."""
    block: list[Line] = []
    for number, line in enumerate(map(str.strip, io.StringIO(text, newline=None)), 1):
        # A spreadsheet pads names and blank lines with separators. One alone is a name.
        if line := line.rstrip(",; \t") if len(line) > 1 else line:
            block.append((number, line))
        elif len(block) > 1:
            yield block[0], block[1:]
            block = []
    if block:
        yield block[0], block[1:]


def _name(heading: Line, width: int) -> str:
    cells = _cells(heading[1])
    if len(cells) == width > 1 and set(cells) <= INK | PAPER:
        raise _Fault(
            heading, "these pixels have no name. Put one above them, or remove the blank line there."
        )
    try:
        return clean_label(heading[1])
    except BadInput as error:
        raise _Fault(heading, str(error)) from None


def _bitmap(heading: Line, lines: list[Line], first: Rows | None) -> Rows:
    """One letter's pixels, which must have the shape of the `first` letter's."""
    if not lines:
        raise _Fault(heading, f"the name {heading[1][:20]!r} has no pixels. Draw them, or remove the line.")
    rows: Rows = []
    for line in lines:
        rows.append(_row(line))
        width = len((first or rows)[0])
        if len(rows[-1]) != width:
            remedy = "Give all rows one width, and put a blank line before each name."
            raise _Fault(line, f"this row is {len(rows[-1])} wide, and those above are {width}. {remedy}")
        if len(rows) * width > limits.LAB_LETTER_PIXELS:
            message = f"the letter passes the limit of {limits.LAB_LETTER_PIXELS:,} pixels. Draw it smaller."
            raise _Fault(line, message, TooLarge)
    if first and len(rows) != len(first):
        _name(heading, width)  # a row is missing where it was taken for the name
        message = f"{heading[1][:20]!r} is {len(rows)} rows high, and the first letter is {len(first)}."
        raise _Fault(heading, f"{message} Give all letters one height.")
    return rows


def _row(line: Line) -> list[bool]:
    cells = _cells(line[1])
    for cell in cells:
        if cell not in INK and cell not in PAPER:
            what = repr(cell[:20]) if cell else "an empty cell"
            remedy = "Write # for ink and . for paper, under a name, and put a blank line before each name."
            raise _Fault(line, f"{what} is not a pixel. {remedy}")
    if "  " in line[1] and PAPER.isdisjoint(cells) and "1" not in cells:
        raise _Fault(line, "spaces are not pixels. Write . for paper.")
    return [cell in INK for cell in cells]


def _cells(text: str) -> list[str]:
    """What stands between the separators, or else each character."""
    cells = SEPARATOR.split(text)
    return [cell[0] if DECIMAL.fullmatch(cell) else cell for cell in cells] if len(cells) > 1 else list(text)
