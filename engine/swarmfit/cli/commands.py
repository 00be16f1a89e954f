"""What the commands do."""

from dataclasses import replace
from pathlib import Path

from swarmfit.cli.output import carry_out, out, print_json, print_notes, print_results, print_table, require_folders
from swarmfit.estimators.model import FittedModel, pack_models
from swarmfit.storage.container import write_atomically
from swarmfit.study.contest import contests
from swarmfit.study.contest_tables import summary_text
from swarmfit.study.results import Results
from swarmfit.study.settings_file import SettingsFile
from swarmfit.study.source import Source
from swarmfit.study.spec import Study
from swarmfit.study.study_file import Saved, pack_study
from swarmfit.study.suggest import suggest
from swarmfit.study.tasks import plan, plan_comparison
from swarmfit.study.using import model_of, refit_task
from swarmfit.study.verdict import on_new_rows, verdict


def fit(
    source: Source, study: Study, jobs: int, as_json: bool, save: Path | None, refit: bool, report: Path | None
) -> None:
    require_folders(save, report)
    results = carry_out(source, study, plan(source, study, baselines=("mean", "linear", "last")), jobs)
    if save:
        write_atomically(save, pack_models(*(_model(view, refit, jobs) for view in results.by_target.values())))
    _write_report(report, results, None)
    _print(results, None, as_json)


def compare(source: Source, study: Study, jobs: int, scheduler: str | None, as_json: bool) -> None:
    _print(None, carry_out(source, study, plan_comparison(study), jobs, scheduler), as_json)


def run(
    path: Path,
    data: Path | None,
    save: Path | None,
    report: Path | None,
    scheduler: str | None,
    jobs: int,
    as_json: bool,
) -> None:
    require_folders(save, report)
    settings = SettingsFile.read(path)
    source, study = settings.source(path.parent, data), settings.study
    if settings.table.digest not in (None, source.digest):
        source = replace(
            source, notes=(*source.notes, "The table differs from the one that these settings were saved with.")
        )
    suggest(source, study.data.target)  # for its checks
    results = carry_out(source, study, plan(source, study), jobs)
    comparison = carry_out(source, study, plan_comparison(study), jobs, scheduler) if settings.compare else None
    if save:
        write_atomically(
            save,
            pack_study(Saved(source, study, {"tuning": results} | ({"comparison": comparison} if comparison else {}))),
        )
    _write_report(report, results, comparison)
    _print(results, comparison, as_json)


def _model(results: Results, refit: bool, jobs: int) -> FittedModel:
    if refit:
        results = carry_out(
            results.source, results.study.with_data(part="all"), [refit_task(results.best(tuned_only=True)[0])], jobs
        )
    return model_of(results, *results.best(tuned_only=True))


def _write_report(path: Path | None, results: Results, comparison: Results | None) -> None:
    if path:
        from swarmfit.report.html import to_html
        from swarmfit.report.workbook import to_workbook

        write_atomically(path, (to_workbook if path.suffix.lower() == ".xlsx" else to_html)(results, comparison))


def _print(results: Results | None, comparison: Results | None, as_json: bool) -> None:
    found = contests(comparison) if comparison else []
    verdicts = [
        f"{contest.title}: " * (len(found) > 1) + f"{verdict(contest)} {on_new_rows(contest)}".strip()
        for contest in found
    ]
    views = list(results.by_target.values()) if results else []
    notes = list(dict.fromkeys(note for each in (*views, comparison) if each for note in each.notes()))
    notes += [advice for _, run in (results.tuned if results else ()) if run.report for advice in run.report.advice]
    if as_json:
        runs = [run for contest in found for run in contest.runs.to_dict("records")]
        print_json(
            (_summary(views[0]) if views else {})
            | ({"targets": list(map(_summary, views))} if len(views) > 1 else {})
            | ({"verdict": " ".join(verdicts), "runs": runs} if found else {})
            | {"notes": notes}
        )
        return
    for view in views:
        print_results(view)
    for contest, sentence in zip(found, verdicts, strict=True):
        out.print(sentence, soft_wrap=True)
        print_table(summary_text(contest, contest.labels[-1]))
    print_notes(notes)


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
        "models": {other.key.model: its.parts["test"].scores for other, its in results.finished},
        "validation": run.parts["validation"].scores,
        "hyperparameters": run.report.hyperparameters,
        "importance": run.importance,
        "front": [subset._asdict() for subset in run.report.front],
        "kernel_race": run.report.race,
        "evaluations": run.report.evaluations,
        "seconds": run.seconds,
    }


def _repeated(results: Results, label: str) -> dict[str, object]:
    """For a small table, the headline scores are those of repeated cross-validation."""
    if (repeated := results.cross_validation) is None or label not in set(repeated["model"]):
        return {}
    scores = repeated[repeated["model"] == label].drop(columns="model")
    ranges = {name: [scores[name].min(), scores[name].max()] for name in scores.columns}
    return {name: scores[name].mean() for name in scores.columns} | {"cross_validation_range": ranges}
