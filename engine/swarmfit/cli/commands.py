"""What the commands do."""

from swarmfit.cli.output import carry_out, out, print_json, print_notes, print_results, print_table
from swarmfit.study.contest import contests
from swarmfit.study.contest_tables import summary_text
from swarmfit.study.results import Results
from swarmfit.study.source import Source
from swarmfit.study.spec import Study
from swarmfit.study.tasks import plan, plan_comparison
from swarmfit.study.verdict import on_new_rows, verdict


def compare(source: Source, study: Study, jobs: int, scheduler: str | None, as_json: bool) -> None:
    results = carry_out(source, study, plan_comparison(study), jobs, scheduler)
    found = contests(results)
    verdicts = [
        f"{contest.title}: " * (len(found) > 1) + f"{verdict(contest)} {on_new_rows(contest)}".strip()
        for contest in found
    ]
    if as_json:
        runs = [run for contest in found for run in contest.runs.to_dict("records")]
        print_json({"verdict": " ".join(verdicts), "runs": runs, "notes": results.notes()})
        return
    for contest, sentence in zip(found, verdicts, strict=True):
        out.print(sentence, soft_wrap=True)
        print_table(summary_text(contest, contest.labels[-1]))
    print_notes(results.notes())


def fit(source: Source, study: Study, jobs: int, as_json: bool) -> None:
    results = carry_out(source, study, plan(source, study, baselines=("mean", "linear", "last")), jobs)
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
        "scheme": task.data.validation,
        **run.parts["test"].scores,
        **_repeated(results, task.label),
        "test": run.parts["test"].scores,
        "baselines": {
            other.key.model: its.parts["test"].scores for other, its in results.finished if other.is_baseline
        },
        "validation": run.parts["validation"].scores,
        "hyperparameters": run.report.hyperparameters,
        "evaluations": run.report.evaluations,
        "seconds": run.seconds,
        "notes": [*results.notes(), *run.report.advice],
    }


def _repeated(results: Results, label: str) -> dict[str, object]:
    """For a small table, the headline scores are those of repeated cross-validation."""
    if (repeated := results.cross_validation) is None:
        return {}
    scores = repeated[repeated["model"] == label].drop(columns="model")
    ranges = {name: [scores[name].min(), scores[name].max()] for name in scores.columns}
    return {name: scores[name].mean() for name in scores.columns} | {"cross_validation_range": ranges}
