"""Routes that show and label clusters of glyphs."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Query

from glyphann.desk import boxes, labelling, portraits
from glyphann.desk.labelling import Cluster, ClusterSummary, Coverage
from glyphann.web.desk_pages import Reshaped
from glyphann.web.desk_parameters import PROJECT, Acted, Glyphs, Id, Offset, TheDesk
from glyphann.web.readers import TheReaders
from glyphann.web.routers import admin_router

CLUSTER = PROJECT + "/clusters/{cluster}"

router = admin_router("Desk: labels")


@dataclass(frozen=True)
class Next:
    cluster: Cluster | None  # None once all are labelled
    coverage: Coverage


@dataclass(frozen=True)
class Clusters:
    clusters: list[ClusterSummary]


@dataclass(frozen=True)
class Labelling:
    label: str | None
    was: str | None = None


@router.get(f"{PROJECT}/next")
def next_cluster(desk: TheDesk) -> Next:
    """The commonest cluster that has no label, with its members, a line of context and a guess."""
    return desk.look(lambda project: Next(labelling.next_cluster(project), labelling.coverage(project)))


@router.get(f"{PROJECT}/clusters")
def list_clusters(
    desk: TheDesk,
    labelled: Annotated[bool, Query(description="Those with a label, or those still to come.")] = True,
    label: Annotated[str | None, Query(description="Only those with this label.")] = None,
    offset: Offset = 0,
) -> Clusters:
    """Sixty clusters, each with a picture."""
    return Clusters(desk.look(labelling.list_clusters, labelled=labelled, label=label, offset=offset))


@router.get(CLUSTER)
def get_cluster(desk: TheDesk, cluster: Id, offset: Offset = 0) -> Cluster:
    """A cluster with sixty of its members, the least typical first."""
    return desk.look(labelling.show_cluster, cluster, offset)


@router.put(f"{CLUSTER}/label")
def label_cluster(desk: TheDesk, cluster: Id, change: Labelling) -> Acted:
    """Label a cluster with one or more characters. An empty label means "not a glyph", and null takes the
    label off. `was` is the label as last seen: if another tab has changed it since, the answer is 409.
    """
    return Acted(desk.act(labelling.set_label, cluster, change.label, change.was)[0])


@router.post(f"{CLUSTER}/skip")
def skip_cluster(desk: TheDesk, cluster: Id) -> Acted:
    """Leave a cluster until all the others have had their turn."""
    return Acted(desk.act(labelling.skip, cluster)[0])


@router.post(f"{CLUSTER}/remove")
def remove_members(desk: TheDesk, cluster: Id, chosen: Glyphs) -> Acted:
    """Take stray members out. Together they become a new cluster, which takes its turn to be labelled."""
    return Acted(desk.act(labelling.remove_members, cluster, chosen.glyphs)[0])


@router.post(f"{CLUSTER}/join")
async def join_members(
    desk: TheDesk,
    readers: TheReaders,
    cluster: Id,
    side: Annotated[boxes.Side, Query(description="Where the rest of the letter is.")] = "after",
) -> Reshaped:
    """For a cluster of half letters: merge every member with its neighbour in the word."""
    return Reshaped(*await readers.run(desk.act, boxes.join_members, cluster, side))


@router.get(f"{PROJECT}/glyphs/{{glyph}}/context")
def show_context(desk: TheDesk, glyph: Id) -> portraits.Context:
    """A glyph in its line, with the labels around it."""
    return desk.look(lambda project: portraits.context(project, project.row("glyphs", glyph)))
