"""The `read` command, and what `train` and `evaluate` do with pages and fonts."""

import sys
from collections.abc import Callable, Iterator, Sequence
from enum import StrEnum
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import msgspec
import typer

from glyphann.cli.terminal import ModelOption, print_json, printable, progress_bar
from glyphann.home.layout import DEFAULT_PAGES_MODEL, Home, clean_name
from glyphann.progress import Progress, Step

if TYPE_CHECKING:
    from glyphann.network.model import Model
    from glyphann.pages.result import Page
    from glyphann.pages.teach import Parent, TeachingReport
    from glyphann.pages.transcripts import LeftOut

app = typer.Typer()

ThresholdOption = Annotated[
    int | None,
    typer.Option(
        min=1,
        max=254,
        help="The lightest grey that is ink, on paper of 255. Chosen for each page unless given.",
    ),
]


class Format(StrEnum):
    text = "text"
    json = "json"
    hocr = "hocr"


@app.command()
def read(
    paths: Annotated[
        list[Path], typer.Argument(metavar="PAGE...", help="Images, TIFFs, PDFs, folders or zips.")
    ],
    model: ModelOption = DEFAULT_PAGES_MODEL,
    out: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Write FOLDER/STEM.txt for each file.")
    ] = None,
    format: Annotated[Format, typer.Option(help="JSON and hOCR have boxes and confidences.")] = Format.text,
    as_json: Annotated[bool, typer.Option("--json", help="The same as --format json.")] = False,
    threshold: ThresholdOption = None,
) -> None:
    """Read scanned pages."""
    from glyphann.pages import result
    from glyphann.pages.documents import gather
    from glyphann.pages.export import ENDINGS, render
    from glyphann.pages.outputs import OutputFolder
    from glyphann.pages.parallel import read_all

    name, loaded = _load(model)
    kind: result.Format = "json" if as_json else format.value
    files = gather(paths)
    sources = [source for file in files for source in file]
    folder = OutputFolder(out, [file[0].file for file in files], ENDINGS[kind]) if out else None
    failed = []

    def watched(progress: Progress) -> Iterator["Page"]:
        for done, page in enumerate(read_all(loaded, name, sources, threshold=threshold), 1):
            if page.error:
                failed.append(page)
                where = f"{page.file}, page {page.number}" if page.number > 1 else page.file
                print(f"glyphann: {printable(where)}: {page.error}", file=sys.stderr)
            if len(sources) > 1:
                progress(Step("Reading pages", done / len(sources)))
            yield page

    with progress_bar() as progress:
        pages, reader = watched(progress), result.ModelName(name, loaded.version)
        if not folder:
            for part in render(pages, reader, kind):
                print(part, end="", flush=True)
        else:
            for file, path in zip(files, folder.paths, strict=True):
                first = next(pages)
                if len(file) > 1 or not first.error:
                    folder.write(path, render(chain([first], islice(pages, len(file) - 1)), reader, kind))
    if folder:
        print(f"Read {len(sources) - len(failed)} of {len(sources)} pages into {out}.", file=sys.stderr)
    if failed:
        raise typer.Exit(1)


def train_pages(
    folder: Path,
    name: str,
    *,
    parent: str = "auto",
    threshold: int | None = None,
    seed: int = 0,
    as_json: bool = False,
) -> None:
    """`parent` is "auto", "none" or a model's name."""
    from glyphann.pages.teach import teach_pages

    _train(
        name,
        as_json,
        lambda bar: teach_pages(folder, parent=_parent(parent), threshold=threshold, seed=seed, progress=bar),
    )


def train_fonts(
    fonts: Sequence[Path],
    characters: str,
    name: str,
    *,
    parent: str = "auto",
    seed: int = 0,
    as_json: bool = False,
) -> None:
    from glyphann.pages.teach import teach_fonts

    _train(
        name,
        as_json,
        lambda bar: teach_fonts(fonts, characters, parent=_parent(parent), seed=seed, progress=bar),
    )


def evaluate_pages(folder: Path, model: str, *, threshold: int | None = None, as_json: bool = False) -> None:
    from glyphann.pages import evaluate
    from glyphann.pages.reader import Reader

    name, loaded = _load(model)
    with progress_bar() as progress:
        result = evaluate.evaluate_pages(Reader(loaded, name), folder, threshold=threshold, progress=progress)
    _warn(result.left_out)
    if as_json:
        print_json(result)
        return
    print(f"Character error {result.error:.2%}: {result.errors:,} of {result.characters:,}, with {name}.")
    for page in result.pages:
        print(f"  {page.errors / max(page.characters, 1):7.2%}  {printable(page.file)}")
    if result.confusions:
        print("Commonest confusions:")
    for each in result.confusions:
        print(f"  {each.count:7}  {each.expected!r} read as {each.read!r}")


def _load(model: str) -> tuple[str, "Model"]:
    from glyphann.network.model import load_model

    path = Home.at().locate_model(model)
    return path.stem, load_model(path)


def _parent(choice: str) -> "Parent":
    return "auto" if choice == "auto" else None if choice == "none" else _load(choice)[1]


def _train(name: str, as_json: bool, teach: Callable[[Progress], tuple["Model", "TeachingReport"]]) -> None:
    from glyphann.home.history import publish

    name = clean_name(name)
    with progress_bar() as progress:
        model, report = teach(progress)
    publish(Home.at(), name, model)
    _warn(report.left_out)
    if as_json:
        print_json({"model": {"name": name, "version": model.version}} | msgspec.to_builtins(report))
        return
    source = ", ".join(report.fonts) or f"{sum(report.labels.values()):,} glyphs on {len(report.pages)} pages"
    start = f"starting from {report.parent}" if report.parent else "with no starter"
    print(f"Learned {len(report.labels)} characters from {source}, {start}, in {report.seconds:.1f} s.")
    if report.parent and report.new_labels:
        print("New characters:", *report.new_labels)
    print(f"Saved models/{name}.ann. Read with: glyphann read PAGE --model {name}")


def _warn(left_out: Sequence["LeftOut"]) -> None:
    for each in left_out:
        print(f"glyphann: left out {printable(each.file)}: {each.reason}", file=sys.stderr)
