"""Choosing the framing, the range of rotation and the distortion from the samples alone.

Each candidate is tried with a nearest-neighbour test, which needs no training: is a sample nearer to
another of its class than to any of another class?
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np

from glyphann.arrays import Floats, Ints
from glyphann.imaging.framing import MARK_FRAMINGS, MASTER, Framing, inputs
from glyphann.imaging.warps import random_warps, turns
from glyphann.recognizer.edges import edge_distances, edges
from glyphann.training.distortion import Distortion
from glyphann.training.samples import Sample
from glyphann.training.settings import Settings

TRIED = 400  # samples, or three of each class if that is more
USUAL_ROTATION = 12.0  # degrees, as handwriting leans
SOFTNESS = 0.06  # a lead of this share of the distance counts as nearly, not wholly, right
MERGED = 0.3  # two classes are merged if they are confused this often (0.5 is guessing) ...
SEPARABLE = 0.04  # ... while another candidate confuses them only this often
CLUTTERED = 0.3  # the share of samples with no mark clear of the rim, from which the whole picture is tried


@dataclass(frozen=True)
class Candidate:
    framing: Framing
    rotation: float
    handicap: float  # its error is multiplied by this, so that an unusual choice must be clearly better


CANDIDATES = (
    Candidate("upright", USUAL_ROTATION, 1),
    Candidate("any-angle", 180, 1),
    Candidate("slanted", USUAL_ROTATION, 1.3),
    Candidate("slanted", 45, 1.4),
    Candidate("slanted", 180, 1.3),
    Candidate("whole", USUAL_ROTATION / 2, 0.75),  # clutter troubles this test more than it does a network
)
WORDS: dict[Framing, str] = {
    "upright": "Each mark is centred, sized and straightened",
    "slanted": "Each mark is centred and sized, and keeps its slant and proportions",
    "any-angle": "Each mark is centred and stretched to even proportions",
    "whole": "The whole picture is used, without its lighting",
    "plain": "The picture is only resized, with white high",
    "plain-inverted": "The picture is only resized, with black high",
}


def choose(samples: Sequence[Sample], settings: Settings, rng: np.random.Generator) -> Distortion:
    """What the settings say, and the best choice for whatever they leave open."""
    _, classes = np.unique([sample.label for sample in samples], return_inverse=True)
    candidates = [c for c in CANDIDATES if settings.framing in (None, c.framing)]
    if settings.rotation is not None:
        candidates = [Candidate(c.framing, settings.rotation, c.handicap) for c in candidates]
    if settings.framing and not candidates:
        candidates = [Candidate(settings.framing, settings.rotation or 0, 1)]
    best = candidates[0] if len(candidates) == 1 else _best(candidates, samples, classes, rng)
    # The fewer samples there are, the more of their variety must be made up.
    strength = np.interp(np.log(len(samples) / (classes.max() + 1)), np.log([5, 20, 5000]), [1.6, 1.15, 0.75])
    if best.framing not in MARK_FRAMINGS or best.framing == "any-angle":
        strength *= 0.7
    given = settings.distortion
    return Distortion(best.framing, best.rotation, round(float(strength), 2) if given is None else given)


def in_words(distortion: Distortion) -> str:
    turned = "to any angle" if distortion.rotation >= 180 else f"by up to {distortion.rotation:g} degrees"
    return (
        f"{WORDS[distortion.framing]} (framing {distortion.framing}). "
        f"Samples are turned {turned} and distorted at strength {distortion.strength:g}."
    )


def _best(
    candidates: list[Candidate], samples: Sequence[Sample], classes: Ints, rng: np.random.Generator
) -> Candidate:
    share = max(TRIED // (classes.max() + 1), 3)
    _, distinct = np.unique([s.scene.fingerprint + s.label for s in samples], return_index=True)
    order = rng.permutation(np.sort(distinct))
    tried = np.concatenate([order[classes[order] == number][:share] for number in np.unique(classes)])
    samples = [samples[i] for i in tried]
    # Where the marks can be found, the rest of the picture could only mislead, as by its paper.
    if np.mean([not sample.scene.stands_clear for sample in samples]) < CLUTTERED:
        candidates = [candidate for candidate in candidates if candidate.framing != "whole"] or candidates
    trials = [_trial(candidate, samples, classes[tried], rng) for candidate in candidates]
    least = np.min([pairs for _, pairs in trials], axis=0)

    def cost(number: int) -> tuple[int, float]:
        error, pairs = trials[number]
        merged = np.count_nonzero((pairs > MERGED) & (least < SEPARABLE))
        return int(merged), (error + 0.003) * candidates[number].handicap

    return candidates[min(range(len(candidates)), key=cost)]


def _trial(
    candidate: Candidate, samples: list[Sample], classes: Ints, rng: np.random.Generator
) -> tuple[float, Floats]:
    """The share of samples that are nearer another class, and that share within each pair of classes.

    `classes` is sorted. A sample in which this framing finds no mark is wrong.
    """
    sights = [sample.scene.sight(candidate.framing) for sample in samples]
    blank = np.array([sight is None for sight in sights])
    masters = np.stack([sight.master if sight else np.zeros((MASTER, MASTER), np.uint8) for sight in sights])
    poses = turns(1 + 2 * int(candidate.rotation // 15), candidate.rotation)
    features = [edges(inputs(rows, candidate.framing)) for rows in poses.of_all(masters).swapaxes(0, 1)]
    still = features[0]
    likeness = reduce(np.maximum, (turned @ still.T for turned in features))
    np.fill_diagonal(likeness, -1)
    _, starts, sizes = np.unique(classes, return_index=True, return_counts=True)
    for lone in starts[sizes == 1]:  # its only neighbour is a distorted copy of itself
        copies = random_warps(16, 1, 0, rng).of_all(masters[lone : lone + 1])[0]
        likeness[lone, lone] = np.median(edges(inputs(copies, candidate.framing)) @ still[lone])
    by_class = edge_distances(np.maximum.reduceat(likeness, starts, axis=1)) + 0.1
    own = by_class[np.arange(len(classes)), classes][:, None]
    wrong = 1 / (1 + np.exp((by_class - own) / (by_class + own) * 2 / SOFTNESS))
    wrong[np.arange(len(classes)), classes] = 0
    pairs = np.add.reduceat(wrong, starts) / sizes[:, None]
    return float(np.where(blank, 1, wrong.max(axis=1)).mean()), (pairs + pairs.T) / 2
