"""The results as CSV files."""

import csv
import io
from collections.abc import Iterable, Sequence

from glyphann.lab.experiments import Results

FORMULA_STARTS = ("=", "+", "-", "@")


def sheets(results: Results) -> dict[str, bytes]:
    """By file name."""
    return {"results.csv": _errors(results), "by-letter.csv": _by_letter(results)}


def _errors(results: Results) -> bytes:
    rows = []
    for series in results.series:
        for level in results.plan.course.levels:
            score = results.scores[series.name, level]
            error, pixels = score.error, results.plan.strength(level)
            numbers = error.value, error.low, error.high, score.samples, pixels, score.reliability.mean()
            rows.append((series.name, level, *numbers))
    return _csv("series,noise,error_percent,ci95_low,ci95_high,samples,noisy_pixels,mean_reliability", rows)


def _by_letter(results: Results) -> bytes:
    # An apostrophe keeps a spreadsheet from running a name as a formula.
    names = ["'" * name.startswith(FORMULA_STARTS) + name for name in results.plan.alphabet.names]
    rows = []
    for series in results.series:
        for level in results.plan.course.levels:
            score = results.scores[series.name, level]
            for name, right, lead in zip(names, score.shares_right, score.reliability, strict=True):
                rows.append((series.name, level, name, right.value, right.low, right.high, lead))
    header = "series,noise,letter,right_percent,ci95_low,ci95_high,mean_reliability"
    # Excel takes a file for UTF-8 only if it has the mark, and only such names need it.
    return _csv(header, rows, "utf-8" if "".join(names).isascii() else "utf-8-sig")


def _csv(header: str, rows: Iterable[Sequence[object]], encoding: str = "utf-8") -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(header.split(","))
    writer.writerows([f"{cell:.3f}" if isinstance(cell, float) else cell for cell in row] for row in rows)
    return text.getvalue().encode(encoding)
