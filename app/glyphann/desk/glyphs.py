"""Glyphs and clusters as rows of the project, and back."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from glyphann.desk.clustering import Clusters, sort_into
from glyphann.desk.cuts import Cut
from glyphann.desk.shapes import packed, shapes_of, unpacked
from glyphann.desk.store import Project, Row
from glyphann.pages.result import Box

# New glyphs are compared with these clusters only, so a page takes no longer in a long book.
LARGEST = 2_500
NEWEST = 750


@dataclass(frozen=True, eq=False)
class Sorting:
    """Where some new glyphs belong. It is worked out before a transaction, which so stays short."""

    known: list[int]  # the ids of the first clusters; the others are new
    clusters: Clusters
    owners: list[int]
    distances: list[float]  # of each glyph from its cluster's mean

    @classmethod
    def of(cls, project: Project, cuts: Sequence[Cut]) -> "Sorting":
        rows = project.rows(
            """
            SELECT id, guess, weight, mean FROM clusters WHERE id IN (
                SELECT id FROM clusters WHERE size OR label IS NOT NULL
                ORDER BY label IS NULL, size DESC LIMIT ?
            ) OR (size AND id > (SELECT max(id) FROM clusters) - ?)
            """,
            LARGEST,
            NEWEST,
        )
        glyphs = Clusters.singly(shapes_of([cut.specimen() for cut in cuts]), [cut.guess for cut in cuts])
        clusters, owners = sort_into(clusters_of(rows), glyphs)
        distances = ((glyphs.means - clusters.means[owners]) ** 2).sum(axis=1)
        return cls([row["id"] for row in rows], clusters, owners.tolist(), distances.tolist())

    def save(self, project: Project) -> list[int]:
        """Stores the clusters, and returns the id of each glyph's."""
        ids = dict(enumerate(self.known))
        for at in sorted(set(self.owners)):
            mean, weight = packed(self.clusters.means[at]), float(self.clusters.weights[at])
            values = {"mean": mean, "weight": weight, "guess": str(self.clusters.guesses[at])}
            if at in ids:
                project.update("clusters", ids[at], **values)
            else:
                ids[at] = project.insert("clusters", **values)
        return [ids[at] for at in self.owners]


def clusters_of(rows: Sequence[Row]) -> Clusters:
    weights = np.array([row["weight"] for row in rows], np.float32)
    return Clusters(
        unpacked([row["mean"] for row in rows]), weights, np.array([row["guess"] for row in rows], str)
    )


def box_of(row: Row) -> Box:
    return row["x"], row["y"], row["width"], row["height"]


def box_columns(box: Box) -> dict[str, int]:
    return dict(zip(("x", "y", "width", "height"), box, strict=True))


def cut_of(row: Row) -> Cut:
    width = row["ink_width"]
    bits = np.frombuffer(row["ink"], np.uint8).reshape(-1, -(-width // 8))
    ink = np.unpackbits(bits, axis=1, count=width) * np.uint8(255)
    place = row["ink_left"], row["ink_top"], row["baseline"], row["x_height"], row["line"]
    return Cut(ink, *place, box_of(row), bool(row["spaced"]))


def cut_columns(cut: Cut) -> dict[str, Any]:
    return box_columns(cut.box) | {
        "line": cut.line,
        "spaced": cut.spaced,
        "ink_left": cut.left,
        "ink_top": cut.top,
        "ink_width": cut.ink.shape[1],
        "baseline": cut.baseline,
        "x_height": cut.x_height,
        "ink": np.packbits(cut.ink, axis=1).tobytes(),
    }


def page_glyphs(project: Project, page: int) -> list[Row]:
    """In reading order, each with its cluster's label and guess."""
    return project.rows(
        "SELECT glyphs.*, label, guess FROM glyphs JOIN clusters ON clusters.id = cluster "
        "WHERE page = ? ORDER BY line, ink_left",
        page,
    )


def line_glyphs(project: Project, glyph: Row) -> list[Row]:
    """Those of the line that holds a glyph, each with its cluster's label."""
    return project.rows(
        "SELECT glyphs.*, label FROM glyphs JOIN clusters ON clusters.id = cluster "
        "WHERE page = ? AND line = ? ORDER BY ink_left",
        glyph["page"],
        glyph["line"],
    )
