import io
import socket
import subprocess
import sys
from contextlib import ExitStack
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from distributed import Client

from swarmfit.data.examples import reference_problem
from swarmfit.errors import InputError
from swarmfit.jobs.tracker import Tracker
from swarmfit.present import exports
from swarmfit.present.methods_text import methods
from swarmfit.present.verdict import verdict
from swarmfit.study.checks.suggest import suggest
from swarmfit.study.comparison.contest import contests
from swarmfit.study.comparison.planning import plan_comparison
from swarmfit.study.running import execute
from swarmfit.study.source import Source
from swarmfit.study.spec import EXPERIMENTS, Study

SOURCE = Source("reference", reference_problem(150))
STUDY = Study(data=suggest(SOURCE)).with_comparison(
    optimizers=["pso", "ibsa", "grid"], repeats=3, budget=100, population=8
)


def compare(study, jobs=1, scheduler=None, on_run=lambda: None):
    tracker = Tracker(SOURCE, study, plan_comparison(study), 1)
    execute(SOURCE, tracker.missing, jobs, lambda event: (tracker.hear(event), on_run()), scheduler=scheduler)
    return contests(tracker.results)


def numbers(contest):
    return contest.runs.drop(columns="seconds")


@pytest.fixture(scope="module")
def contest():
    return compare(STUDY)[0]


def test_a_repeat_shares_its_budget_split_and_first_population(contest):
    assert contest.runs["evaluations"].tolist() == [100] * 9
    swarm, backtracking = contest.searches["pso"], contest.searches["ibsa"]
    assert all(
        np.array_equal(one.fitness[:8], other.fitness[:8]) for one, other in zip(swarm, backtracking, strict=True)
    )
    assert not np.array_equal(swarm[0].points[:8], swarm[1].points[:8])
    assert len({tuple(run.test.rows) for pairs in contest.entries.values() for _, run in pairs}) == 1


def test_redrawn_splits_differ_between_repeats_and_correct_the_test():
    (contest,) = compare(STUDY.with_comparison(redraw_split=True))
    rows = [[tuple(run.test.rows) for _, run in pairs] for pairs in contest.entries.values()]
    assert rows[0] == rows[1] == rows[2]
    assert len(set(rows[0])) == 3
    assert contest.overlap == pytest.approx(0.25)
    assert any("Nadeau" in source for source in methods(contest)[1])


def test_workers_change_no_number(contest):
    pd.testing.assert_frame_equal(numbers(compare(STUDY, jobs=2)[0]), numbers(contest), check_exact=True)


def test_more_repeats_and_optimisers_leave_the_earlier_tasks_as_they_were():
    before, after = (
        {task.fingerprint(SOURCE) for task in plan_comparison(study)}
        for study in (STUDY, STUDY.with_comparison(repeats=5, optimizers=["de", "grid", "ibsa", "pso"], margin=0.05))
    )
    assert before < after


def test_the_ablation_switches_off_one_change_at_a_time():
    study = STUDY.with_comparison(**EXPERIMENTS["ablation"], repeats=1, budget=200)
    assert len({searches[0].points.tobytes() for searches in compare(study)[0].searches.values()}) == 5


@pytest.mark.parametrize(
    ("fitness", "words"),
    [
        (
            [[1.0, 1.2, 1.5], [1.01, 1.21, 1.52], [0.99, 1.19, 1.49]],
            "PSO is ahead: its fitness is 17% lower than Improved BSA's",
        ),
        (
            [[1.0, 1.001, 1.5], [1.01, 1.009, 1.52], [0.99, 0.992, 1.49]],
            "between PSO and Improved BSA. PSO beats Grid by 33%",
        ),
        ([[1.0, 1.001, 1.002]] * 3, "more than chance, but too little to matter"),
        ([[1.0, 1.5, 1.1], [1.3, 1.0, 1.6], [1.1, 1.2, 1.0]], "could be chance"),
    ],
)
def test_the_verdict_weighs_chance_and_size(contest, fitness, words):
    invented = replace(contest)
    vars(invented)["logs"] = np.log(fitness)
    assert words in verdict(invented)


def test_two_repeats_are_too_few():
    assert verdict(compare(STUDY.with_comparison(repeats=2))[0]).startswith("Too few repeats")


def test_the_test_functions_need_no_data_and_expose_random_search():
    found = compare(
        STUDY.with_comparison(
            problem="functions", optimizers=["de", "random"], budget=2000, population=20, dimensions=4, repeats=6
        )
    )
    assert [contest.title for contest in found] == ["Sphere", "Rastrigin", "Rosenbrock"]
    assert verdict(found[0]).startswith("DE is ahead")


def test_narrowed_bounds_hold_the_best_point(contest):
    best = min(
        (search for group in contest.searches.values() for search in group), key=lambda search: search.best_fitness
    )
    for (low, high), value in zip(contest.narrowed().values(), best.best_point, strict=True):
        assert low < value < high < low + 2.5


def test_exported_text_stays_text():
    names = ["=1+1", "{=A1}", "@x", "-2+3", "-1.5%", "a_b & 5% $x$ \\input"]
    table = pd.DataFrame({"=SUM(A1)": names, "value": -1.5})
    assert pd.read_csv(io.BytesIO(exports.to_csv(table)))["'=SUM(A1)"].tolist()[:5] == [
        "'=1+1",
        "{=A1}",
        "'@x",
        "'-2+3",
        "-1.5%",
    ]
    pd.testing.assert_frame_equal(
        pd.read_excel(io.BytesIO(exports.to_excel({"sheet": table})), engine="calamine"), table
    )
    assert r"a\_b \& 5\% \$x\$ \textbackslash{}input & -1.5 \\" in exports.to_latex(table).decode()


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def test_a_cluster_gives_the_local_numbers_though_a_worker_is_killed(tmp_path):
    study, port = STUDY.with_comparison(repeats=6, budget=400), free_port()
    address = f"tcp://127.0.0.1:{port}"
    with ExitStack() as stack:

        def start(program, *arguments):
            command = [
                sys.executable,
                "-m",
                f"distributed.cli.dask_{program}",
                *arguments,
                "--host",
                "127.0.0.1",
                "--no-dashboard",
            ]
            process = stack.enter_context(
                subprocess.Popen(
                    [*command, "--dashboard-address", "127.0.0.1:0"], cwd=tmp_path, stderr=subprocess.DEVNULL
                )
            )
            stack.callback(process.kill)
            return process

        scheduler = start("scheduler", "--port", str(port))
        doomed, survivor = (start("worker", address, "--nthreads", "1", "--no-nanny") for _ in range(2))
        with Client(address, timeout=90) as client:
            client.wait_for_workers(2, timeout=90)
            (remote,) = compare(study, scheduler=address, on_run=doomed.kill)
            done = client.run(lambda dask_worker: dask_worker.state.executed_count)
        assert (doomed.poll() is not None, survivor.poll()) == (True, None)
        assert sum(done.values()) >= 8
        # One thread is left. If joblib did the work here instead, the scheduler's death would go unnoticed.
        with pytest.raises(InputError, match="was lost"):
            compare(study, scheduler=address, on_run=scheduler.kill)
    pd.testing.assert_frame_equal(numbers(remote), numbers(compare(study)[0]), check_exact=True)


def test_an_unreachable_scheduler_is_named():
    address = f"tcp://127.0.0.1:{free_port()}"
    with pytest.raises(InputError, match=f"{address} cannot be reached"):
        compare(STUDY, scheduler=address)


def test_an_optimum_on_a_bound_is_pointed_out():
    (pressed,) = compare(STUDY.with_model("lssvm", bounds={"gam": (-2, -1)}))
    assert "lies on a bound of 'gam'" in str(pressed.notes()[0])


def test_a_workbook_keeps_numbers_dates_text_and_gaps():
    days = pd.to_datetime(["2024-02-29 13:30", None, "2024-03-01 00:00"])
    table = pd.DataFrame({"n": [1.25, np.nan, -3e-9], "day": days, "text": ["{=1+1}", "007", None]}, index=[5, 5, 2])
    back = pd.read_excel(io.BytesIO(exports.to_excel({"Sheet": table})), engine="calamine")
    pd.testing.assert_frame_equal(back, table.reset_index(drop=True), check_dtype=False)
