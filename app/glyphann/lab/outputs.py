"""The files that a run leaves."""

from pathlib import Path

from glyphann.files import write_whole
from glyphann.lab.alphabet_file import write_alphabet
from glyphann.lab.charts import charts
from glyphann.lab.experiments import Results
from glyphann.lab.report import report
from glyphann.lab.sheets import sheets
from glyphann.network.ann import write_ann

REPORT = "report.html"
ALPHABET = "letters-used.txt"


def files_of(results: Results) -> dict[str, bytes]:
    """By name."""
    pictures = charts(results)
    return {
        REPORT: report(results, pictures),
        **sheets(results),
        **pictures,
        ALPHABET: write_alphabet(results.plan.alphabet),
        **{f"{series.name}.ann": write_ann(series.network) for series in results.trained},
    }


def save(results: Results, folder: Path) -> None:
    for name, data in files_of(results).items():
        write_whole(folder / name, data)
