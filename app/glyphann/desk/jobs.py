"""The desk's long work. Each job first catches up on new and changed pages, so any can be run again."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from natsort import natsorted, ns

from glyphann import limits
from glyphann.desk import segmenting, training
from glyphann.desk.overview import Training
from glyphann.desk.readings import read_pages
from glyphann.desk.scans import add_page
from glyphann.desk.store import open_project
from glyphann.errors import BadInput, GlyphannError, TooLarge
from glyphann.home.layout import Home
from glyphann.home.records import read_record
from glyphann.home.uploads import NAMES
from glyphann.imaging.sources import is_litter
from glyphann.pages.documents import PageSource, file_pages, page_files
from glyphann.progress import Progress, Step, portion
from glyphann.training.report import Skipped


@dataclass(frozen=True)
class Done:
    pages: int
    skipped: list[Skipped]


def load(home: Home, progress: Progress, *, name: str, files: Path) -> Done:
    skipped: list[Skipped] = []
    sources = list(_sources(files, skipped))
    with open_project(home, name) as project:
        if project.value("SELECT count(*) FROM pages") + len(sources) > limits.PROJECT_PAGES:
            raise TooLarge(f"A project may have {limits.PROJECT_PAGES:,} pages. Put the rest in another.")
        added = 0
        for done, source in enumerate(sources):
            progress(Step(f"Loading page {done + 1} of {len(sources)}", 0.25 * done / len(sources)))
            try:
                add_page(project, source)
                added += 1
            except GlyphannError as error:
                page = f", page {source.number}" * (source.number > 1)
                skipped.append(Skipped(source.file + page, str(error)))
        for each in skipped:
            print(f"Skipped {each.file}: {each.reason}")
        if not segmenting.segment(project, portion(progress, 0.25, 1)) and not added:
            first = f"{skipped[0].file}: {skipped[0].reason}" if skipped else "Send images, TIFFs or PDFs."
            raise BadInput(f"No page was loaded. {first}")
    return Done(added, skipped)


def segment(home: Home, progress: Progress, *, name: str) -> Done:
    with open_project(home, name) as project:
        return Done(segmenting.segment(project, progress), [])


def train(home: Home, progress: Progress, *, name: str, starter: bool, seed: int) -> Training:
    with open_project(home, name) as project:
        start = 0.2 if segmenting.segment(project, portion(progress, 0, 0.2)) else 0
        return training.train(project, portion(progress, start, 1), starter=starter, seed=seed)


def read(home: Home, progress: Progress, *, name: str) -> Done:
    with open_project(home, name) as project:
        start = 0.6 if segmenting.segment(project, portion(progress, 0, 0.6)) else 0
        return Done(read_pages(project, portion(progress, start, 1)), [])


def _sources(files: Path, skipped: list[Skipped]) -> Iterator[PageSource]:
    """The pages of an upload, in the natural order of their names."""
    names = read_record(files / NAMES, dict[str, str]) or {}
    for file, name in natsorted(names.items(), lambda pair: pair[1], alg=ns.PATH | ns.IGNORECASE):
        if any(is_litter(part) for part in name.split("/") if part.strip(".")):
            continue
        try:
            for inner, content in page_files(files / file):
                yield from file_pages(content, (name or "page") if inner == file else inner)
        except GlyphannError as error:
            skipped.append(Skipped(name, str(error).replace(str(files / file), "the zip")))
