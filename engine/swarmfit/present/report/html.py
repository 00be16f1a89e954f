"""One HTML file that opens offline, with the dashboard's own charts."""

import datetime
import platform
from collections.abc import Iterator
from importlib.metadata import version
from importlib.resources import files
from typing import Any

import plotly.graph_objects as go
from jinja2 import Environment
from plotly.offline import get_plotlyjs

from swarmfit.notes import sentences
from swarmfit.present import contest_tables, findings, interval_tables, recommending, tables, terms, verdict
from swarmfit.present.charts import accuracy, designing, intervals, optimizers, tuning
from swarmfit.present.charts.style import CONFIG, MODEL_COLOURS, for_paper, thinning_note
from swarmfit.present.methods_text import methods
from swarmfit.search.objectives import FITNESSES
from swarmfit.study.comparison.contest import contests
from swarmfit.study.results import Results
from swarmfit.study.settings_file import Origin, SettingsFile
from swarmfit.tuning.baselines import BASELINES
from swarmfit.use.design.recipes import Recipes
from swarmfit.words import joined

Block = tuple[str, Any]
LEVEL = 0.95


def to_html(
    results: Results | None, comparison: Results | None = None, caveat: str = "", recipes: Recipes | None = None
) -> bytes:
    first = results or comparison
    assert first is not None, "a report needs results"
    blocks = [
        *([("finding", caveat)] if caveat else ()),
        *(_recommendation(recipes) if recipes else ()),
        *(_targets(results) if results else ()),
        *(_comparison(comparison, results) if comparison else ()),
        *_settings(first),
    ]
    page = Environment(autoescape=True).from_string(
        files(__package__).joinpath("page.html").read_text(encoding="utf-8")
    )
    subtitle = f"From {first.source.name}. Made with Swarmfit on {datetime.date.today()}."
    return page.render(
        title=f"Predicting {joined(first.study.data.targets)}", subtitle=subtitle, blocks=blocks, plotly=get_plotlyjs()
    ).encode()


def _chart(title: str, figure: go.Figure) -> Block:
    return "chart", (title, for_paper(figure).to_html(full_html=False, include_plotlyjs=False, config=CONFIG))


def _recommendation(recipes: Recipes) -> Iterator[Block]:
    yield "finding", recommending.headline(recipes)
    yield "text", f"{recommending.goal_text(recipes.goal)} {recommending.against_measured(recipes)}"
    yield _chart("The recipes", designing.recipes_chart(recipes))
    yield "table", ("The leading ones in full", recommending.recipe_table(recipes, recommending.leading(recipes)))
    yield "list", sentences(recipes.notes)
    yield "quiet", recommending.GUARDED if recipes.chances is not None else ""
    yield "section", "The model behind it"


def _targets(results: Results) -> Iterator[Block]:
    several = len(results.by_target) > 1
    if several:
        yield "table", ("All targets", tables.target_table(results))
    for name, view in results.by_target.items():
        if several:
            yield "target", name
        yield from _study(view)


def _study(results: Results) -> Iterator[Block]:
    target, (task, run) = results.study.data.target, results.best(tuned_only=True)
    tuned = accuracy.shown(results.tuned, "test")
    (best,) = accuracy.shown([(task, run)], "test")
    yield "finding", findings.headline(results)
    yield "text", findings.behind_the_headline(results)
    yield "text", findings.trust(run, "test", LEVEL, target)
    yield "section", "The data"
    yield "text", findings.split(results)
    yield "list", sentences(results.notes()) or ["The checks found nothing, and no row or column was changed."]

    yield "section", "How the models compare"
    if (repeated := results.cross_validation) is not None:
        yield (
            "table",
            ("Repeated cross-validation, with its range", tables.cross_validation_table(repeated, results.labels)),
        )
    yield "table", ("Test rows", tables.score_table(results, ["test"]).drop(columns="Rows"))
    yield (
        "table",
        ("Validation rows, which chose the model", tables.score_table(results, ["validation"]).drop(columns="Rows")),
    )
    meanings = terms.SCORES | {
        other.label: BASELINES[other.method].about for other, _ in results.finished if other.baseline
    }
    yield "terms", meanings
    yield _chart("Predicted against actual, on test rows", accuracy.predicted_against_actual(tuned, target))

    if figure := tuning.importance(results.tuned, target):
        yield _chart("Importance of each input", figure)
        yield "quiet", terms.IMPORTANCE

    yield "section", "How far to trust it"
    yield _chart(
        f"Test rows with the 95% intervals of {task.label}",
        intervals.ordered_intervals(best, LEVEL, target, results.clock),
    )
    yield "quiet", thinning_note(len(best.predicted.rows))
    yield _chart("Coverage at every level", intervals.calibration_curve(tuned))
    yield (
        "table",
        (
            "Errors by predicted value",
            interval_tables.bin_text(
                [task.label], interval_tables.bin_tables(results, [best.predicted], "predicted")
            ).drop(columns="Model"),
        ),
    )
    if len(doubtful := interval_tables.doubtful_rows(results, best.predicted, LEVEL)):
        yield (
            "table",
            (
                f"Test rows to treat with care ({len(doubtful):,} in all)",
                interval_tables.doubtful_text(doubtful.head(10)),
            ),
        )

    for task, run in results.tuned:
        if report := run.report:
            colour = MODEL_COLOURS[task.method]
            yield "section", f"What {task.label} found"
            yield "text", terms.MODELS[task.settings.model]
            yield "list", sentences(report.advice)
            yield "table", ("The model's form", tables.choice_table(report, task.settings.model))
            yield _chart(
                "The search",
                tuning.convergence(
                    report.search.spent, report.search.curve, FITNESSES[task.settings.chosen("fitness")].label, colour
                ),
            )
            if report.relevance:
                yield _chart("Relevance of the inputs", tuning.relevance(report.relevance, colour))
            yield "folded", ("Hyperparameters", tables.found_table(report))


def _comparison(comparison: Results, results: Results | None) -> Iterator[Block]:
    said = results.notes() if results else []
    for contest in contests(comparison):
        paragraph, sources = methods(contest)
        yield "section", f"Optimisers compared on {contest.title}"
        if (
            contest.on_data
            and results
            and (results.source.digest, results.study.data) != (comparison.source.digest, comparison.study.data)
        ):
            yield (
                "text",
                f"This comparison was run on {comparison.source.name}, with other rows or columns than the models "
                "above.",
            )
        yield "finding", verdict.verdict(contest)
        yield "text", verdict.on_new_rows(contest)
        yield (
            "table",
            ("Mean ± standard deviation over repeats", contest_tables.summary_text(contest, contest.baseline)),
        )
        yield _chart("Convergence", optimizers.convergence(contest, by_seconds=False))
        yield _chart("Pair by pair", optimizers.pairwise_map(contest))
        yield "quiet", verdict.PAIRWISE
        yield "text", paragraph
        yield "list", [*sentences(note for note in contest.notes() if note not in said), *sources]


def _settings(results: Results) -> Iterator[Block]:
    libraries = ", ".join(
        f"{name} {version(name)}" for name in ("swarmfit", "numpy", "scipy", "pandas", "scikit-learn")
    )
    yield "section", "Settings, seeds and versions"
    yield "quiet", f"Python {platform.python_version()}, {libraries}."
    origin = Origin(file=results.source.name, digest=results.source.digest)
    yield "code", SettingsFile(table=origin, study=results.study).to_toml().decode().partition("\n")[2]
