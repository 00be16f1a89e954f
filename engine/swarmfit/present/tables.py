"""Results as tables of text, for the pages, the command and the report alike."""

from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np
import pandas as pd

from swarmfit.models.form import Form
from swarmfit.models.kernels import KERNELS, kernel_label
from swarmfit.study.results import Results
from swarmfit.study.runs import Part
from swarmfit.tuning.report import Report
from swarmfit.words import figure, joined, listing

STAGES = {"first_population": "First population", "searched": "After the search", "refined": "After refinement"}
SOLVERS = {"exact": "Exact", "subsets": "Exact, tuned on subsets", "neighbours": "Nearest neighbours"}


def percent(share: float) -> str:
    return f"{share:.1%}" if np.isfinite(share) else "n/a"


# Each score's heading, its text, and a key by which the best sorts first.
SCORES: dict[str, tuple[str, Callable[[float], str], Callable[[pd.Series], pd.Series]]] = {
    "rmse": ("RMSE", figure, lambda values: values),
    "mae": ("MAE", figure, lambda values: values),
    "mape": ("MAPE", lambda value: percent(value / 100), lambda values: values),
    "r2": ("R²", lambda value: f"{value:z.3f}" if abs(value) < 100 else figure(value), lambda values: -values),
    "coverage": ("95% coverage", percent, lambda values: (values - 0.95).abs()),
    "seconds": ("Time", lambda value: f"{value:.2f} s", lambda values: values),
}


def score_table(results: Results, parts: Sequence[Part], sort_by: str = "rmse") -> pd.DataFrame:
    """Models in order of one score, on the last of the parts."""
    scores = results.scores()
    scores = scores[scores["rows"].isin(parts)]
    order = scores[scores["rows"] == parts[-1]].sort_values(sort_by, key=SCORES[sort_by][2], kind="stable")["model"]
    scores = scores.set_index("model").loc[order].reset_index()
    texts = {heading: scores[name].map(written) for name, (heading, written, _) in SCORES.items()}
    return pd.DataFrame(
        {"Model": scores["model"].map(results.labels), "Rows": scores["rows"].str.capitalize(), **texts}
    )


def cross_validation_table(repeated: pd.DataFrame, labels: Mapping[str, str]) -> pd.DataFrame:
    """The mean over shuffles, and its range."""
    rows = []
    for method, scores in sorted(repeated.groupby("model"), key=lambda group: group[1]["rmse"].mean()):
        row = {"Model": labels[str(method)]}
        for name in ("rmse", "mae", "r2"):
            heading, written, _ = SCORES[name]
            row[heading] = (
                f"{written(scores[name].mean())} ({written(scores[name].min())} to {written(scores[name].max())})"
            )
        rows.append(row)
    return pd.DataFrame(rows)


def target_table(results: Results) -> pd.DataFrame:
    """Each target's tuned models side by side, on test rows or, for a small table, in repeated cross-validation."""
    rows = []
    for target, view in results.by_target.items():
        row = {"Target": target}
        for task, run in view.tuned:
            repeated = view.repeated_scores(task.method)
            scores = run.parts["test"].scores if repeated is None else repeated.mean()
            single = " (one split)" if repeated is None and view.cross_validation is not None else ""
            row[task.label] = f"RMSE {figure(scores['rmse'])}, R² {scores['r2']:z.3f}{single}"
        rows.append(row | {"Best on validation": view.best()[0].label})
    return pd.DataFrame(rows).fillna("")


def race_table(report: Report) -> pd.DataFrame:
    return pd.DataFrame(
        {"Kernel": KERNELS[name].label, "Validation RMSE": figure(rmse)} for name, rmse in report.race.items()
    )


def found_table(report: Report) -> pd.DataFrame:
    marks = {-1: " ▼ on its bound", 0: "", 1: " ▲ on its bound"}
    return pd.DataFrame(
        {
            "Parameter": dimension.label,
            "Value": figure(dimension.real(value)) + marks[dimension.side(value)],
            "Bounds": f"{dimension.real(dimension.low):g} to {dimension.real(dimension.high):g}"
            if np.isfinite(dimension.low)
            else "",
        }
        for dimension, value in report.found
    )


def choice_table(report: Report, model: str) -> pd.DataFrame:
    rows = []
    for lead in report.members[:1]:
        form, power, scales = lead.form, lead.vector[-1], {True: "One for each input", False: "One for all inputs"}
        bends = zip(form.bends, lead.vector[form.places("bend")], strict=True)
        strong = [report.inputs[column] for (column, _, _), size in bends if abs(size) > 0.5]
        warping = f"Learned; strong on {listing(strong)}" if strong else "Learned; mild"
        transform = "Log" if power == 0 else f"Box-Cox, power {power:.2f}"
        blend = ", ".join(f"{member.weight:.0%} {_kind(member.form)}" for member in report.members)
        rows = [
            ("Kernel", " + ".join(map(kernel_label, form.term_ids)) or "None", "RBF"),
            ("Length scales", scales[form.per_input], scales[model == "gpr"]),
            ("Input warping", warping if form.bends else "None", "None"),
            ("Target transform", transform if form.transform else "None", "None"),
            ("Trend", "Quadratic" if form.quadratic else "Linear" if form.trend else "None", "None"),
            *_further_features(form),
            ("Gross outliers", f"{report.outliers or 'None'} set aside", "None set aside"),
            ("Solver", SOLVERS[report.solver], "Exact"),
            ("Models blended", blend if len(report.members) > 1 else "One", "One"),
        ]
    return pd.DataFrame(rows, columns=["Feature", "Chosen", "Textbook recipe"])


def _further_features(form: Form) -> Iterator[tuple[str, str, str]]:
    if form.amplifying:
        yield "Size of effects", "Follows the inputs", "Even"
    if form.uneven:
        yield "Noise", "Follows the inputs", "Even"
    if form.wander:
        yield "Wanders in time", joined(part.replace("_", " ") for part in form.wander.parts).capitalize(), "Nothing"


def _kind(form: Form) -> str:
    if not form.kernels:
        kinds = {"quadratic": form.quadratic, "linear": form.trend, "sloping": form.places("slope")}
        return next((kind for kind, applies in kinds.items() if applies), "level")
    if form.turn:
        return "own-past"
    if form.amplifying or form.levels:
        return "uneven" if form.uneven else "supple"
    return "rich" if len(form.kernels) > 1 else "warped" if form.bends else "plain" if form.per_input else "one-scale"


def gain_table(report: Report) -> pd.DataFrame:
    gains = report.gains
    return pd.DataFrame(
        {
            "Stage": STAGES[gain.stage],
            "Leave-one-out RMSE": figure(gain.rmse),
            "Change": f"{gain.rmse / before.rmse - 1:+.1%}" if before and before.rmse else "",
            "Log likelihood gained": f"{gain.log_likelihood - before.log_likelihood:+,.1f}" if before else "",
        }
        for before, gain in zip((None, *gains), gains, strict=False)
    )
