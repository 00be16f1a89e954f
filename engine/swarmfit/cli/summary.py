"""A study as the one object that --json prints."""

from swarmfit.search.space import label_of
from swarmfit.study.results import Results


def summary(results: Results) -> dict[str, object]:
    task, run = results.best(tuned_only=True)
    assert run.report is not None
    return {
        "rows": len(results.dataset.train) + len(results.dataset.test),
        "test_rows": len(results.dataset.test),
        "target": task.target,
        "inputs": task.data.inputs,
        "model": task.method,
        "preset": task.settings.preset,
        "scheme": task.data.validation,
        **run.parts["test"].scores,
        **_repeated(results, task.method),
        "test": run.parts["test"].scores,
        "models": {other.method: its.parts["test"].scores for other, its in results.finished},
        "validation": run.parts["validation"].scores,
        **_by_kind(results),
        "hyperparameters": {label_of(key): value for key, value in run.report.hyperparameters.items()},
        "importance": run.importance,
        "front": [subset._asdict() for subset in run.report.front],
        "kernel_race": run.report.race,
        "evaluations": run.report.evaluations,
        "seconds": run.seconds,
    }


def _by_kind(results: Results) -> dict[str, object]:
    """Where rows come in groups: the scores for new groups, and for more rows of known ones."""
    task, run = results.best(tuned_only=True)
    if run.other_kind is None:
        return {}
    names = ["new_groups", "known_groups"][:: 1 if task.data.validation == "groups" else -1]
    return dict(
        zip(names, (run.parts["test"].scores | _repeated(results, task.method), run.other_kind.scores), strict=True)
    )


def _repeated(results: Results, method: str) -> dict[str, object]:
    """For a small table, the headline scores are those of repeated cross-validation."""
    if (scores := results.repeated_scores(method)) is None:
        return {}
    ranges = {name: [scores[name].min(), scores[name].max()] for name in scores.columns}
    return {name: scores[name].mean() for name in scores.columns} | {"cross_validation_range": ranges}
