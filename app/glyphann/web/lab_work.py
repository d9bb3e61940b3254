"""The process in which the page's experiment runs. It reads an order, and prints events as lines of JSON.

It writes no file, and ends at its next line if the server has gone.
"""

import io
import os
import signal
import sys
import zipfile
from dataclasses import dataclass
from typing import Any, ClassVar

import msgspec

from glyphann import limits
from glyphann.errors import TooLarge
from glyphann.lab.alphabet import Alphabet
from glyphann.lab.alphabet_file import parse_alphabet
from glyphann.lab.plan import Choices, Experiment, Plan, make_plan
from glyphann.network.layers import Network
from glyphann.progress import Progress, Step, portion

NICENESS = 15  # answers come first where they share a core with a run
SMALLEST_STEP = 0.01  # of the progress, that is worth a line


@dataclass(frozen=True)
class Order(Choices):
    """The options of `glyphann lab`. `alphabet` is the text of an alphabet file."""

    experiment: Experiment = "letters"
    alphabet: str | None = None

    # A mistyped option must not pass for the default.
    __pydantic_config__: ClassVar = {"extra": "forbid"}

    def plan(self) -> Plan:
        """Within the limits of a run on the server."""
        own = None if self.alphabet is None else parse_alphabet(self.alphabet.encode(errors="surrogatepass"))
        plan = make_plan(self.experiment, self, own)
        for what, factor, limit in (
            ("hidden neurons", plan.hidden, limits.LAB_PAGE_SIZE),
            ("trials", plan.trials, limits.LAB_PAGE_TEST_PIXELS),
        ):
            if (size := plan.alphabet.bitmaps.size * factor) > limit:
                raise TooLarge(
                    f"Letters x pixels x {what} is {size:,}, and the limit on the server is {limit:,}. "
                    f"Use fewer letters or {what}, or the command `glyphann lab`."
                )
        return plan


@dataclass(frozen=True)
class Letters:
    """An alphabet. Each bitmap is its pixels, row by row: 1 is ink and 0 is paper."""

    names: tuple[str, ...]
    width: int
    bitmaps: list[list[int]]

    @classmethod
    def of(cls, alphabet: Alphabet) -> "Letters":
        return cls(alphabet.names, alphabet.bitmaps.shape[2], alphabet.inputs.astype(int).tolist())


def line(event: str, **values: Any) -> bytes:
    return msgspec.json.encode({"event": event, **values}) + b"\n"


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C at the server ends this too, with no traceback
    if hasattr(os, "nice"):
        os.nice(NICENESS)
    from glyphann.lab.experiments import DRAWING, run

    plan, progress = msgspec.json.decode(sys.stdin.buffer.read(), type=Order).plan(), _listener()
    results = run(plan, portion(progress, 0, DRAWING.done))
    networks = {series.name: _layers(series.network) for series in results.trained}
    _say("trained", letters=Letters.of(plan.alphabet), networks=networks)
    progress(DRAWING)

    # Only now, so that students can try the networks while Matplotlib loads.
    from glyphann.lab.outputs import REPORT, files_of

    files, packed = files_of(results), io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    _say("done", report=files[REPORT].decode(), csv=files["results.csv"].decode(), zip=packed.getvalue())


def _layers(network: Network) -> list[dict[str, Any]]:
    return [
        vars(layer) | {"weights": layer.weights.T.tolist(), "bias": layer.bias.tolist()}
        for layer in network.layers
    ]


def _listener() -> Progress:
    last = Step("", 0)

    def listen(step: Step) -> None:
        nonlocal last
        if step.stage != last.stage or step.done - last.done >= SMALLEST_STEP:
            last = step
            _say("progress", stage=step.stage, done=round(float(step.done), 3))

    return listen


def _say(event: str, **values: Any) -> None:
    sys.stdout.buffer.write(line(event, **values))
    sys.stdout.buffer.flush()


if __name__ == "__main__":
    main()
