"""Every table of a study, and its predictions, as an Excel workbook."""

import pandas as pd

from swarmfit.notes import sentences
from swarmfit.present import contest_tables, exports, findings, interval_tables, recommending, tables, verdict
from swarmfit.present.methods_text import methods
from swarmfit.search.space import label_of
from swarmfit.study.comparison.contest import contests
from swarmfit.study.results import Results
from swarmfit.use.design.recipes import Recipes


def to_workbook(
    results: Results | None, comparison: Results | None = None, caveat: str = "", recipes: Recipes | None = None
) -> bytes:
    views = list(results.by_target.values()) if results else []
    sheets = {"Read this first": exports.lines("Caution", [caveat])} if caveat else {}
    if recipes:
        said = [recommending.headline(recipes), recommending.goal_text(recipes.goal), *sentences(recipes.notes)]
        sheets |= {"Recommendation": exports.lines("Recommendation", said), "Recipes": recipes.table}
    sheets |= {"Targets": tables.target_table(results)} if results and len(views) > 1 else {}
    for number, view in enumerate(views, 1):
        suffix = f" {number}" if len(views) > 1 else ""
        sheets |= {name + suffix: table for name, table in _study(view).items()}
    for contest in contests(comparison) if comparison else ():
        paragraph, sources = methods(contest)
        sheets[f"{contest.title} verdict"] = exports.lines(
            "Verdict and methods", [verdict.verdict(contest), paragraph, *sources]
        )
        sheets[f"{contest.title} optimisers"] = contest_tables.summary(contest, contest.baseline)
        sheets[f"{contest.title} runs"] = contest.runs
    return exports.to_excel(sheets)


def _study(results: Results) -> dict[str, pd.DataFrame]:
    labels = [task.label for task, _ in results.tuned]
    tests = [run.parts["test"] for _, run in results.tuned]
    found = [
        {"model": task.label, "parameter": label_of(name), "value": value}
        for task, run in results.tuned
        for name, value in (run.report.hyperparameters if run.report else {}).items()
    ]
    sheets = {
        "Findings": exports.lines(
            "Findings and notes", [findings.headline(results), findings.split(results), *sentences(results.notes())]
        ),
        "Scores": results.scores().replace({"model": results.labels}),
        "Predictions": _predictions(results),
        "Errors by bin": pd.concat(
            interval_tables.bin_tables(results, tests, "predicted"), keys=labels, names=["model"]
        ).reset_index(level=0),
        "Importance": pd.DataFrame({task.label: run.importance for task, run in results.finished}).reset_index(
            names="input"
        ),
        "Hyperparameters": pd.DataFrame(found),
    }
    if (repeated := results.cross_validation) is not None:
        sheets["Cross-validation"] = repeated.replace({"model": results.labels})
    return sheets


def _predictions(results: Results) -> pd.DataFrame:
    """Only held-out predictions: for a training row, that of the validation fold which left it out."""
    parts, written = [], results.source.as_written
    for part in ("test", "validation"):
        rows = results.tuned[0][1].parts[part].rows
        table = pd.DataFrame({"Row": rows + 1, "Held out for": part})
        for task, run in results.tuned:
            table[task.label] = run.parts[part].distribution.mean
            table[[f"{task.label} lower 95%", f"{task.label} upper 95%"]] = run.parts[part].distribution.interval()
        parts.append(pd.concat([table, written.iloc[rows].reset_index(drop=True)], axis=1))
    return pd.concat(parts, ignore_index=True)
