"""Training reports and evaluations as plain text."""

from collections.abc import Sequence
from pathlib import Path

from glyphann.cli.terminal import printable
from glyphann.training.report import Evaluation, Report, Score, Skipped, Verdict

CONFUSIONS = 10
SUSPECTS = 5


def print_report(report: Report, path: Path) -> None:
    print(f"Learned {sum(report.samples.values())} samples of {len(report.samples)} classes. {report.choice}")
    print(report.checked_by)
    if report.held_out:
        _print_score(report.held_out, "Held-out error")
    _print_verdicts("Check these labels first", report.suspects[:SUSPECTS])
    for files in report.conflicts:
        print("\nOne picture is in several classes:", ", ".join(map(printable, files)))
    print_skipped(report.skipped)
    print(f"\nWrote {path} ({'-'.join(map(str, report.sizes))}, version {report.version}).")


def print_evaluation(evaluation: Evaluation) -> None:
    _print_score(evaluation, "Error")
    _print_verdicts("Wrong files", evaluation.mistakes)
    print(f"\n{evaluation.not_known} of {evaluation.total} answers were marked as not known.")
    print_skipped(evaluation.skipped)


def print_comparison(evaluations: Sequence[Evaluation]) -> None:
    for evaluation in evaluations:
        print(f"{evaluation.method:8} {_error(evaluation)}")
    print_skipped(evaluations[0].skipped)


def _error(score: Score) -> str:
    return f"{score.error:.2%} ({score.wrong} of {score.total} wrong)"


def _print_score(score: Score, title: str) -> None:
    print(f"{title}: {_error(score)}\n\n  wrong   total   error  class")
    for row in score.classes:
        print(f"{row.wrong:7} {row.total:7} {row.wrong / row.total:7.1%}  {row.label}")
    if score.confusions:
        print("\nCommonest confusions:")
    for confusion in score.confusions[:CONFUSIONS]:
        print(f"{confusion.count:7}  {confusion.label} taken for {confusion.answer or 'a blank picture'}")


def _print_verdicts(title: str, verdicts: Sequence[Verdict]) -> None:
    if verdicts:
        print(f"\n{title}:")
    for verdict in verdicts:
        answer = (
            f"looks like {verdict.answer} ({verdict.confidence:.0%})" if verdict.answer else "has no mark"
        )
        print(f"  {printable(verdict.file)} {answer}")


def print_skipped(skipped: Sequence[Skipped]) -> None:
    if skipped:
        print(f"\nSkipped {len(skipped)} file(s):")
    for file in skipped:
        print(f"  {printable(file.file)}: {file.reason}")
