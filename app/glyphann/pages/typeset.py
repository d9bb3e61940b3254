"""Practice lines: specimens set as random words, and worn as printing and scanning wear them."""

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass

import cv2
import numpy as np

from glyphann.arrays import Floats, Ints, Pixels
from glyphann.pages.specimens import SPECK, X_HEIGHT, Face, Specimen

WORDS = 14  # on a line
HEIGHT, BASELINE = round(3.6 * X_HEIGHT), round(2.5 * X_HEIGHT)
SPECKS = 0.04  # for each glyph
SMUDGES = 0.2  # the share of them that are as large as letters
SWAY = 1.5  # pixels by which a stroke may stray from its place
KINDS = ("small", "capital", "digit", "opening", "closing", "other")


@dataclass(frozen=True, eq=False)
class Proof:
    """One worn line, and what each pixel of it is."""

    ink: Pixels  # 255 on 0
    owners: Ints  # for each pixel, which of the labels it belongs to, or -1
    labels: list[str]
    baseline: float
    x_height: float


class Compositor:
    """Sets lines in one face, choosing each label in proportion to its weight."""

    def __init__(self, face: Face, weights: Mapping[str, float]) -> None:
        self._face = face
        self._cases: dict[str, tuple[list[str], Floats]] = {}
        for kind in KINDS:
            labels = [label for label in face if label != SPECK and _kind(label) == kind]
            if labels:
                self._cases[kind] = labels, np.cumsum([weights[label] for label in labels])
        total = sum(sums[-1] for _, sums in self._cases.values())
        self._shares = {kind: float(sums[-1] / total) for kind, (_, sums) in self._cases.items()}

    def proof(self, rng: np.random.Generator, wear: float) -> Proof:
        """`wear` is 1 for a font's clean outlines, and less for glyphs that a scanner has worn already."""
        tracking = rng.uniform(-0.1, 0.1) if rng.random() < 0.85 else rng.uniform(0.08, 0.5)
        placed: list[tuple[Specimen, int, int]] = []
        x = float(X_HEIGHT)
        for _ in range(WORDS):
            word = self._word(rng)
            for specimen, (nudge, lift) in zip(
                word, rng.normal(0, 0.025, (len(word), 2)).tolist(), strict=True
            ):
                loose = 0.3 * rng.random() ** 2 if specimen.label in ";:!?”" else 0
                x = max(x + (specimen.before + tracking + nudge + loose) * X_HEIGHT, 0)
                placed.append((specimen, round(x), round(BASELINE - specimen.baseline + lift * X_HEIGHT)))
                x += max(specimen.ink.shape[1] + specimen.after * X_HEIGHT, 0.3 * X_HEIGHT)
            x += rng.uniform(0.35, 1.3) * X_HEIGHT
        width = max(left + specimen.ink.shape[1] for specimen, left, _ in placed) + X_HEIGHT
        for _ in range(rng.poisson(SPECKS * len(placed))):
            speck = self._pick(SPECK, rng) if SPECK in self._face and rng.random() < 0.5 else _speck(rng)
            left = int(rng.integers(width))
            if len(speck.ink) >= X_HEIGHT // 2:  # it would blot out a letter
                left, width = width, width + speck.ink.shape[1] + int(rng.integers(1, X_HEIGHT))
            placed.insert(0, (speck, left, round(BASELINE - speck.baseline)))
        grey, owners = np.zeros((HEIGHT, width), np.uint8), np.zeros((HEIGHT, width), np.uint16)
        for number, (specimen, left, top) in enumerate(placed, 1):
            ink = specimen.ink[max(-top, 0) : max(HEIGHT - top, 0), : width - left]
            at = np.s_[max(top, 0) : max(top, 0) + len(ink), left : left + ink.shape[1]]
            owners[at][ink > grey[at]] = number
            np.maximum(grey[at], ink, out=grey[at])
        return _worn(grey, owners, [specimen.label for specimen, _, _ in placed], rng, wear)

    def _word(self, rng: np.random.Generator) -> list[Specimen]:
        shares = self._shares
        bodies: list[str] = [
            kind for kind in ("small", "capital", "digit", "other") if kind in shares
        ] or list(shares)
        sums = np.cumsum([shares[kind] * (0.6 if kind == "capital" else 1) for kind in bodies])
        kinds = [bodies[np.searchsorted(sums, rng.random() * sums[-1])]] * int(rng.integers(1, 8))
        if kinds[0] == "other":
            kinds = [bodies[0], "other", bodies[0]][rng.integers(2) : rng.integers(2, 4)]
        for kind, place in (
            ("capital", 0),
            ("other", len(kinds) // 2),
            ("opening", 0),
            ("closing", 99),
            ("closing", 99),
        ):
            if rng.random() < min(2.2 * shares.get(kind, 0), 0.4):
                kinds.insert(place, kind)
        word = []
        for kind, chance in zip(kinds, rng.random(len(kinds)).tolist(), strict=True):
            labels, sums = self._cases[kind]
            word.append(self._pick(labels[sums.searchsorted(chance * sums[-1])], rng))
        return word

    def _pick(self, label: str, rng: np.random.Generator) -> Specimen:
        specimens = self._face[label]
        return specimens[int(rng.random() * len(specimens))]


def _kind(label: str) -> str:
    category = unicodedata.category(label[0])
    if category[0] in "LM":
        return "capital" if label[0].isupper() else "small"
    if category in ("Ps", "Pi"):
        return "opening"
    if category in ("Pe", "Pf") or label in ".,;:!?":
        return "closing"
    return "digit" if category == "Nd" else "other"


def _speck(rng: np.random.Generator) -> Specimen:
    if rng.random() < SMUDGES:
        rows, columns = rng.integers(X_HEIGHT // 2, 3 * X_HEIGHT // 2, 2).tolist()
        stain = np.outer(np.hanning(rows), np.hanning(columns)) + _noise((rows, columns), 5, 0.3, rng)
        return Specimen(SPECK, (stain > 0.45) * np.uint8(255), rng.uniform(0.5, 1.3) * rows, X_HEIGHT)
    side = int(rng.integers(3, 6) if rng.random() < 0.8 else rng.integers(6, 16))
    ink = np.zeros((side, side), np.uint8)
    cv2.polylines(ink, [rng.integers(1, side - 1, (3, 2), np.int32)], False, 255, int(rng.integers(1, 4)))
    return Specimen(SPECK, ink, rng.uniform(-0.5, 2.1) * X_HEIGHT, X_HEIGHT)


def _worn(grey: Pixels, owners: Ints, labels: list[str], rng: np.random.Generator, wear: float) -> Proof:
    """Redrawn, blurred, roughened and thresholded: from starved and broken to bold and clogged."""
    down = rng.uniform(0.5, 1.0)
    columns, rows = _redrawing(grey.shape[1], down, rng, wear)
    blur = rng.uniform(0.35, 0.5 + 1.1 * wear, 2) * down
    values = cv2.remap(grey.astype(np.float32), columns, rows, cv2.INTER_LINEAR)
    values = cv2.GaussianBlur(values, (0, 0), blur[0], sigmaY=blur[1])
    for grain in (2, 7):
        values *= 1 + _noise(values.shape, grain, rng.uniform(0, 0.2), rng)
    # Relative to the stems, so that a light face is not wiped out.
    stems = np.quantile(values[::2, ::3][values[::2, ::3] > 20], 0.85)
    threshold = stems * (0.5 + rng.triangular(-0.36, 0, 0.36) * (0.4 + 0.6 * wear))
    spread = np.where(owners, owners, cv2.dilate(owners, np.ones((5, 5), np.uint8)))
    owners = cv2.remap(spread, columns, rows, cv2.INTER_NEAREST).astype(np.int16) - 1
    swell = (0.5 - threshold / stems) * 2 * blur[1]
    x_height = (X_HEIGHT * down + 2 * swell) * np.exp(rng.normal(0, 0.04))
    baseline = (BASELINE - 0.5) * down + 0.5 + swell + rng.normal(0.01, 0.025) * x_height
    return Proof((values > threshold).astype(np.uint8) * 255, owners, labels, baseline, x_height)


def _redrawing(width: int, down: float, rng: np.random.Generator, wear: float) -> tuple[Floats, Floats]:
    """Where each pixel of a smaller line comes from, as if another hand had cut the same letters.

    The width, the slant, the ascenders, the descenders and the height of the crossbars all change.
    """
    across = down * np.exp(rng.normal(0, 0.1 * wear))
    shape = round(HEIGHT * down), round(width * across)
    ascent, waist, descent = rng.normal(0, wear * np.array([0.14, 0.035, 0.16]))
    heights = (BASELINE - np.arange(shape[0]) / down) / X_HEIGHT
    heights = np.interp(
        heights, [-2, 0, 0.5, 1, 3], [-2 * np.exp(descent), 0, 0.5 + waist, 1, 1 + 2 * np.exp(ascent)]
    )
    rises = (heights[:, None] * X_HEIGHT).astype(np.float32)
    columns = np.arange(shape[1], dtype=np.float32) / float(across) + rises * rng.normal(0, 0.035)
    sway, grain = rng.uniform(0, SWAY * wear), round(0.6 * X_HEIGHT * down)
    return columns + _noise(shape, grain, sway, rng), BASELINE - rises + _noise(shape, grain, sway / 2, rng)


def _noise(shape: tuple[int, ...], grain: int, strength: float, rng: np.random.Generator) -> Floats:
    coarse = rng.standard_normal((shape[0] // grain + 1, shape[1] // grain + 1), np.float32)
    return cv2.resize(coarse * np.float32(strength), shape[::-1])
