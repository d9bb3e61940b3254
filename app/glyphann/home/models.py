"""Creating, copying, renaming and deleting models."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from glyphann import shipped
from glyphann.errors import Conflict, NotFound
from glyphann.files import make_folder
from glyphann.home import disk, history, locks, starters, trash
from glyphann.home.layout import NAME, Home, clean_name
from glyphann.home.moving import move
from glyphann.home.samples import stray_class_folders, subfolders
from glyphann.home.staging import staging
from glyphann.imaging.sources import entries
from glyphann.network.model import Model


def all_names(home: Home) -> list[str]:
    """The trained models, the starters, and those that have only a folder of samples so far."""
    folders = set(subfolders(home.root / "teach")) - set(stray_class_folders(home))
    return sorted({*home.model_names(), *(folder.name for folder in folders if NAME.fullmatch(folder.name))})


def is_starter(name: str) -> bool:
    return (shipped.starter_models() / f"{clean_name(name)}.ann").is_file()


def require(home: Home, name: str) -> str:
    """The name of a model that exists, as it is stored."""
    if not (_is_own(home, name) or is_starter(name)):
        raise NotFound(f"There is no model {name!r}. Create it, or use one of: {', '.join(all_names(home))}.")
    return clean_name(name)


@contextmanager
def open_to_samples(home: Home, name: str) -> Iterator[None]:
    """Hold the editing lock of a model, which may be a new one, to change its class folders."""
    with locks.editing(home, name):
        if name == starters.WITH_SAMPLES:
            starters.lay_out(home)  # or its next training would know the new samples alone
        if not home.samples_folder(name).is_dir():
            _check_case(home, name)
        yield


def create(home: Home, name: str, *, copy_of: str | None = None) -> None:
    """An empty model, or a copy of another with its samples."""
    with staging(home) as draft:
        model = foundation = None
        if copy_of:
            with open_to_samples(home, require(home, copy_of)):
                _copy_samples(home.samples_folder(copy_of), draft / "samples")
                if model := history.current_model(home, copy_of):
                    foundation = history.foundation_of(home, copy_of, model)
        install(home, name, draft / "samples", model, foundation)


def install(
    home: Home,
    name: str,
    samples: Path,
    model: Model | None,
    foundation: Model | None,
    *,
    replace: bool = False,
) -> None:
    """Make a model from a folder of class folders, which is moved. One that it replaces goes to the trash."""
    with locks.idle(home, name):
        if not replace:
            _check_free(home, name)
        _check_case(home, name)
        if _is_own(home, name):
            trash.discard_model(home, name)
        make_folder(samples)
        move(samples, home.samples_folder(name))
        if model:
            history.publish_taught(home, name, model, foundation=foundation)


def rename(home: Home, old: str, new: str) -> None:
    old, new = require(home, old), clean_name(new)
    if old == new:
        return
    first, second = sorted((old, new))  # one order for all, or two renames could wait for each other
    with locks.idle(home, first), locks.idle(home, second):
        if is_starter(old) and not home.model_path(old).exists():
            raise Conflict(f"{old!r} comes with Glyphann and keeps its name. Make a copy of it.")
        _check_free(home, new)
        _check_case(home, new)
        history.keep_current(home, old)
        if history.state_folder(home, new).exists():  # of a model whose files were deleted by hand
            trash.discard_model(home, new)
        for part, path in trash.parts_of(home, old).items():
            if path.exists():
                move(path, trash.parts_of(home, new)[part])
        trash.follow_rename(home, old, new)


def delete(home: Home, name: str) -> trash.Deletion:
    """To the trash, with its samples and versions. A starter of the same name then answers again."""
    name = require(home, name)
    with locks.idle(home, name):
        if not _is_own(home, name):
            raise Conflict(f"{name!r} comes with Glyphann and is unchanged, so there is nothing to delete.")
        return trash.discard_model(home, name)


def _is_own(home: Home, name: str) -> bool:
    return home.model_path(name).exists() or home.samples_folder(name).is_dir()


def _check_free(home: Home, name: str) -> None:
    if _is_own(home, name) or is_starter(name):
        raise Conflict(f"There is a model {name!r} already. Choose another name.")


def _check_case(home: Home, name: str) -> None:
    name = clean_name(name)
    names = all_names(home)
    if name not in names and (twins := [other for other in names if other.casefold() == name.casefold()]):
        raise Conflict(
            f"{name!r} differs from the model {twins[0]!r} only by case, which some disks ignore. "
            "Choose another name."
        )


def _copy_samples(source: Path, target: Path) -> None:
    for folder in subfolders(source):
        make_folder(target / folder.name)
        disk.write_all((target / folder.name / entry.name, entry.read) for entry in entries(folder))
