"""Changes that can be undone. Each keeps the rows as they were, and as it left them."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import msgspec

from glyphann import limits
from glyphann.desk.store import Project
from glyphann.errors import Conflict

Values = dict[str, Any]


@dataclass(frozen=True)
class Step:
    table: str
    id: int
    before: Values | None  # None for a row that is new
    after: Values | None  # None for a row that was deleted


@dataclass
class Action:
    project: Project
    id: int
    steps: list[Step] = field(default_factory=list)

    def insert(self, table: str, **values: object) -> int:
        id = self.project.insert(table, **values)
        self.steps.append(Step(table, id, None, {}))
        return id

    def update(self, table: str, id: int, **values: object) -> None:
        row = self.project.row(table, id)
        self.steps.append(Step(table, id, {column: row[column] for column in values}, values))
        self.project.update(table, id, **values)

    def delete(self, table: str, id: int) -> None:
        self.steps.append(Step(table, id, dict(self.project.row(table, id)), None))
        self.project.rows(f"DELETE FROM {table} WHERE id = ?", id)


@contextmanager
def acting(project: Project) -> Iterator[Action]:
    """One transaction, which `undo` can take back by the action's id."""
    with project.transaction(write=True):
        action = Action(project, project.insert("actions", steps=b""))
        yield action
        project.update("actions", action.id, steps=msgspec.msgpack.encode(action.steps))
        project.rows("DELETE FROM actions WHERE id <= ?", action.id - limits.UNDO_STEPS)


def undo(project: Project, id: int) -> None:
    """Refused where that would overwrite what was done since, as by another tab."""
    with project.transaction(write=True):
        for step in reversed(msgspec.msgpack.decode(project.row("actions", id)["steps"], type=list[Step])):
            rows = project.rows(f"SELECT * FROM {step.table} WHERE id = ?", step.id)
            if step.after is None:
                project.insert(step.table, **step.before or {})
            elif not rows or any(rows[0][column] != value for column, value in step.after.items()):
                raise Conflict("That cannot be undone: it has been changed again since. Change it by hand.")
            elif step.before is None:
                project.rows(f"DELETE FROM {step.table} WHERE id = ?", step.id)
            else:
                project.update(step.table, step.id, **step.before)
        project.rows("DELETE FROM actions WHERE id = ?", id)
