"""The `lab` commands."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from glyphann.cli.terminal import printable, progress_bar
from glyphann.errors import BadInput
from glyphann.files import make_folder
from glyphann.home.layout import DEFAULT_MODEL, Home
from glyphann.progress import portion

if TYPE_CHECKING:
    from glyphann.lab.experiments import Results
    from glyphann.lab.plan import Experiment

app = typer.Typer(help="Two course experiments on noise. They touch no served model.", no_args_is_help=True)


def _command(experiment: "Experiment", summary: str) -> None:
    """Both take the same options."""

    @app.command(experiment, help=summary)
    def command(
        out: Annotated[
            Path, typer.Option(metavar="FOLDER", help="For the report, CSV files, charts and networks.")
        ],
        start: Annotated[
            str | None, typer.Option(metavar="LETTER", help="The first of the letters in a row.")
        ] = None,
        count: Annotated[int | None, typer.Option(metavar="N", help="How many letters in a row.")] = None,
        letters: Annotated[
            str | None, typer.Option(metavar="TEXT", help="Or the letters by name, such as AEIOU.")
        ] = None,
        alphabet: Annotated[
            Path | None,
            typer.Option(
                metavar="FILE", help="Your own letters: each a name, rows of # and ., a blank line."
            ),
        ] = None,
        hidden: Annotated[int | None, typer.Option(metavar="N", help="Hidden neurons.")] = None,
        trials: Annotated[
            int | None, typer.Option(metavar="N", help="Test copies of each letter at each level of noise.")
        ] = None,
        noise: Annotated[
            Literal["added", "flipped", "gaussian"] | None,
            typer.Option(case_sensitive=False, help="The kind of noise, in training and test."),
        ] = None,
        seed: Annotated[int, typer.Option(metavar="N", help="The same seed gives the same results.")] = 0,
    ) -> None:
        from glyphann.lab.alphabet_file import read_alphabet
        from glyphann.lab.plan import Choices, make_plan

        choices = Choices(start, count, letters, hidden, trials, noise, seed)
        plan = make_plan(experiment, choices, read_alphabet(alphabet) if alphabet else None)

        from glyphann.lab import outputs
        from glyphann.lab.experiments import DRAWING, run

        if alphabet and alphabet.resolve() == (out / outputs.ALPHABET).resolve():
            raise BadInput(
                f"This run would write over {alphabet}. Rename that file, or choose another --out."
            )
        _prepare(out)
        with progress_bar() as progress:
            results = run(plan, portion(progress, 0, DRAWING.done))
            progress(DRAWING)
            outputs.save(results, out)
        _print_results(results)
        print(f"\nThe report is {printable(str(out / outputs.REPORT))}")


def _prepare(out: Path) -> None:
    """Before the work, so that a bad folder costs no waiting."""
    if out.resolve() == Home.at().model_path(DEFAULT_MODEL).parent.resolve():
        raise BadInput(f"{out} holds the served models. Give the lab a folder of its own.")
    if out.exists() and not out.is_dir():
        raise BadInput(f"{out} is a file, and --out needs a folder.")
    make_folder(out)


def _print_results(results: "Results") -> None:
    from glyphann.lab.findings import fewest_hidden, findings

    plan, levels = results.plan, results.plan.course.levels
    print(f"Error in percent on {printable(' '.join(plan.alphabet.names))}, with {plan.noise} noise:\n")
    print(" " * 8 + "".join(f"{plan.level_name(level):>8}" for level in levels))
    for series in results.series:
        errors = (results.scores[series.name, level].error.value for level in levels)
        print(f"{series.name:8}" + "".join(f"{error:8.2f}" for error in errors))
    print()
    for finding in findings(results):
        print(f"{finding.verdict.capitalize()}: {finding.expectation}. {finding.evidence}")
    if results.search:
        print(fewest_hidden(results))


_command(
    "letters",
    "Train on clean and on noisy 5x7 letters, and test both on added ink."
    "\n\nUnless told otherwise: ten letters from A, 10 hidden neurons, 1,000 trials.",
)
_command(
    "curriculum",
    "Train six networks on ever noisier 7x9 characters, and test them on flipped pixels."
    "\n\nUnless told otherwise: sixteen characters from 0, 32 hidden neurons, 500 trials.",
)
