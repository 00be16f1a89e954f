import os
from pathlib import Path

import pytest
from hypothesis import settings

# The tests themselves share out the cores. Those that are about workers ask for two.
os.environ["LOKY_MAX_CPU_COUNT"] = "1"

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of public data that sits beside the checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not (folder / "files").is_dir():
        pytest.skip("the public data in ../shared is absent")
    return folder
