"""A whole project as one file: its proofread text in any format, or its labelled glyphs as class folders."""

import zipfile
from collections import Counter
from pathlib import Path
from typing import Literal

from glyphann.desk.examples import lesson_of
from glyphann.desk.fixes import page_of
from glyphann.desk.portraits import on_its_line
from glyphann.desk.readings import proofread
from glyphann.desk.store import Project
from glyphann.errors import Conflict
from glyphann.home.pictures import encode
from glyphann.labels import folder_name
from glyphann.pages.export import render
from glyphann.pages.result import Format, ModelName

Kind = Literal["text", "json", "hocr", "glyphs"]


def export_text(project: Project, path: Path, format: Format) -> None:
    rows = project.rows(
        "SELECT id, model, version FROM pages "
        "LEFT JOIN readings ON page = id AND readings.revision = pages.revision ORDER BY id"
    )
    if not rows:
        raise Conflict("The project has no pages. Load some first.")
    if unread := sum(row["version"] is None for row in rows):
        raise Conflict(f"Not every page has been read as it is now ({unread} to go). Read the project first.")
    pages = (page_of(*proofread(project, row["id"])) for row in rows)
    with path.open("w", encoding="utf-8", newline="") as file:
        file.writelines(render(pages, ModelName(rows[0]["model"], rows[0]["version"]), format))


def export_glyphs(project: Project, path: Path, most: int | None) -> None:
    """A zip that `glyphann train` takes as it is, with up to `most` glyphs of each label."""
    folders: dict[str, str] = {}
    counts: Counter[str] = Counter()
    with zipfile.ZipFile(path, "w") as archive:
        for place, (page,) in enumerate(project.rows("SELECT id FROM pages ORDER BY id"), 1):
            for example in lesson_of(project, page).examples:
                label = example.label
                if not label or example.origin == "reading" or counts[label] == most:
                    continue
                if label not in folders:
                    folders[label] = folder_name(label, folders.values())
                counts[label] += 1
                name = f"{folders[label]}/page{place}-{counts[label]}.png"
                archive.writestr(name, encode(on_its_line(example.cut)[0]))
    if not counts:
        raise Conflict("No glyphs are labelled yet. Label some clusters first.")
