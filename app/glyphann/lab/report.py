"""One HTML file that needs nothing else: its charts and styles are inside it."""

import base64
import io
from collections.abc import Mapping

import numpy as np
from PIL import Image

from glyphann import shipped
from glyphann.arrays import Floats
from glyphann.lab import experiments, logistic
from glyphann.lab.findings import fewest_hidden, findings
from glyphann.markup import TEMPLATES
from glyphann.network.libfann import ENGINE

STYLES = ("lib/base.css", "lib/parts.css", "lab/report.css")


def report(results: experiments.Results, charts: Mapping[str, bytes]) -> bytes:
    alphabet = results.plan.alphabet
    distances = alphabet.distances()
    firsts, seconds = np.triu_indices(len(alphabet), 1)
    closest = distances[firsts, seconds].argmin()
    html = TEMPLATES.get_template("lab/report.html").render(
        results=results,
        plan=results.plan,
        findings=findings(results),
        fewest_hidden=fewest_hidden(results),
        charts={name: _address(png) for name, png in charts.items()},
        picture=lambda pixels: _picture(pixels.reshape(alphabet.bitmaps.shape[1:])),
        distances=distances.tolist(),
        farthest=max(int(distances.max()), 1),
        closest=(firsts[closest], seconds[closest]),
        styles="".join((shipped.static() / name).read_text("utf-8") for name in STYLES),
        engine=ENGINE,
        epochs=logistic.EPOCHS,
        goal=logistic.GOAL,
        starts=experiments.STARTS,
    )
    return html.encode()


def _picture(ink: Floats) -> str:
    file = io.BytesIO()
    Image.fromarray(np.round(255 - 255 * ink.clip(0, 1)).astype(np.uint8)).save(file, "PNG")
    return _address(file.getvalue())


def _address(png: bytes) -> str:
    return f"data:image/png;base64,{base64.b64encode(png).decode()}"
