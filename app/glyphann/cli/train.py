"""The `train` and `evaluate` commands."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from glyphann.cli import read, reports
from glyphann.cli.recognize import open_recognizer
from glyphann.cli.terminal import JsonOption, print_json, progress_bar
from glyphann.errors import BadInput
from glyphann.home.layout import DEFAULT_MODEL, DEFAULT_PAGES_MODEL, Home

app = typer.Typer()

Source = Annotated[
    Path | None, typer.Argument(help="A folder or zip with one folder of pictures for each class.")
]
Name = Annotated[str | None, typer.Option("--model", metavar="NAME", help="The model's name.")]
Pages = Annotated[
    Path | None, typer.Option(metavar="FOLDER", help="Page images, each with STEM.gt.txt or STEM.txt.")
]


def _setting(metavar: str, help: str) -> typer.models.OptionInfo:
    panel = "Settings (the model remembers them; 'auto' forgets one)"
    option: typer.models.OptionInfo = typer.Option(metavar=metavar, help=help, rich_help_panel=panel)
    return option


@app.command()
def train(
    source: Source = None,
    model: Name = None,
    pages: Pages = None,
    threshold: read.ThresholdOption = None,
    font: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Teach a page reader from this font; repeat it for more."),
    ] = None,
    characters: Annotated[
        str | None, typer.Option(metavar="TEXT", help="The alphabet to teach from --font.")
    ] = None,
    fresh: Annotated[
        bool, typer.Option("--fresh", help="Learn from nothing, with no starter or earlier model underneath.")
    ] = False,
    json: JsonOption = False,
    seed: Annotated[
        str | None, _setting("N", "The same samples and seed give the same file. Default 0.")
    ] = None,
    effort: Annotated[
        str | None, _setting("X", "Times the usual training: 0.3 is quick, 4 is thorough.")
    ] = None,
    hidden: Annotated[str | None, _setting("N", "Hidden neurons. Default 128.")] = None,
    framing: Annotated[
        str | None, _setting("NAME", "upright, slanted, any-angle, whole, plain or plain-inverted.")
    ] = None,
    rotation: Annotated[
        str | None, _setting("DEGREES", "How far samples are turned each way, up to 180.")
    ] = None,
    distortion: Annotated[
        str | None, _setting("X", "How strongly samples are distorted, from 0 to 3.")
    ] = None,
    trainer: Annotated[
        str | None, _setting("NAME", "numpy, or FANN's incremental, rprop or quickprop.")
    ] = None,
    learning_rate: Annotated[str | None, _setting("RATE", "Default 0.015 for numpy.")] = None,
) -> None:
    """Learn SOURCE, or else teach/NAME, and write models/NAME.ann. NAME is base unless given."""
    from glyphann.home.teaching import teach

    changes = {"seed": seed, "effort": effort, "hidden": hidden, "framing": framing, "rotation": rotation}
    changes |= {"distortion": distortion, "trainer": trainer, "learning_rate": learning_rate}
    if sum(map(bool, (source, pages, font or characters))) > 1:
        raise BadInput("Give only one of SOURCE, --pages and --font.")
    if pages or font or characters:
        _train_reader(model, pages, font or [], characters, changes, threshold, fresh=fresh, json=json)
        return
    home, name = Home.at(), model or DEFAULT_MODEL
    with progress_bar() as progress:
        report = teach(home, name, source=source, changes=changes, fresh=fresh, progress=progress)
    if json:
        print_json({"model": name, **vars(report)})
    else:
        reports.print_report(report, home.model_path(name))


def _train_reader(
    name: str | None,
    pages: Path | None,
    fonts: list[Path],
    characters: str | None,
    changes: dict[str, str | None],
    threshold: int | None,
    *,
    fresh: bool,
    json: bool,
) -> None:
    from glyphann.training.settings import Settings

    if not name:
        raise BadInput("Name the page reader that is to be written, such as --model my-book.")
    if unused := [key for key, value in changes.items() if value is not None and key != "seed"]:
        raise BadInput(
            f"--{unused[0].replace('_', '-')} is for models of single marks, not for page readers."
        )
    seed = Settings().updated(changes).seed or 0
    parent = "none" if fresh else "auto"
    if pages:
        read.train_pages(pages, name, parent=parent, threshold=threshold, seed=seed, as_json=json)
    elif fonts:
        read.train_fonts(fonts, characters or "", name, parent=parent, seed=seed, as_json=json)
    else:
        raise BadInput("--characters needs a font to draw them with. Add --font FILE.")


@app.command()
def evaluate(
    source: Source = None,
    model: Name = None,
    pages: Pages = None,
    threshold: read.ThresholdOption = None,
    method: Annotated[
        Literal["network", "hamming", "rms", "all"], typer.Option(help="'all' compares the three.")
    ] = "network",
    json: JsonOption = False,
) -> None:
    """Score a model on pictures, or pages, whose answers are known."""
    from glyphann.imaging.sources import entries
    from glyphann.recognizer.recognizer import METHODS
    from glyphann.training import evaluation

    if pages and not source:
        read.evaluate_pages(pages, model or DEFAULT_PAGES_MODEL, threshold=threshold, as_json=json)
        return
    if pages or not source:
        raise BadInput("Give either SOURCE, a folder or zip of class folders, or --pages FOLDER.")
    recognizer, found = open_recognizer(model or DEFAULT_MODEL), entries(source)
    with progress_bar() as progress:
        methods = METHODS if method == "all" else [method]
        results = [evaluation.evaluate(recognizer, found, method=way, progress=progress) for way in methods]
    if json:
        for result in results:
            print_json(result)
    elif method == "all":
        reports.print_comparison(results)
    else:
        reports.print_evaluation(results[0])
