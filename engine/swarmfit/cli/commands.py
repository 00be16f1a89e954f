"""What the commands do."""

from dataclasses import replace
from pathlib import Path

from swarmfit.cli.output import carry_out, out, print_json, print_notes, print_results, print_table
from swarmfit.cli.summary import summary
from swarmfit.fitted.model import FittedModel
from swarmfit.formats.model_file import pack_models
from swarmfit.formats.writing import check_outputs, write_atomically
from swarmfit.present.contest_tables import summary_text
from swarmfit.present.verdict import on_new_rows, verdict
from swarmfit.study.checks.suggest import suggest
from swarmfit.study.comparison.contest import contests
from swarmfit.study.planning import plan, plan_comparison
from swarmfit.study.results import Results
from swarmfit.study.rivals import QUICK
from swarmfit.study.settings_file import SettingsFile
from swarmfit.study.source import Source
from swarmfit.study.spec import Study
from swarmfit.study.study_file import Saved, pack_study
from swarmfit.study.using import model_of, refit_task


def fit(
    source: Source, study: Study, jobs: int, as_json: bool, save: Path | None, refit: bool, report: Path | None
) -> None:
    results = carry_out(source, study, plan(source, study, baselines=QUICK), jobs)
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
    settings = SettingsFile.read(path)
    check_outputs([save, report], reads=[path, data, *settings.table.files(path.parent)])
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
        from swarmfit.present.report.html import to_html
        from swarmfit.present.report.workbook import to_workbook

        write_atomically(path, (to_workbook if path.suffix.lower() == ".xlsx" else to_html)(results, comparison))


def _print(results: Results | None, comparison: Results | None, as_json: bool) -> None:
    views, found = list(results.by_target.values()) if results else [], contests(comparison) if comparison else []
    verdicts = [f"{verdict(contest)} {on_new_rows(contest)}".strip() for contest in found]
    if len(found) > 1:
        verdicts = [f"{contest.title}: {sentence}" for contest, sentence in zip(found, verdicts, strict=True)]
    notes = [note for view in views for note in view.notes()] + [note for each in found for note in each.notes()]
    notes += [advice for view in views for _, run in view.tuned if run.report for advice in run.report.advice]
    notes = list(dict.fromkeys(notes))

    if as_json:
        content = summary(views[0]) if views else {}
        if len(views) > 1:
            content["targets"] = list(map(summary, views))
        if found:
            content["verdict"] = " ".join(verdicts)
            content["runs"] = [run for contest in found for run in contest.runs.to_dict("records")]
        print_json(content | {"notes": notes})
        return
    for view in views:
        print_results(view)
    for contest, sentence in zip(found, verdicts, strict=True):
        out.print(sentence, soft_wrap=True)
        print_table(summary_text(contest, contest.baseline))
    print_notes(notes)
