"""The jobs for a model of marks. Only a job's own process imports this, and with it the trainer."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from glyphann.home.layout import Home
from glyphann.home.pictures import THUMBNAIL_SIDE, data_url, preview
from glyphann.home.records import read_record
from glyphann.home.teaching import teach
from glyphann.home.uploads import NAMES, unpack
from glyphann.imaging.decode import read_picture
from glyphann.network.model import load_model
from glyphann.progress import Progress
from glyphann.recognizer.answer import Method
from glyphann.recognizer.recognizer import Recognizer
from glyphann.training.evaluation import evaluate
from glyphann.training.report import Evaluation, Report, Score

KEPT_MISTAKES = 300  # whose thumbnails a report holds; the test set itself is not kept


@dataclass(frozen=True)
class IllustratedEvaluation(Evaluation):
    pictures: dict[str, str]  # of the mistakes, by file, as data URLs


def retrain(home: Home, progress: Progress, *, model: str, changes: dict[str, Any], fresh: bool) -> Report:
    report = teach(home, model, changes=changes, fresh=fresh, progress=progress)
    print(f"Version {report.version} learned {sum(report.samples.values())} sample(s). {report.choice}")
    for skipped in report.skipped:
        print(f"Skipped {skipped.file}: {skipped.reason}")
    if report.held_out:
        _log_score(report.held_out)
    return report


def score_test_set(
    home: Home, progress: Progress, *, model: str, method: Method, files: Path
) -> IllustratedEvaluation:
    names = read_record(files / NAMES, dict[str, str]) or {}
    found = unpack((name, files / file) for file, name in names.items())
    recognizer = Recognizer(load_model(home.find_model(model)), model)
    result = evaluate(recognizer, found, method=method, progress=progress)
    _log_score(result)
    wrong = {mistake.file for mistake in result.mistakes[:KEPT_MISTAKES]}
    pictures = {
        entry.name: data_url(preview(read_picture(entry.read(), side=THUMBNAIL_SIDE), THUMBNAIL_SIDE))
        for entry in found
        if entry.name in wrong
    }
    return IllustratedEvaluation(**vars(result), pictures=pictures)


def _log_score(score: Score) -> None:
    print(f"{score.wrong} of {score.total} wrong ({score.error:.1%}).")
    for confusion in score.confusions:
        print(f"{confusion.count} of {confusion.label!r} answered {confusion.answer!r}")
