"""Routes for what was deleted."""

from dataclasses import dataclass

from glyphann.home import trash
from glyphann.web.routers import admin_router
from glyphann.web.service import TheHome

router = admin_router("Trash")


@dataclass(frozen=True)
class Trash:
    deletions: list[trash.Deletion]


@router.get("/trash")
def list_trash(home: TheHome) -> Trash:
    """What was deleted, newest first. It stays until it is restored or erased."""
    return Trash(trash.deletions(home))


@router.post("/trash/{id}/restore")
def restore(home: TheHome, id: str) -> trash.Deletion:
    """Put deleted samples, a class or a model back."""
    return trash.restore(home, id)


@router.delete("/trash/{id}", status_code=204)
def erase(home: TheHome, id: str) -> None:
    """Delete for good."""
    trash.erase(home, id)
