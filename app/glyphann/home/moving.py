"""Moving files and folders so that nothing is overwritten, and a crash leaves each file in some place."""

import errno
import filecmp
import itertools
import shutil
from pathlib import Path

from glyphann.files import make_folder, replacing, sync_folder


def move(source: Path, target: Path) -> Path:
    """Returns where it went. A folder joins one that is there; a file that differs gets another name."""
    make_folder(target.parent)
    target = _free_name(source, target)
    if target.exists() or not _rename(source, target):
        if source.is_dir():
            make_folder(target)
            for child in list(source.iterdir()):
                move(child, target / child.name)
        elif not target.exists():
            with source.open("rb") as old, replacing(target) as new:
                shutil.copyfileobj(old, new)
        source.rmdir() if source.is_dir() and not source.is_symlink() else source.unlink()
    sync_folder(target.parent)
    return target


def _free_name(source: Path, target: Path) -> Path:
    """The first name that is free, or holds what `source` can be joined with."""
    numbered = (target.with_stem(f"{target.stem}-{number}") for number in itertools.count(2))
    return next(
        path
        for path in itertools.chain([target], numbered)
        if not path.exists()
        or (path.is_dir() if source.is_dir() else filecmp.cmp(source, path, shallow=False))
    )


def _rename(source: Path, target: Path) -> bool:
    """False where the two are on different disks, as when teach/ is a volume of its own."""
    try:
        source.rename(target)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        return False
    return True
