import os
import stat

import pytest

from swarmfit.formats.writing import check_outputs, write_atomically


@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_a_replaced_file_keeps_its_permissions_and_its_links(tmp_path, mode):
    (tmp_path / "elsewhere").mkdir()
    real, link = tmp_path / "elsewhere" / "real", tmp_path / "link"
    real.write_bytes(b"old")
    real.chmod(mode)
    link.symlink_to(real)
    write_atomically(link, b"new")
    assert (link.is_symlink(), real.read_bytes(), stat.S_IMODE(real.stat().st_mode)) == (True, b"new", mode)


def test_a_new_file_is_made_beside_its_destination_with_the_usual_permissions(tmp_path, monkeypatch):
    moves, replace = [], os.replace
    monkeypatch.setattr(os, "replace", lambda old, new: (moves.append(os.path.dirname(old)), replace(old, new)))
    (tmp_path / "usual").touch()
    check_outputs([tmp_path / "new"], [])
    write_atomically(tmp_path / "new", b"new")
    assert moves == [str(tmp_path)]
    assert [path.stat().st_mode for path in tmp_path.iterdir()] == [(tmp_path / "usual").stat().st_mode] * 2


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_atomically(pipe, b"rows")
        assert (reader.read(), pipe.is_fifo()) == (b"rows", True)
