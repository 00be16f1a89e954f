"""Files of format version 1. Commit 63891fd wrote them, and what it made of them; they are never made again."""

import hashlib
from pathlib import Path

FOLDER = Path(__file__).parent / "version_1"


def test_the_fixtures_are_the_ones_that_the_release_wrote():
    listing = FOLDER.with_suffix(".sha256").read_text().splitlines()
    found = [f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.name}" for path in FOLDER.iterdir()]
    assert sorted(found) == sorted(listing)
