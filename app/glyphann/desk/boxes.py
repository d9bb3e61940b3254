"""Merging and splitting boxes by hand. Each edit is kept by its place, and made again on new boxes."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from glyphann.desk.actions import Action
from glyphann.desk.cuts import Cut, joined, parted, thinnest
from glyphann.desk.glyphs import Sorting, box_columns, box_of, cut_columns, cut_of, line_glyphs, page_glyphs
from glyphann.desk.places import centred_in
from glyphann.desk.store import Project, Row
from glyphann.errors import BadInput, Conflict
from glyphann.pages.result import Box

Side = Literal["before", "after"]


@dataclass(frozen=True)
class GlyphBox:
    id: int
    box: Box
    line: int
    cluster: int
    label: str | None  # "" for ink that is not a glyph


@dataclass(frozen=True)
class _Edit:
    rows: Sequence[Row]  # that become one glyph
    split_at: int | None = None  # and then two


def page_boxes(project: Project, page: int) -> list[GlyphBox]:
    rows = page_glyphs(project, project.row("pages", page)["id"])
    return [GlyphBox(row["id"], box_of(row), row["line"], row["cluster"], row["label"]) for row in rows]


def merge(action: Action, glyphs: Sequence[int]) -> list[int]:
    """Returns the new glyph's id, as a list like the others here."""
    rows = [action.project.row("glyphs", id) for id in dict.fromkeys(glyphs)]
    if len(rows) < 2 or len({(row["page"], row["line"]) for row in rows}) > 1:
        raise BadInput("Choose two or more boxes of one line to merge.")
    return _make(action, [_Edit(rows)])


def split(action: Action, glyph: int, x: int | None) -> list[int]:
    """At a column of the scan, or else where the ink is thinnest."""
    row = action.project.row("glyphs", glyph)
    return _make(action, [_Edit([row], thinnest(cut_of(row)) if x is None else x)])


def join_members(action: Action, cluster: int, side: Side) -> list[int]:
    """For a cluster of halves, as of ы: merges each member with its neighbour in the word."""
    project, edits, taken = action.project, [], set[int]()
    project.row("clusters", cluster)
    for member in project.rows("SELECT * FROM glyphs WHERE cluster = ? GROUP BY page, line", cluster):
        line = line_glyphs(project, member)
        for first, second in pairwise(line):
            own, ids = first if side == "after" else second, {first["id"], second["id"]}
            if own["cluster"] == cluster and not second["spaced"] and not ids & taken:
                edits.append(_Edit([first, second]))
                taken |= ids
    if not edits:
        raise BadInput(f"No member has a box {side} it in its word. Join them the other way.")
    return _make(action, edits)


def edited(project: Project, page: int, cuts: list[Cut]) -> list[Cut]:
    """A page's new glyphs, with the edits that were made to its old ones."""
    for edit in project.rows("SELECT * FROM box_edits WHERE page = ? ORDER BY id", page):
        box = box_of(edit)
        inside = [cut for cut in cuts if centred_in(cut.box, box)]
        if inside := [cut for cut in inside if cut.line == inside[0].line]:
            with suppress(BadInput):  # the glyphs are parted there already
                made = _result(inside, edit["split_at"])
                cuts = [cut for cut in cuts if cut not in inside] + made
    return cuts


def _result(cuts: Sequence[Cut], split_at: int | None) -> list[Cut]:
    return [joined(cuts)] if split_at is None else parted(joined(cuts), split_at)


def _make(action: Action, edits: Sequence[_Edit]) -> list[int]:
    project, made = action.project, []
    for edit in edits:
        page, cuts = project.row("pages", edit.rows[0]["page"]), [cut_of(row) for row in edit.rows]
        if page["segmented"] != page["revision"]:
            raise Conflict(f"The boxes of {page['file']} are about to change. Segment it first.")
        made += [(page["id"], cut) for cut in _result(cuts, edit.split_at)]
        action.insert("box_edits", page=page["id"], split_at=edit.split_at, **box_columns(joined(cuts).box))
        for row in edit.rows:
            action.delete("glyphs", row["id"])
    sorting = Sorting.of(project, [cut for _, cut in made])
    return [
        action.insert("glyphs", page=page, cluster=cluster, distance=distance, **cut_columns(cut))
        for (page, cut), cluster, distance in zip(made, sorting.save(project), sorting.distances, strict=True)
    ]
