from pathlib import Path

import pytest

import sketches
from glyphann import limits
from glyphann.errors import Busy
from glyphann.home import locks, runner
from glyphann.home.jobs import JobFolder, all_jobs, tidy_jobs
from glyphann.home.staging import staging, sweep
from serving import eventually


@pytest.fixture
def submit(home, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[1]))
    monkeypatch.setattr(runner, "GRACE_SECONDS", 0.1)

    def submit(chore, subject="m", files=None, **arguments):
        job = runner.submit(
            home, f"chores:{chore}", kind=chore, subject=subject, arguments=arguments, files=files
        )
        return JobFolder(home, job.id)

    yield submit
    for job in all_jobs(home):
        JobFolder(home, job.id).cancel()
        ended(JobFolder(home, job.id))


def ended(folder):
    eventually(lambda: not locks.is_held(folder.presence))
    return folder.job()


def test_a_job_keeps_its_report_curve_and_log_and_drops_its_files(submit, tmp_path):
    folder = submit("echo", text="ї", files=sketches.write(tmp_path / "sent", {"a": b""}))
    job = ended(folder)
    assert (job.state, job.progress, job.losses) == ("done", 1, [(0.5, 2.0)])
    assert folder.report() == {"text": "ї", "files": ["a"]}
    assert "Echoing: loss 2.0" in folder.log.read_text()
    assert not folder.files.exists()


@pytest.mark.parametrize(
    ("chore", "cause"), [("refuse", "Not like that."), ("crash", "ended early (status 9)")]
)
def test_a_failure_is_reported_with_its_cause(submit, chore, cause):
    job = ended(submit(chore))
    assert job.state == "failed"
    assert cause in job.error


def test_a_job_waits_only_for_its_own_subject_and_a_hung_one_can_be_cancelled(submit):
    hung, behind = submit("hang"), submit("echo", text="a")
    assert ended(submit("echo", "other", text="b")).state == "done"
    eventually(lambda: hung.job().stage == "Hanging")
    assert behind.job().state == "queued"
    hung.cancel()
    assert [ended(folder).state for folder in (hung, behind)] == ["cancelled", "done"]


def test_the_queue_and_the_kept_jobs_are_bounded(submit, home, monkeypatch):
    monkeypatch.setattr(limits, "QUEUED_JOBS", 3)
    monkeypatch.setattr(limits, "KEPT_JOBS", 1)
    hung, first, second = submit("hang"), submit("echo", text="a"), submit("echo", text="b")
    with pytest.raises(Busy, match="3 jobs"):
        submit("echo", text="c")
    for folder in (second, first):
        folder.cancel()
        assert ended(folder).state == "cancelled"
    tidy_jobs(home)
    assert [job.id for job in all_jobs(home)] == [second.id, hung.id]


def test_a_sweep_clears_what_a_crash_left_and_spares_uploads_under_way(home):
    with staging(home) as folder:
        dead = sketches.write(folder.with_name("dead"), {"0": b"x"})
        sweep(home)
        assert (folder.exists(), dead.exists()) == (True, False)
