import time

import psutil
import pytest

from swarmfit.data.examples import reference_problem
from swarmfit.errors import InputError
from swarmfit.jobs.limits import Limits
from swarmfit.jobs.runner import LONGEST_QUEUE, Runner
from swarmfit.present.findings import headline
from swarmfit.study.checks.suggest import suggest
from swarmfit.study.planning import plan
from swarmfit.study.source import Source
from swarmfit.study.spec import Study

SOURCE = Source("reference", reference_problem(200))
QUICK = Study(data=suggest(SOURCE)).with_both_models(preset="fast")
ENDLESS = QUICK.with_both_models(preset="classic", population=200, generations=2000)


@pytest.fixture(scope="module")
def runner():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LOKY_MAX_CPU_COUNT", "2")
        return Runner()


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "the job hangs"
        time.sleep(0.02)


def finish(runner, study, source=SOURCE):
    job = runner.submit(source, study, plan(source, study))
    wait_for(lambda: not job.active)
    return job


def test_an_identical_run_comes_from_the_cache_and_any_change_does_not(runner):
    first = finish(runner, QUICK)
    assert (first.state, first.cached, first.fraction) == ("done", 0, 1)
    again = runner.submit(Source("a copy", SOURCE.frame.copy()), QUICK, plan(SOURCE, QUICK))
    assert again.state == "done"
    assert again.results.runs == first.results.runs

    assert finish(runner, QUICK.with_model("lssvm", folds=3)).cached == len(first.tasks) - 1
    edited = Source("edited", SOURCE.frame.copy())
    edited.frame.iloc[117, 1] += 1e-9
    assert finish(runner, QUICK, edited).cached == 0
    assert not first.results.answers(edited, plan(SOURCE, QUICK))


def test_a_cancel_keeps_the_best_so_far_and_is_not_cached(runner):
    job = runner.submit(SOURCE, ENDLESS, plan(SOURCE, ENDLESS))
    wait_for(lambda: job.curves)
    job.cancel()
    wait_for(lambda: not job.active)
    ((task, run),) = job.results.tuned
    assert job.state == "cancelled"
    assert run.report.search.best_fitness == job.curves[task.key][-1][1]
    assert run.parts["test"].scores["r2"] > 0.5

    again = runner.submit(SOURCE, ENDLESS, plan(SOURCE, ENDLESS))
    assert task in again.missing
    again.cancel()
    wait_for(lambda: not again.active)


def test_a_job_whose_process_dies_fails_alone_and_leaves_no_workers(runner):
    job = runner.submit(SOURCE, ENDLESS, plan(SOURCE, ENDLESS))
    wait_for(lambda: job.curves)
    child = psutil.Process(job._child._process.pid)
    workers = child.children()
    child.kill()
    wait_for(lambda: not job.active)
    assert job.state == "failed"
    assert "memory" in job.error
    wait_for(lambda: not any(worker.is_running() and worker.status() != psutil.STATUS_ZOMBIE for worker in workers))
    assert finish(runner, QUICK.changed(seed=1)).state == "done"


def test_bad_input_fails_a_job_with_its_cause(runner):
    job = finish(runner, QUICK.with_both_models(target_transform="log"))
    assert job.state == "failed"
    assert "above zero" in job.error


def test_jobs_queue_in_turn_and_an_abandoned_one_ends(runner):
    tasks = plan(SOURCE, ENDLESS)
    first, second = (
        runner.submit(SOURCE, ENDLESS, tasks),
        runner.submit(SOURCE, ENDLESS, tasks, limits=Limits(unwatched_seconds=1)),
    )
    others = [runner.submit(SOURCE, ENDLESS, tasks) for _ in range(LONGEST_QUEUE - 1)]
    assert runner.jobs_ahead(others[0]) == 2
    with pytest.raises(InputError, match="queue is full"):
        runner.submit(SOURCE, ENDLESS, tasks)
    wait_for(lambda: second.state == "cancelled")
    for job in others:
        job.cancel()

    wait_for(lambda: first.curves)
    first.limits = Limits(seconds=0.1)
    wait_for(lambda: not first.active)
    assert "this server's limit" in first.error


def test_a_process_that_dies_while_idle_costs_the_next_job_nothing(runner):
    job = runner.submit(SOURCE, study := QUICK.changed(seed=2), plan(SOURCE, study))
    wait_for(lambda: job._child)
    child = job._child
    wait_for(lambda: not job.active)
    child.kill()
    assert finish(runner, QUICK.changed(seed=3)).state == "done"


def test_a_cancel_with_several_targets_keeps_the_models_that_are_done(runner):
    source = Source("two", SOURCE.frame.assign(z=SOURCE.frame["x1"] * SOURCE.frame["y"]))
    study = ENDLESS.changed(gpr=QUICK.gpr).with_data(other_targets=["z"])
    job = runner.submit(source, study, plan(source, study))
    wait_for(lambda: job.results.tuned)
    job.cancel()
    wait_for(lambda: not job.active)
    assert job.state == "cancelled"
    assert "PSO-GPR is typically within" in headline(job.results.by_target["y"])
