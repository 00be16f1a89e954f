import pytest

from swarmfit.parallel.memory import room_in_containers


@pytest.mark.parametrize(
    ("listing", "folder", "limit", "statistics"),
    [
        ("0::/pod/app", "sys/fs/cgroup/pod", "memory.max", "file 500\nanon 300\nanon_thp 7\n"),
        ("4:memory:/pod/app", "sys/fs/cgroup/memory/pod", "memory.limit_in_bytes", "rss 1\ntotal_rss 300\n"),
    ],
    ids=["version 2", "version 1"],
)
def test_a_parents_limit_counts_less_what_all_its_processes_hold(tmp_path, listing, folder, limit, statistics):
    files = {"proc/self/cgroup": listing, f"{folder}/{limit}": "1000\n", f"{folder}/memory.stat": statistics}
    for name, text in (files | {f"{folder}/app/{limit}": "max\n"}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert list(room_in_containers(tmp_path)) == [700]


def test_a_system_without_control_groups_has_no_such_limit(tmp_path):
    assert not list(room_in_containers(tmp_path))
