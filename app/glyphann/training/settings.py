"""What a user may set. Whatever is left as None, the trainer chooses."""

from dataclasses import asdict, dataclass, replace
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from glyphann import limits
from glyphann.errors import BadInput
from glyphann.imaging.framing import Framing

Trainer = Literal["numpy", "incremental", "rprop", "quickprop"]
AUTO = "auto"


@dataclass(frozen=True)
class Settings:
    hidden: Annotated[int, Meta(ge=1, le=limits.HIDDEN_NEURONS)] | None = None
    trainer: Trainer | None = None
    learning_rate: Annotated[float, Meta(gt=0, le=10)] | None = None
    effort: Annotated[float, Meta(gt=0, le=limits.EFFORT)] | None = None  # times the usual training
    framing: Framing | None = None
    rotation: Annotated[float, Meta(ge=0, le=180)] | None = None  # degrees each way
    distortion: Annotated[float, Meta(ge=0, le=3)] | None = None  # times the usual strength
    seed: Annotated[int, Meta(ge=0, le=2**63 - 1)] | None = None

    def updated(self, changes: dict[str, Any]) -> "Settings":
        """With the user's `changes`, checked. None keeps a setting; "auto" hands it back to the trainer."""
        if unknown := sorted(changes.keys() - asdict(self).keys()):
            raise BadInput(
                f"There is no setting {unknown[0]!r}. The settings are: {', '.join(asdict(self))}."
            )
        given = {
            name: None if value == AUTO else value for name, value in changes.items() if value is not None
        }
        try:
            return msgspec.convert(asdict(replace(self, **given)), Settings, strict=False)
        except msgspec.ValidationError as error:
            raise BadInput(f"A setting is not valid: {str(error).replace('$.', '')}.") from None
