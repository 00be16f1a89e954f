import subprocess
import sys

import pytest


@pytest.fixture(scope="session")
def command():
    """Run the command in a process of its own."""

    def run(*arguments):
        line = [sys.executable, "-c", "from swarmfit.cli import main; main()", *map(str, arguments)]
        return subprocess.run(line, capture_output=True, encoding="utf-8", timeout=300, check=False)

    return run
