"""Schemathesis against a real server that has a model, a job and a deletion to ask about."""

import os
import subprocess
import sys

import sketches
from serving import Server

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
EXAMPLES = os.environ.get("GLYPHANN_SCHEMA_EXAMPLES", "6")


def test_no_request_gets_a_5xx_or_an_answer_outside_the_schema(home, tmp_path):
    # Generated settings can ask for hours of work, so jobs and lab runs are stopped early.
    with Server(home, limits={"QUEUED_JOBS": 10_000, "LAB_SECONDS": 0}) as server:
        server.add("shapes", sketches.class_files(count=2))
        command = [sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/openapi.json"]
        options = [
            "--checks",
            CHECKS,
            "--phases",
            "examples,fuzzing",
            "--max-examples",
            EXAMPLES,
            "--seed",
            "1",
        ]
        options += ["--header", f"Authorization: Bearer {server.token}", "--suppress-health-check", "all"]
        done = subprocess.run([*command, *options], cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        assert "Traceback" not in server.log
