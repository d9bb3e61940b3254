"""The files in a folder or zip, as people really make them, and the class that each belongs to."""

import io
import os
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import BinaryIO

from glyphann import limits
from glyphann.errors import BadInput, NotFound, TooLarge, UnreadablePicture
from glyphann.imaging.decode import check_bytes, read_file
from glyphann.labels import LITTER, clean_label, label_of

PICTURE_ENDINGS = tuple(".png .jpg .jpeg .jfif .gif .bmp .webp .tif .tiff .heic .heif .avif".split())  # noqa: SIM905
ENTRY_COUNT, DIRECTORY_SIZE = 4, 5  # places in a zip's last record
UTF8_NAME = 0x800  # the zip flag that says so


@dataclass(frozen=True)
class Entry:
    name: str  # the path within the folder or zip, with forward slashes
    read: Callable[[], bytes]


def is_zip(start: bytes) -> bool:
    return start.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def entries(path: Path) -> list[Entry]:
    """The files of a folder or zip in order of name, without hidden ones; or a single file."""
    if path.is_dir():
        return sorted(_walk(path, "", frozenset()), key=lambda entry: entry.name)
    if not path.is_file():
        raise NotFound(f"There is no file or folder {path}.")
    with path.open("rb") as file:
        zipped = is_zip(file.read(4))
    return zip_entries(path) if zipped else [Entry(path.name, partial(read_file, path))]


def zip_entries(source: Path | bytes | BinaryIO) -> list[Entry]:
    """The files of a zip in its own order. Nothing is unpacked until it is read."""
    file = io.BytesIO(source) if isinstance(source, bytes) else source
    try:
        # The zip's last record, which no public call reads alone, tells before the listing fills the memory.
        with file.open("rb") if isinstance(file, Path) else nullcontext(file) as opened:
            end = zipfile._EndRecData(opened)  # type: ignore[attr-defined]
        if end and (end[ENTRY_COUNT] > limits.ZIP_ENTRIES or end[DIRECTORY_SIZE] > limits.ZIP_LISTING_BYTES):
            raise _too_many_entries()
        archive = zipfile.ZipFile(file)
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise BadInput(f"The zip is damaged or cut short ({error}). Make it again.") from None
    members = archive.infolist()
    if len(members) > limits.ZIP_ENTRIES:
        raise _too_many_entries()
    if sum(member.file_size for member in members) > limits.ZIP_UNPACKED_BYTES:
        raise TooLarge(f"The zip unpacks to over {limits.ZIP_UNPACKED_BYTES // limits.MB} MB. Split it.")
    named = ((_member_name(member), member) for member in members)
    return [
        Entry(name, partial(_read_member, archive, member))
        for name, member in named
        if name and not name.endswith("/") and not any(map(is_litter, name.split("/")))
    ]


def _too_many_entries() -> TooLarge:
    return TooLarge(f"The zip has over {limits.ZIP_ENTRIES:,} entries. Split it.")


def is_litter(name: str) -> bool:
    """Whether a file or folder is hidden, or was left by a system."""
    return name.startswith(".") or name.lower() in LITTER


def by_class(
    found: Sequence[Entry], *, known: Sequence[str] = ()
) -> tuple[list[tuple[str, Entry]], list[Entry]]:
    """Each file with its label, and the files that lie outside every class folder.

    A lone top folder is a wrapper, and is looked through, unless it is one of the `known` labels.
    Folders within a class folder belong to that class.
    """
    paths = [entry.name.split("/") for entry in found]
    pictures = [path for path in paths if path[-1].lower().endswith(PICTURE_ENDINGS)] or paths
    wrapper: list[str] = []
    while True:
        inside = [path[len(wrapper) :] for path in pictures if len(path) > len(wrapper) + 1]
        tops = {path[0] for path in inside}
        if len(tops) != 1 or all(len(path) == 2 for path in inside) or label_of(inside[0][0]) in known:
            break
        wrapper += tops
    depth = len(wrapper)
    folders = [path[depth] if len(path) > depth + 1 and path[:depth] == wrapper else None for path in paths]
    labels = {folder: clean_label(label_of(folder)) for folder in set(folders) if folder}
    pairs = list(zip(folders, found, strict=True))
    return [(labels[f], entry) for f, entry in pairs if f], [entry for f, entry in pairs if not f]


def _walk(folder: Path, prefix: str, above: frozenset[Path]) -> Iterator[Entry]:
    real = folder.resolve()
    if real in above:  # a link back to a folder that holds it
        return
    with os.scandir(folder) as listing:
        items = [item for item in listing if not is_litter(item.name)]
    for item in items:
        name = prefix + os.fsencode(item.name).decode(errors="replace")
        if item.is_dir():
            yield from _walk(Path(item.path), name + "/", above | {real})
        else:
            yield Entry(name, partial(read_file, Path(item.path)))


def _member_name(member: zipfile.ZipInfo) -> str:
    name = member.filename
    if not member.flag_bits & UTF8_NAME and not name.isascii():
        # macOS and Info-ZIP write UTF-8 without saying so. Windows writes a code page that it does not name.
        try:
            name = name.encode("cp437").decode()
        except UnicodeError:
            raise BadInput(
                f"The zip does not say how the name {name!r} is encoded, so its letters are unknown. "
                "Use the folder itself, or zip it again with UTF-8 names (7-Zip: the parameter cu=on)."
            ) from None
    parts = name.replace("\\", "/").lstrip("/").split("/")
    if ".." in parts:
        raise BadInput(f"The zip entry {name!r} points outside the zip. Make the zip again.")
    return "/".join(part for part in parts if part != ".")


def _read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    check_bytes(member.file_size)
    try:
        with archive.open(member) as file:
            return file.read(member.file_size)
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError) as error:
        raise UnreadablePicture(f"The zip entry is damaged or locked ({error}).") from None
