"""Labelling clusters: which comes next, what it probably is, and what the user can do with it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from glyphann.desk.actions import Action
from glyphann.desk.glyphs import clusters_of, cut_of
from glyphann.desk.portraits import Context, Member, context, member
from glyphann.desk.shapes import distances, packed, shapes_of
from glyphann.desk.store import Project, Row
from glyphann.errors import BadInput, Conflict, NotFound
from glyphann.labels import clean_label

NOT_A_GLYPH = ""
SHOWN = 60  # members or clusters at a time
COMPARED = 2_000  # the largest labelled clusters, for a guess
ALIKE = 0.4  # the squared distance within which a labelled cluster is worth suggesting


@dataclass(frozen=True)
class Coverage:
    glyphs: int
    covered: int  # glyphs in labelled clusters
    clusters: int
    labelled: int


@dataclass(frozen=True)
class Cluster:
    id: int
    size: int
    label: str | None  # "" for ink that is not a glyph
    guess: str | None
    typical: Member
    context: Context  # of the typical member
    members: list[Member]  # the least typical first, where a stray is likeliest


@dataclass(frozen=True)
class ClusterSummary:
    id: int
    size: int
    label: str | None
    picture: str  # of the typical member, as a data URL


def coverage(project: Project) -> Coverage:
    query = """
        SELECT total(size), total(size) FILTER (WHERE label IS NOT NULL), count(*), count(label)
        FROM clusters INDEXED BY queue WHERE size
    """
    return Coverage(*map(int, project.rows(query)[0]))


def next_cluster(project: Project) -> Cluster | None:
    """The commonest that has no label. Those that were skipped come last."""
    id = project.value(
        "SELECT id FROM clusters WHERE label IS NULL AND size ORDER BY skipped, size DESC LIMIT 1"
    )
    return show_cluster(project, id) if id else None


def show_cluster(project: Project, id: int, offset: int = 0) -> Cluster:
    cluster = project.row("clusters", id)
    if not cluster["size"]:
        raise NotFound(f"The cluster {id} has no glyphs any more. Go on to the next.")
    typical = _typical(project, id)
    rows = project.rows(
        "SELECT * FROM glyphs WHERE cluster = ? ORDER BY distance DESC LIMIT ? OFFSET ?", id, SHOWN, offset
    )
    pictures = member(typical), context(project, typical), [member(row) for row in rows]
    return Cluster(id, cluster["size"], cluster["label"], _guess(project, cluster), *pictures)


def list_clusters(
    project: Project, *, labelled: bool, label: str | None, offset: int
) -> list[ClusterSummary]:
    """Labelled ones by label, so that a slip stands out among its neighbours; others as they will come."""
    rows = project.rows(
        "SELECT id, size, label FROM clusters "
        "WHERE size AND (label IS NOT NULL) = ?1 AND (?2 IS NULL OR label = ?2) "
        "ORDER BY label = '', label, skipped * NOT ?1, size DESC, id LIMIT ?3 OFFSET ?4",
        labelled,
        label and clean_label(label),
        SHOWN,
        offset,
    )
    return [ClusterSummary(**dict(row), picture=member(_typical(project, row["id"])).picture) for row in rows]


def set_label(action: Action, id: int, label: str | None, was: str | None) -> None:
    """`was` is the label that the user saw, so that another tab's is never replaced unseen."""
    label = label and glyph_label(label)
    now = action.project.row("clusters", id)["label"]
    if now not in (was, label):
        seen = {None: "had its label taken off", NOT_A_GLYPH: "been marked as not a glyph"}
        raise Conflict(
            f"This cluster has {seen.get(now, f'been labelled “{now}”')} meanwhile, perhaps in another tab."
        )
    action.update("clusters", id, label=label)


def glyph_label(text: str) -> str:
    label = clean_label(text)
    if len(label.split()) > 1:
        raise BadInput(f"The label {label!r} holds a space. Split the box, or type its characters alone.")
    return label


def skip(action: Action, id: int) -> None:
    last = action.project.value("SELECT max(skipped) FROM clusters WHERE label IS NULL")
    action.update("clusters", id, skipped=(last or 0) + 1)


def remove_members(action: Action, id: int, glyphs: Sequence[int]) -> None:
    """They become a cluster of their own, which takes its turn to be labelled."""
    project = action.project
    rows = [project.row("glyphs", glyph) for glyph in dict.fromkeys(glyphs)]
    if any(row["cluster"] != id for row in rows):
        raise Conflict("One of those glyphs is not in this cluster, or was removed in another tab.")
    if not 0 < len(rows) < project.row("clusters", id)["size"]:
        raise BadInput("Choose some of the members. To change them all, change the label.")
    shapes = shapes_of([cut_of(row).specimen() for row in rows])
    mean = shapes.mean(axis=0)
    apart = project.insert("clusters", guess="", weight=len(rows), mean=packed(mean))
    for row, distance in zip(rows, distances(shapes, mean[None])[:, 0].tolist(), strict=True):
        action.update("glyphs", row["id"], cluster=apart, distance=distance)


def _typical(project: Project, cluster: int) -> Row:
    return project.rows("SELECT * FROM glyphs WHERE cluster = ? ORDER BY distance LIMIT 1", cluster)[0]


def _guess(project: Project, cluster: Row) -> str | None:
    """The label of the nearest look-alike, or else what a model read.

    Where a model read it, look-alikes are those that it read the same: so its mistakes are made only once.
    """
    rows = project.rows(
        "SELECT label, guess, weight, mean FROM clusters WHERE id IN (SELECT id FROM clusters "
        "WHERE label IS NOT NULL AND id != ?1 AND (?2 = '' OR guess = ?2) ORDER BY size DESC LIMIT ?3)",
        cluster["id"],
        cluster["guess"],
        COMPARED,
    )
    apart = clusters_of([cluster]).distances(clusters_of(rows))[0]
    nearest = rows[apart.argmin()]["label"] if apart.min(initial=np.inf) < ALIKE else None
    return nearest or cluster["guess"] or None
