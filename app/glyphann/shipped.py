"""Where the files that come with Glyphann are, in a wheel and in a checkout alike."""

from importlib.resources import files
from pathlib import Path


def static() -> Path:
    return Path(str(files("glyphann_static")))


def starter_models() -> Path:
    return Path(str(files("glyphann_starter_models")))


def starter_samples() -> list[Path]:
    """The drawn samples of `base`, each in its class folder."""
    return sorted(Path(str(files("glyphann_starter_samples"))).glob("base/*/starter-*.png"))
