"""What the commands do."""

import shlex
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from swarmfit.cli.output import carry_out, out, print_json, print_notes, print_results, print_table
from swarmfit.cli.summary import summary
from swarmfit.errors import InputError
from swarmfit.formats.model_file import SavedModels, pack_models
from swarmfit.formats.writing import check_outputs, write_atomically
from swarmfit.notes import Note, note, sentences
from swarmfit.present.contest_tables import summary_text
from swarmfit.present.verdict import on_new_rows, verdict
from swarmfit.study.checks.suggest import suggest
from swarmfit.study.comparison.contest import contests
from swarmfit.study.comparison.planning import plan_comparison
from swarmfit.study.designing import recommendation
from swarmfit.study.planning import plan
from swarmfit.study.results import Results
from swarmfit.study.saving import Saved, pack_study
from swarmfit.study.settings_file import SettingsFile
from swarmfit.study.source import Source
from swarmfit.study.spec import Study
from swarmfit.tuning.baselines import BASELINES, QUICK
from swarmfit.use.design.goal import Goal
from swarmfit.words import listing


def fit(
    source: Source,
    study: Study,
    jobs: int,
    as_json: bool,
    save: Path | None,
    refit: bool,
    use: str | None,
    report: Path | None,
) -> None:
    tasks = plan(source, study, [name for name in BASELINES if name in QUICK or use in (name, "best")])
    if use not in (None, "best", *(methods := dict.fromkeys(task.key[1] for task in tasks))):
        raise InputError(f"--use takes 'best' or one of {listing(methods, 20)}, not {use!r}.")
    results = carry_out(source, study, tasks, jobs, refits=refit and save is not None)
    if save:
        views = results.by_target.values()
        models = [view.model(use if use in view.labels else view.best(tuned_only=not use)[0].method) for view in views]
        write_atomically(save, pack_models(SavedModels(tuple(models))))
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
        source = replace(source, notes=(*source.notes, note("table_differs")))
    suggest(source, study.data.target)  # for its checks
    results = carry_out(source, study, plan(source, study), jobs, refits=bool(save or settings.goal))
    comparison = carry_out(source, study, plan_comparison(study), jobs, scheduler) if settings.compare else None
    if save:
        every = {"tuning": results} | ({"comparison": comparison} if comparison else {})
        write_atomically(save, pack_study(Saved(source, study, every, goal=settings.goal)))
    _write_report(report, results, comparison, settings.goal)
    _print(results, comparison, as_json)


def _remedies(results: Results) -> Iterator[Note]:
    """Each open question, with the options that answer it the other way."""
    data = results.study.data
    for check in results.source.checks_for(data):
        if question := check.question(data):
            answer, option = ("so", "--keep") if check.is_heeded(data) else ("not", "--drop")
            options = " ".join(f"{option} {shlex.quote(name)}" for name in check.columns)
            yield note("answer_by", note=question, answer=answer, options=options)
    kinds = {each.kind for each in results.dataset.notes}
    yield from (note(f"undo_{kind}") for kind in ("code_as_missing", "blank_as_zero") if kind in kinds)


def _write_report(path: Path | None, results: Results, comparison: Results | None, goal: Goal | None = None) -> None:
    if path:
        from swarmfit.present.report.html import to_html
        from swarmfit.present.report.workbook import to_workbook

        write = to_workbook if path.suffix.lower() == ".xlsx" else to_html
        write_atomically(path, write(results, comparison, recipes=recommendation(results, goal)))


def _print(results: Results | None, comparison: Results | None, as_json: bool) -> None:
    views, found = list(results.by_target.values()) if results else [], contests(comparison) if comparison else []
    verdicts = [f"{verdict(contest)} {on_new_rows(contest)}".strip() for contest in found]
    if len(found) > 1:
        verdicts = [f"{contest.title}: {sentence}" for contest, sentence in zip(found, verdicts, strict=True)]
    notes = [each for view in views for each in view.notes()] + [each for one in found for each in one.notes()]
    notes += [each for view in views for each in _remedies(view)]
    notes += [advice for view in views for _, run in view.tuned if run.report for advice in run.report.advice]

    if as_json:
        content = summary(views[0]) if views else {}
        if len(views) > 1:
            content["targets"] = list(map(summary, views))
        if found:
            content["verdict"] = " ".join(verdicts)
            content["runs"] = [run for contest in found for run in contest.runs.to_dict("records")]
        print_json(content | {"notes": sentences(notes)})
        return
    for view in views:
        print_results(view)
    for contest, sentence in zip(found, verdicts, strict=True):
        out.print(sentence, soft_wrap=True)
        print_table(summary_text(contest, contest.baseline))
    print_notes(notes)
