"""Scoring a model on class folders that it was not trained on."""

from collections.abc import Sequence

from glyphann.errors import BadInput, GlyphannError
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
    answers = recognizer.recognize_files([entry for _, entry in inside], progress, top=1, method=method)
    for (label, _), (entry, answer) in zip(inside, answers, strict=True):
        if isinstance(answer, GlyphannError):
            skipped.append(Skipped(entry.name, str(answer)))
            continue
        verdicts.append(Verdict(entry.name, label, answer.label, answer.confidence))
        not_known += not answer.known
    if not verdicts:
        raise BadInput(f"None of the files can be read. {skipped[-1].file}: {skipped[-1].reason}")
    return Evaluation(
        **vars(score(verdicts)), model=recognizer.id.name, method=method, not_known=not_known, skipped=skipped
    )
