"""The `recognize` and `similar` commands."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from glyphann.cli.terminal import JsonOption, ModelOption, print_json, printable, progress_bar
from glyphann.errors import BadInput, GlyphannError
from glyphann.home.layout import DEFAULT_MODEL, Home
from glyphann.recognizer.answer import Answer, ExplainedAnswer, Method

if TYPE_CHECKING:
    from glyphann.imaging.sources import Entry
    from glyphann.recognizer.recognizer import Recognizer

app = typer.Typer()

SHADES = " .:-=+*#%@"


@app.command()
def recognize(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Pictures, folders or zips.")],
    model: ModelOption = DEFAULT_MODEL,
    method: Annotated[Method, typer.Option(help="The network, or the nearest prototype.")] = "network",
    top: Annotated[int, typer.Option(min=1, help="How many labels to give, the answer included.")] = 3,
    only: Annotated[
        list[str] | None,
        typer.Option(metavar="LABEL", help="Allow only this label; repeat it, or use commas."),
    ] = None,
    explain: Annotated[bool, typer.Option("--explain", help="Show what the network saw.")] = False,
    json: JsonOption = False,
) -> None:
    """Say what each picture shows. The status is 1 if any could not be read."""
    recognizer = open_recognizer(model)
    if only:
        only = [part for text in only for part in ([text] if text in recognizer.labels else text.split(","))]
    found = [entry for path in paths for entry in _named(path)]
    failed = False
    for entry, answer in recognizer.recognize_files(
        found, top=top, only=only, method=method, explain=explain
    ):
        if isinstance(answer, GlyphannError):
            failed = True
            print(f"glyphann: {printable(entry.name)}: {answer}", file=sys.stderr)
            if json:
                print_json({"file": entry.name, "error": str(answer)})
        elif json:
            print_json({"file": entry.name, **vars(answer)})
        else:
            _print_answer(entry.name, answer)
    raise typer.Exit(failed)


@app.command()
def similar(
    folder: Annotated[Path, typer.Argument(help="A folder or zip of pictures.")],
    threshold: Annotated[
        float,
        typer.Option(
            min=0,
            max=100,
            help="RMS difference in percent: 0 finds identical pictures, 5 finds rescaled copies.",
        ),
    ] = 5,
    delete: Annotated[
        bool, typer.Option("--delete", help="Delete all but the first, and largest, of each group.")
    ] = False,
    json: JsonOption = False,
) -> None:
    """Group duplicates and look-alikes."""
    from glyphann.imaging.sources import entries
    from glyphann.recognizer.similar import find_similar

    found = entries(folder)
    if delete and not folder.is_dir():
        raise BadInput(f"--delete works in a folder, and {folder} is not one.")
    with progress_bar() as progress:
        likeness = find_similar(found, threshold, progress)
    copies = [(folder / group[0].file, folder / copy.file) for group in likeness.groups for copy in group[1:]]
    if json:
        print_json(asdict(likeness))
    else:
        for first, *rest in likeness.groups:
            print(
                printable(first.file),
                *(f"  {c.difference:5.2f}%  {printable(c.file)}" for c in rest),
                sep="\n",
            )
        for name, reason in likeness.unreadable.items():
            print(f"Skipped {printable(name)}: {reason}")
        print(f"{len(likeness.groups)} groups, with {len(copies)} copies, among {len(found)} files.")
    if delete:
        # Through a link, a copy may be the very file that is kept.
        doomed = [copy for kept, copy in copies if kept.resolve() != copy.resolve()]
        for copy in doomed:
            copy.unlink(missing_ok=True)
        print(f"Deleted {len(doomed)} files.", file=sys.stderr)


def open_recognizer(model: str) -> "Recognizer":
    from glyphann.network.model import load_model
    from glyphann.recognizer.recognizer import Recognizer

    path = Home.at().locate_model(model)
    return Recognizer(load_model(path), path.stem)


def _named(path: Path) -> list["Entry"]:
    """The files at a path, each named as the user would reach it."""
    from glyphann.imaging.sources import Entry, entries

    found = entries(path)
    if not found:
        raise BadInput(f"There are no pictures in {path}.")
    alone = path.is_file() and [entry.name for entry in found] == [path.name]
    names = [path if alone else path / entry.name for entry in found]
    return [
        Entry(bytes(name).decode(errors="replace"), entry.read)
        for name, entry in zip(names, found, strict=True)
    ]


def _print_answer(file: str, answer: Answer) -> None:
    said = "no mark" if answer.label is None else f"{answer.label} {answer.confidence:.1%}"
    others = ", ".join(f"{other.label} {other.confidence:.1%}" for other in answer.alternatives)
    print(
        f"{printable(file)}: {said}"
        + (f" (then {others})" if others else "")
        + (f". {answer.reason}" if answer.reason else "")
    )
    if isinstance(answer, ExplainedAnswer):
        scale = (len(SHADES) - 1) / (max(answer.input) or 1)
        for start in range(0, len(answer.input), 16):
            print(
                "  |"
                + "".join(2 * SHADES[round(value * scale)] for value in answer.input[start : start + 16])
                + "|"
            )
        print(f"  box: {answer.box}\n  outputs:", *(f"{output:.2f}" for output in answer.outputs))
        print("  nearest:", ", ".join(f"{near.label} {near.distance:g}" for near in answer.nearest))
