"""A project on disk: projects/NAME holds the scans, and one SQLite file with everything else.

Each change is one transaction, on the disk before it is answered, so tabs, workers and jobs can share it.
"""

import errno
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from glyphann.errors import Busy, Conflict, NotFound
from glyphann.files import make_folder
from glyphann.home import locks
from glyphann.home.jobs import all_jobs
from glyphann.home.layout import NAME, Home, clean_name
from glyphann.home.moving import move
from glyphann.home.staging import staging

FORMAT = 1  # SQLite's user_version
FILE = "project.sqlite"
PATIENCE_SECONDS = 20  # for another writer to finish

# Boxes are x, y, width and height on the scan. AUTOINCREMENT: an id that a stale tab holds is never reused.
SCHEMA = f"""
PRAGMA journal_mode = WAL;
PRAGMA user_version = {FORMAT};
CREATE TABLE project (step TEXT, page INT, model TEXT, parent TEXT, trained TEXT, training BLOB);
INSERT INTO project (step) VALUES ('load');
CREATE TABLE pages (
    id INTEGER PRIMARY KEY AUTOINCREMENT, file TEXT, number INT, scan TEXT UNIQUE, width INT, height INT,
    automatic INT, threshold INT, areas BLOB DEFAULT '[]', revision INT DEFAULT 1,
    segmented INT DEFAULT 0, glyphs INT DEFAULT 0, error TEXT, thumbnail BLOB
);
CREATE TABLE clusters (
    id INTEGER PRIMARY KEY AUTOINCREMENT, label TEXT, size INT DEFAULT 0, skipped INT DEFAULT 0,
    guess TEXT, weight REAL, mean BLOB
);
CREATE INDEX queue ON clusters (label, skipped, size DESC);
CREATE TABLE glyphs (
    id INTEGER PRIMARY KEY AUTOINCREMENT, page INT REFERENCES pages ON DELETE CASCADE, line INT,
    cluster INT, distance REAL, x INT, y INT, width INT, height INT, reading TEXT,
    spaced INT, ink_left INT, ink_top INT, ink_width INT, baseline REAL, x_height REAL, ink BLOB
);
CREATE INDEX reading_order ON glyphs (page, line, ink_left);
CREATE INDEX members ON glyphs (cluster, distance);
CREATE TRIGGER added AFTER INSERT ON glyphs BEGIN
    UPDATE clusters SET size = size + 1 WHERE id = new.cluster;
    UPDATE pages SET glyphs = glyphs + 1 WHERE id = new.page;
END;
CREATE TRIGGER removed AFTER DELETE ON glyphs BEGIN
    UPDATE clusters SET size = size - 1 WHERE id = old.cluster;
    UPDATE pages SET glyphs = glyphs - 1 WHERE id = old.page;
END;
CREATE TRIGGER moved AFTER UPDATE OF cluster ON glyphs BEGIN
    UPDATE clusters SET size = size - 1 WHERE id = old.cluster;
    UPDATE clusters SET size = size + 1 WHERE id = new.cluster;
END;
CREATE TABLE box_edits (
    id INTEGER PRIMARY KEY AUTOINCREMENT, page INT REFERENCES pages ON DELETE CASCADE,
    x INT, y INT, width INT, height INT, split_at INT
);
CREATE INDEX box_edits_of_page ON box_edits (page);
CREATE TABLE readings (
    page INTEGER PRIMARY KEY REFERENCES pages ON DELETE CASCADE,
    revision INT, model TEXT, version TEXT, data BLOB
);
CREATE TABLE doubts (page INT REFERENCES pages ON DELETE CASCADE, x REAL, y REAL);
CREATE INDEX doubts_of_page ON doubts (page);
CREATE TABLE fixes (
    id INTEGER PRIMARY KEY AUTOINCREMENT, page INT REFERENCES pages ON DELETE CASCADE,
    x INT, y INT, width INT, height INT, cells BLOB
);
CREATE INDEX fixes_of_page ON fixes (page);
CREATE TABLE actions (id INTEGER PRIMARY KEY AUTOINCREMENT, steps BLOB);
"""

Row = sqlite3.Row


@dataclass(frozen=True, eq=False)
class Project:
    """An open project, for one thread."""

    home: Home
    name: str
    db: sqlite3.Connection

    @property
    def folder(self) -> Path:
        return folder_of(self.home, self.name)

    @property
    def settings(self) -> Row:
        return self.rows("SELECT * FROM project")[0]

    def rows(self, query: str, *values: object) -> list[Row]:
        return self.db.execute(query, values).fetchall()

    def value(self, query: str, *values: object) -> Any:
        """The first column of the first row; None if there is no row."""
        return next((row[0] for row in self.rows(query, *values)), None)

    def row(self, table: str, id: int) -> Row:
        for row in self.rows(f"SELECT * FROM {table} WHERE id = ?", id):
            return row
        raise NotFound(
            f"The project has no {table[:-1]} {id}. Another tab may have changed it: look at it again."
        )

    def insert(self, table: str, **values: object) -> int:
        query = f"INSERT INTO {table} ({', '.join(values)}) VALUES ({', '.join('?' * len(values))})"
        return self.db.execute(query, tuple(values.values())).lastrowid or 0

    def update(self, table: str, id: int, **values: object) -> None:
        columns = ", ".join(f"{column} = ?" for column in values)
        self.rows(f"UPDATE {table} SET {columns} WHERE rowid = ?", *values.values(), id)

    def set(self, **settings: object) -> None:
        self.update("project", 1, **settings)

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[None]:
        """The block sees one state of the project. If it writes, all of it is kept or none."""
        self.db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
        with self.db:
            yield


def folder_of(home: Home, name: str) -> Path:
    return home.root / "projects" / clean_name(name)


def subject_of(name: str) -> str:
    """The subject of a project's jobs, which no model's name can be."""
    return f"projects/{name}"


def project_names(home: Home) -> list[str]:
    folders = (path.parent.name for path in home.root.glob(f"projects/*/{FILE}"))
    return sorted(filter(NAME.fullmatch, folders), key=str.casefold)


def create_project(home: Home, name: str) -> None:
    folder = folder_of(home, name)
    with locks.lock(home, "projects"), staging(home) as draft:
        make_folder(folder.parent)
        if any(other.name.casefold() == name.casefold() for other in folder.parent.iterdir()):
            raise Conflict(f"There is a project {name!r} already. Choose another name.")
        make_folder(draft / "project")
        with _explained(name), closing(sqlite3.connect(draft / "project" / FILE)) as db:
            db.executescript(SCHEMA)
        move(draft / "project", folder)


def delete_project(home: Home, name: str) -> None:
    with locks.lock(home, "projects"), locks.lock(home, "jobs"):
        if any(job.subject == subject_of(name) and not job.over for job in all_jobs(home)):
            raise Conflict(f"The project {name!r} has a job under way. Wait for it, or cancel it.")
        shutil.rmtree(_file_of(home, name).parent)


@contextmanager
def open_project(home: Home, name: str) -> Iterator[Project]:
    address = f"{_file_of(home, name).as_uri()}?mode=rw"
    with (
        _explained(name),
        closing(sqlite3.connect(address, PATIENCE_SECONDS, isolation_level=None, uri=True)) as db,
    ):
        db.row_factory = Row
        project = Project(home, name, db)
        if (found := project.value("PRAGMA user_version")) != FORMAT:
            raise Conflict(
                f"The project {name!r} has format {found}, and this Glyphann reads format {FORMAT}."
            )
        db.executescript("PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL")
        yield project


def _file_of(home: Home, name: str) -> Path:
    path = folder_of(home, name) / FILE
    if not path.is_file():
        raise NotFound(f"There is no project {name!r}. Create it first.")
    return path


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        match getattr(error, "sqlite_errorcode", 0) & 0xFF:
            case sqlite3.SQLITE_BUSY:
                raise Busy(f"The project {name!r} is being written to. Try again in a moment.") from None
            case sqlite3.SQLITE_FULL:
                raise OSError(errno.ENOSPC, "The disk is full") from None
            case sqlite3.SQLITE_IOERR | sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN:
                raise OSError(errno.EIO, str(error)) from None
            case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_NOTADB:
                raise Conflict(f"The project {name!r} is damaged ({error}). Restore its {FILE}.") from None
        raise
