import subprocess
import sys

import pytest


@pytest.fixture
def glyphann(home):
    """Runs the real command in the home, and checks its status."""

    def run(*words, status=0):
        command = [sys.executable, "-m", "glyphann", *map(str, words)]
        result = subprocess.run(command, cwd=home, capture_output=True, text=True, check=False)
        assert result.returncode == status, result.stderr
        return result

    return run
