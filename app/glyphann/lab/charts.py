"""The PNG charts. Letters appear as their own bitmaps, since a name may be in a script that no font has."""

import io
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.offsetbox import AnnotationBbox, OffsetImage
from matplotlib.patches import Rectangle

from glyphann.arrays import Floats
from glyphann.lab.experiments import Results
from glyphann.lab.scoring import Rate

DPI = 190
WIDTH = 5.6  # inches; with the type below, still legible across a phone
LETTER_WIDTH = 0.2  # inches, at least, for a chart with a column for each letter
LABEL_POINTS = 17  # the size of a bitmap that stands for a letter's name
MARGIN = 2  # pixels round each bitmap in a mosaic
WRONG, TIED, FAINT = "#c62828", "#b97a00", "#777777"
STYLE: dict[Any, Any] = {
    "font.size": 11,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#e4e4e4",
    "legend.frameon": False,
    "legend.fontsize": 10,
    "legend.columnspacing": 1.2,
    "figure.titlesize": 12,
    "figure.titleweight": "bold",
}
# Colours that stay apart for the colour-blind, and markers that do so in black and white.
LOOKS: dict[str, dict[str, Any]] = {
    "clean": {"color": "#d55e00", "marker": "o"},
    "noisy": {"color": "#0072b2", "marker": "s"},
    "hamming": {"color": "#222222", "marker": "x", "linestyle": "--", "zorder": 3},
    "fresh": {"color": "#009e73", "marker": "D"},
    "net0": {"color": "#d55e00", "marker": "o"},
    "net1": {"color": "#e69f00", "marker": "^"},
    "net2": {"color": "#56b4e9", "marker": "v"},
    "net3": {"color": "#0072b2", "marker": "s"},
    "net4": {"color": "#cc79a7", "marker": "P"},
    "net5": {"color": "#6a3d9a", "marker": "*"},
}
BY_LETTER = ("clean", "noisy", "net0", "net3", "hamming", "fresh")  # more would crowd a letter's column


def charts(results: Results) -> dict[str, bytes]:
    """By file name."""
    pictured = results.plan.course.pictured
    with style.context(["default", STYLE]):
        figures = {"errors.png": _errors(results), "by-letter.png": _by_letter(results, pictured[-1])}
        figures |= {f"characters-{level}.png": _characters(results, level) for level in pictured}
        return {name: _png(figure) for name, figure in figures.items()}


def _errors(results: Results) -> Figure:
    plan, levels = results.plan, results.plan.course.levels
    figure, axes = _figure("Error against noise, with 95% intervals", WIDTH, 4.5)
    for series in results.series:
        rates = [results.scores[series.name, level].error for level in levels]
        _plot(axes, levels, rates, label=series.name, **LOOKS[series.name])
    if axes.get_ylim()[1] > plan.chance_error:
        axes.axhline(plan.chance_error, color=FAINT, linestyle=":")
        axes.text(0, plan.chance_error - 1.5, "guessing", color=FAINT, va="top", size=10)
    what = {
        "added": "Ink added",
        "flipped": "Pixels flipped",
        "gaussian": "Gaussian noise, as strong as flips",
    }
    unit = f"% of {plan.alphabet.pixels} pixels" if plan.course.in_percent else "k pixels"
    axes.set(xticks=levels, xlabel=f"{what[plan.noise]} ({unit})", ylabel="Wrong answers (%)")
    axes.grid()
    figure.legend(loc="outside lower center", ncols=4)
    return figure


def _by_letter(results: Results, level: int) -> Figure:
    alphabet = results.plan.alphabet
    title = f"Share right at {results.plan.level_name(level)}, with 95% intervals"
    figure, axes = _figure(title, _width(results), 4.2)
    shown = [series for series in results.series if series.name in BY_LETTER]
    columns = np.arange(len(alphabet))
    for offset, series in zip(np.linspace(-0.3, 0.3, len(shown)), shown, strict=True):
        look = LOOKS[series.name] | {"linestyle": "none", "markersize": 4}
        _plot(
            axes, columns + offset, results.scores[series.name, level].shares_right, label=series.name, **look
        )
    for column in columns[::2]:
        axes.axvspan(column - 0.5, column + 0.5, color="#f4f4f4", zorder=0)
    axes.set(xlim=(-0.5, len(alphabet) - 0.5), xticks=[], ylabel="Right answers (%)")
    axes.grid(axis="y")
    zoom = min(LABEL_POINTS, 50 * _width(results) / len(alphabet)) / max(alphabet.bitmaps.shape[1:])
    for column, bitmap in enumerate(alphabet.bitmaps):
        label = OffsetImage(bitmap, zoom=zoom, cmap="Greys", norm=Normalize(0, 1), interpolation="nearest")
        place: dict[str, Any] = {"xycoords": ("data", "axes fraction"), "box_alignment": (0.5, 1.3)}
        axes.add_artist(AnnotationBbox(label, (column, 0), frameon=False, **place))
    figure.legend(loc="outside lower center", ncols=4)
    return figure


def _characters(results: Results, level: int) -> Figure:
    bitmaps = results.plan.alphabet.bitmaps
    answers = [results.answers(series, level) for series in results.series]
    recognised = [bitmaps[[answer.letter for answer in row]] for row in answers]
    mosaic, (tall, wide) = _mosaic(
        np.array([bitmaps, results.examples[level].reshape(bitmaps.shape), *recognised])
    )
    width = _width(results)
    height = np.clip((width - 1.1) * len(mosaic) / mosaic.shape[1], 0.2 * len(answers), 5) + 0.8
    figure, axes = _figure(f"One trial at {results.plan.level_name(level)}", width, height)
    axes.imshow(mosaic, cmap="Greys", vmin=0, vmax=1, interpolation="nearest")
    for row, given in enumerate(answers, 2):
        for column, answer in enumerate(given):
            if answer.credit < 1:
                colour, dashes = (TIED, ":") if answer.credit else (WRONG, "-")
                corner = column * wide, row * tall
                box = Rectangle(corner, wide - 1, tall - 1, fc=(colour, 0.2), ec=colour, ls=dashes)
                axes.add_artist(box)
    axes.axhline(2 * tall - 0.5, color=FAINT, linewidth=0.8)
    names = ["original", "with noise", *(series.name for series in results.series)]
    axes.set_yticks((np.arange(len(names)) + 0.5) * tall - 0.5, names, size=10)
    axes.set_xlabel("Red box: a mistake. Dotted box: a tie.", color=FAINT, size=10)
    axes.set(xticks=[], frame_on=False)
    axes.tick_params(length=0)
    return figure


def _mosaic(bitmaps: Floats) -> tuple[Floats, tuple[int, int]]:
    """Bitmaps (rows, columns, height, width) as one picture, and the height and width of a cell in it."""
    cells = np.pad(bitmaps, ((0, 0), (0, 0), (MARGIN, MARGIN), (MARGIN, MARGIN)))
    rows, _, tall, wide = cells.shape
    return cells.transpose(0, 2, 1, 3).reshape(rows * tall, -1), (tall, wide)


def _plot(axes: Axes, places: Sequence[int] | Floats, rates: Sequence[Rate], **look: Any) -> None:
    values, lows, highs = np.array([(rate.value, rate.low, rate.high) for rate in rates]).T
    usual: dict[str, Any] = {"markersize": 5, "capsize": 2.5, "elinewidth": 1, "linewidth": 1.6}
    axes.errorbar(places, values, (values - lows, highs - values), **usual | look)


def _width(results: Results) -> float:
    return max(WIDTH, LETTER_WIDTH * len(results.plan.alphabet))


def _figure(title: str, width: float, height: float) -> tuple[Figure, Axes]:
    figure = Figure((width, height), DPI, layout="constrained")
    figure.suptitle(title)
    return figure, figure.add_subplot()


def _png(figure: Figure) -> bytes:
    file = io.BytesIO()
    figure.savefig(file, format="png", metadata={"Software": None})
    return file.getvalue()
