"""The command, on a Dask cluster of this machine."""

import json

import pytest

from swarmfit.data.examples import reference_problem

distributed = pytest.importorskip("distributed", reason="the dask extra is not installed")


def test_a_comparison_on_a_cluster_gives_the_local_answer(command, tmp_path):
    reference_problem(120).to_csv(table := tmp_path / "table.csv", index=False)
    options = ["--target", "y", "--optimizers", "pso,ibsa", "--repeats", 3, "--budget", 45, "--jobs", 1, "--json"]
    with (
        distributed.LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None, local_directory=tmp_path
        ) as cluster,
        distributed.Client(cluster) as client,
    ):
        remote = command("compare", table, *options, "--scheduler", cluster.scheduler_address)
        done = client.run(lambda dask_worker: dask_worker.state.executed_count)
    assert remote.returncode == 0, remote.stderr
    assert sum(done.values()) >= 6

    there, here = json.loads(remote.stdout), json.loads(command("compare", table, *options).stdout)
    for run in there["runs"] + here["runs"]:
        del run["seconds"]
    assert there == here
    assert [run["repeat"] for run in there["runs"]] == [1, 2, 3] * 2
