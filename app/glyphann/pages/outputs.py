"""Where `read --out` puts each file's reading, so that nothing of the user's is written over."""

import hashlib
from collections.abc import Iterable, Sequence
from pathlib import Path, PurePosixPath

from glyphann.errors import BadInput, Conflict
from glyphann.files import replacing

# Lists the checksum of every file that was written here. Only such a file, unchanged, is ever replaced.
RECORD = ".glyphann-read"
RECORD_HEAD = "glyphann-read 1\n"


class OutputFolder:
    def __init__(self, folder: Path, files: Sequence[str], ending: str) -> None:
        """Names a path for each of the files, or refuses before anything is read."""
        if folder.exists() and not folder.is_dir():
            raise BadInput(f"{folder} is a file. Give --out a folder.")
        self._record = folder / RECORD
        ours = set(self._record.read_text("ascii", "replace").split()) if self._record.is_file() else set()
        self.paths = [folder / (stem + ending) for stem in _distinct_stems(files)]
        for path in self.paths:
            if path.exists() and (not path.is_file() or _checksum(path) not in ours):
                raise Conflict(
                    f"{path} is there already, and may be a transcript or hold your corrections. "
                    "Nothing was written. Give --out another folder, or move that file."
                )

    def write(self, path: Path, parts: Iterable[str]) -> None:
        with replacing(path) as file:
            file.writelines(part.encode() for part in parts)
        with self._record.open("a", encoding="ascii") as record:
            record.write(("" if record.tell() else RECORD_HEAD) + _checksum(path) + "\n")


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, lambda: hashlib.sha256(path.name.encode())).hexdigest()


def _distinct_stems(files: Sequence[str]) -> list[str]:
    """The second `scan` becomes `scan-2`, unless another file has that stem. Case does not count."""
    stems = [PurePosixPath(file).stem for file in files]
    reserved, taken = {stem.casefold() for stem in stems}, set()
    distinct = []
    for stem in stems:
        name, number = stem, 1
        while name.casefold() in taken or (number > 1 and name.casefold() in reserved):
            number += 1
            name = f"{stem}-{number}"
        taken.add(name.casefold())
        distinct.append(name)
    return distinct
