"""What the commands do."""

from pathlib import Path

from swarmfit.cli.output import carry_out, print_json, print_results
from swarmfit.data.reader import read_table
from swarmfit.study.results import Results
from swarmfit.study.source import Source
from swarmfit.study.spec import Study
from swarmfit.study.suggest import suggest
from swarmfit.study.tasks import plan


def fit(file: Path, target: str | None, model: str, preset: str, seed: int, jobs: int, as_json: bool) -> None:
    table = read_table(file)
    source = Source(file.name, table.frame, tuple(table.notes))
    study = Study.checked({"data": suggest(source, target), "models": [model], "seed": seed})
    study = study.with_both_models(preset=preset)
    results = carry_out(source, study, plan(study, baselines=("mean", "linear")), jobs)
    if as_json:
        print_json(_summary(results))
    else:
        print_results(results)


def _summary(results: Results) -> dict[str, object]:
    task, run = results.best(tuned_only=True)
    assert run.report is not None
    return {
        "rows": len(results.dataset.train) + len(results.dataset.test),
        "test_rows": len(results.dataset.test),
        "target": task.key.target,
        "inputs": task.data.inputs,
        "model": task.key.model,
        "preset": task.settings.preset,
        **run.parts["test"].scores,
        "validation": run.parts["validation"].scores,
        "hyperparameters": run.report.hyperparameters,
        "evaluations": run.report.evaluations,
        "seconds": run.seconds,
        "notes": [*results.notes(), *run.report.advice],
    }
