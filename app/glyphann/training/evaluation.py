"""Scoring a model on class folders that it was not trained on."""

from collections.abc import Sequence
from functools import partial

from glyphann.errors import BadInput, GlyphannError
from glyphann.imaging.batch import each_picture
from glyphann.imaging.sight import look
from glyphann.imaging.sources import Entry
from glyphann.progress import Progress, silent
from glyphann.recognizer.answer import Method
from glyphann.recognizer.recognizer import Recognizer
from glyphann.training.report import Evaluation, Skipped, Verdict, score
from glyphann.training.samples import labelled


def evaluate(
    recognizer: Recognizer, found: Sequence[Entry], *, method: Method = "network", progress: Progress = silent
) -> Evaluation:
    """A picture in which no mark is found counts as wrong. A file that is no picture is skipped."""
    inside, skipped = labelled(found, recognizer.labels)
    verdicts, not_known = [], 0
    sights = each_picture([entry for _, entry in inside], partial(look, framing=recognizer.framing), progress)
    for (label, _), (entry, sight) in zip(inside, sights, strict=True):
        if isinstance(sight, GlyphannError):
            skipped.append(Skipped(entry.name, str(sight)))
            continue
        answer = recognizer.answer(sight, top=1, method=method)
        verdicts.append(Verdict(entry.name, label, answer.label, answer.confidence))
        not_known += not answer.known
    if not verdicts:
        raise BadInput(f"None of the files can be read. {skipped[-1].file}: {skipped[-1].reason}")
    return Evaluation(
        **vars(score(verdicts)), model=recognizer.id.name, method=method, not_known=not_known, skipped=skipped
    )
