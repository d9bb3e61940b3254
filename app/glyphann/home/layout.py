"""Where things are in the user's folder."""

import os
import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from glyphann import limits, shipped
from glyphann.errors import BadInput, NotFound
from glyphann.labels import RESERVED

DEFAULT_MODEL = "base"
DEFAULT_PAGES_MODEL = "print"
NAME = re.compile(r"\w([\w .+-]*\w)?")


def clean_name(text: str) -> str:
    """The name of a model or project, fit to be a file name on any system."""
    name = unicodedata.normalize("NFC", text)
    if name.endswith(".ann"):
        raise BadInput(
            f"{text[:80]!r} is a file, and a name is needed here. Leave off the folder and the .ann."
        )
    if not NAME.fullmatch(name) or RESERVED.fullmatch(name) or len(name) > limits.NAME_LENGTH:
        raise BadInput(
            f"{text[:80]!r} cannot be a name. Use up to {limits.NAME_LENGTH} letters and digits, "
            "with spaces, dots or dashes between them, and no device name such as CON."
        )
    return name


@dataclass(frozen=True)
class Home:
    root: Path

    @classmethod
    def at(cls, folder: str | os.PathLike[str] | None = None) -> "Home":
        """The given folder, or else GLYPHANN_HOME, or else the current folder."""
        return cls(Path(folder or os.environ.get("GLYPHANN_HOME") or ".").expanduser().absolute())

    @property
    def state(self) -> Path:
        """Glyphann's own files: the token, history, trash, jobs and locks."""
        return self.root / ".glyphann"

    def model_path(self, name: str) -> Path:
        """Where the user's model of that name is, or would be written."""
        return self.root / "models" / f"{clean_name(name)}.ann"

    def samples_folder(self, name: str) -> Path:
        return self.root / "teach" / clean_name(name)

    def model_names(self) -> list[str]:
        """The user's models and the starters."""
        folders = (self.root / "models", shipped.starter_models())
        return sorted(
            {path.stem for folder in folders for path in folder.glob("*.ann") if NAME.fullmatch(path.stem)}
        )

    def find_model(self, name: str) -> Path:
        """The user's model of that name, or else the starter."""
        own = self.model_path(name)
        for path in (own, shipped.starter_models() / own.name):
            if path.is_file():
                return path
        raise NotFound(
            f"There is no model {name!r}. Train it, or use one of: {', '.join(self.model_names())}."
        )

    def locate_model(self, model: str | os.PathLike[str]) -> Path:
        """For the command line and Python, where a model may also be the path of an .ann file."""
        if isinstance(model, str) and not model.endswith(".ann"):
            return self.find_model(model)
        return Path(model)
