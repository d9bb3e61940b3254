"""The models and samples that come with Glyphann, as a home sees them."""

import secrets
import shutil

from glyphann import shipped
from glyphann.files import UNFINISHED, sync_folder, write_whole
from glyphann.home import disk, locks
from glyphann.home.layout import DEFAULT_MODEL, Home
from glyphann.network.model import Model
from glyphann.recognizer.details import details_of
from glyphann.training.settings import Settings

WITH_SAMPLES = DEFAULT_MODEL  # the one starter whose samples are shipped too


def starter_name(model: Model) -> str | None:
    """The name of the starter that this model is an unchanged copy of."""
    for path in shipped.starter_models().glob("*.ann"):
        if path.stat().st_size == len(model.data) and path.read_bytes() == model.data:
            return path.stem
    return None


def settings_of(model: Model) -> Settings:
    """What the user set for a model of marks. How a starter was built is no choice of theirs."""
    settings = Settings().updated(details_of(model).settings)
    return Settings() if starter_name(model) else settings


def lay_out(home: Home) -> None:
    """Give a new home teach/base and models/base.ann. A `base` that the user made is left as it is."""
    own, folder = home.model_path(WITH_SAMPLES), home.samples_folder(WITH_SAMPLES)
    starter = (shipped.starter_models() / own.name).read_bytes()
    with locks.editing(home, WITH_SAMPLES):
        if own.exists() and own.read_bytes() != starter:
            return
        if not folder.exists():
            draft = folder.with_name(UNFINISHED + secrets.token_hex(8))
            try:
                samples = shipped.starter_samples()
                disk.write_all((draft / path.parent.name / path.name, path.read_bytes) for path in samples)
                draft.rename(folder)
            finally:
                shutil.rmtree(draft, ignore_errors=True)
            sync_folder(folder.parent)
        if not own.exists():
            write_whole(own, starter)
