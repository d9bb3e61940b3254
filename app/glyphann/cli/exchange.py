"""The commands that bring networks and samples in and out: `import`, `export` and `font`."""

import csv
from pathlib import Path
from typing import Annotated

import typer

from glyphann.cli.recognize import open_recognizer
from glyphann.cli.terminal import JsonOption, ModelOption, print_json, printable, progress_bar
from glyphann.errors import BadInput, Conflict
from glyphann.home.layout import DEFAULT_MODEL, Home

app = typer.Typer()


@app.command("import")
def import_network(
    file: Annotated[Path, typer.Argument(help="A FANN network with 256 inputs.")],
    labels: Annotated[str, typer.Option(metavar="A,B,C", help="One for each output, in order.")],
    model: ModelOption,
    ink_high: Annotated[
        bool, typer.Option("--ink-high", help="The network takes black as 1. Otherwise white is 1.")
    ] = False,
) -> None:
    """Make a model of a network from another FANN program."""
    from glyphann.home.history import publish
    from glyphann.network.model import read_model_file
    from glyphann.training.foreign import imported

    home, names = Home.at(), next(csv.reader([labels], skipinitialspace=True), [])
    publish(home, model, imported(read_model_file(file), file.name, names, inverted=ink_high))
    print(f"Wrote {home.model_path(model)}.")


@app.command()
def export(
    out: Annotated[Path, typer.Option(metavar="FILE", help="The training file to write.")],
    source: Annotated[Path | None, typer.Argument(help="Class folders; teach/NAME unless given.")] = None,
    model: ModelOption = DEFAULT_MODEL,
) -> None:
    """Write samples as a FANN training file, framed as the model frames them."""
    from glyphann.cli.reports import print_skipped
    from glyphann.files import replacing
    from glyphann.home.teaching import own_samples
    from glyphann.imaging.sources import entries
    from glyphann.training.foreign import training_file
    from glyphann.training.samples import load_samples

    if out.exists():
        raise Conflict(f"{out} exists. Delete it, or give another name.")
    recognizer = open_recognizer(model)
    with progress_bar() as progress:
        found = entries(source) if source else own_samples(Home.at(), model)
        samples = load_samples(found, progress, known=recognizer.labels)
    present = sorted({sample.label for sample in samples.items})
    labels = recognizer.labels if set(present) <= set(recognizer.labels) else present
    with replacing(out) as file:
        file.writelines(training_file(samples.items, labels, recognizer.framing))
    print(f"Wrote {out}, with the framing {recognizer.framing}. The outputs are: {', '.join(labels)}")
    print_skipped(samples.skipped)


@app.command()
def font(
    fonts: Annotated[list[Path], typer.Argument(metavar="FONT...", help="Font files, or folders of them.")],
    characters: Annotated[str, typer.Option(metavar="TEXT", help="The characters to draw, one class each.")],
    out: Annotated[Path | None, typer.Option(metavar="FOLDER", help="Where the class folders go.")] = None,
    model: Annotated[str | None, typer.Option(metavar="NAME", help="Put them in teach/NAME.")] = None,
    json: JsonOption = False,
) -> None:
    """Draw class folders from fonts, to teach an alphabet with no pictures."""
    from glyphann.training.lettering import draw_classes

    folder = Home.at().samples_folder(model) if model and not out else out
    if not folder or (model and out):
        raise BadInput("Say where the pictures go, with either --out FOLDER or --model NAME.")
    with progress_bar() as progress:
        lettering = draw_classes(fonts, characters, folder, progress)
    if json:
        print_json(lettering)
        return
    for name, lacking in lettering.missing.items():
        print(f"{printable(name)} lacks: {' '.join(lacking)}")
    print(f"Drew {lettering.drawn} pictures of {lettering.classes} characters in {folder}.")
