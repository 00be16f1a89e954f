"""Results as tables of text, for the pages, the command and the report alike."""

from collections.abc import Callable, Sequence
from typing import Literal

import numpy as np
import pandas as pd

from swarmfit.analysis import metrics
from swarmfit.analysis.bins import by_bin, cut
from swarmfit.data.encoding import as_labels, as_numbers, kind_of
from swarmfit.estimators.report import Report
from swarmfit.models.kernels import KERNELS
from swarmfit.study.results import Results
from swarmfit.study.runs import Part, Predicted
from swarmfit.words import figure

# What to bin by: one of these two, or an input column's name in a tuple.
BinBy = Literal["actual", "predicted"] | tuple[str]

MOST_CATEGORY_BINS = 12
WIDE = 2.0  # an interval is unusually wide at this many times the median width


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
    return pd.DataFrame({"Model": scores["model"], "Rows": scores["rows"].str.capitalize(), **texts})


def cross_validation_table(repeated: pd.DataFrame) -> pd.DataFrame:
    """The mean over shuffles, and its range."""
    rows = []
    for label, scores in sorted(repeated.groupby("model"), key=lambda group: group[1]["rmse"].mean()):
        row = {"Model": label}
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
        row, repeated = {"Target": target}, view.cross_validation
        for task, run in view.tuned:
            own = None if repeated is None else repeated[repeated["model"] == task.label]
            scores = run.parts["test"].scores if own is None or own.empty else own.mean(numeric_only=True)
            single = " (one split)" * (own is not None and own.empty)
            row[task.label] = f"RMSE {figure(scores['rmse'])}, R² {scores['r2']:z.2f}{single}"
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


def choice_table(report: Report) -> pd.DataFrame:
    return pd.DataFrame(report.choices, columns=["Feature", "Chosen", "Textbook recipe"])


def gain_table(report: Report) -> pd.DataFrame:
    gains = report.gains
    return pd.DataFrame(
        {
            "Stage": gain.stage,
            "Leave-one-out RMSE": figure(gain.rmse),
            "Change": f"{gain.rmse / before.rmse - 1:+.1%}" if before and before.rmse else "",
            "Log likelihood gained": f"{gain.log_likelihood - before.log_likelihood:+,.1f}" if before else "",
        }
        for before, gain in zip((None, *gains), gains, strict=False)
    )


def interval_scores(predicted: Predicted, level: float) -> dict[str, float]:
    intervals, probabilities = predicted.distribution.interval(level), (np.arange(50) + 0.5) / 50
    return {
        "coverage": float(metrics.covered(predicted.actual, intervals).mean()),
        "width": float(np.diff(intervals).mean()),
        "interval_score": metrics.interval_score(predicted.actual, intervals, level),
        "crps": metrics.crps(predicted.actual, predicted.distribution.quantiles(probabilities), probabilities),
    }


def bin_label(by: BinBy) -> str:
    return by[0] if isinstance(by, tuple) else f"{by.capitalize()} value"


def bin_tables(
    results: Results,
    models: Sequence[Predicted],
    by: BinBy,
    bins: int = 5,
    equal_counts: bool = True,
    level: float = 0.95,
) -> list[pd.DataFrame]:
    """One table a model, all on the same bins: by prediction, those of the first model."""
    first = models[0]
    if isinstance(by, tuple):
        groups = _column_bins(
            results.source.frame[by[0]].iloc[first.rows], by[0] in results.study.data.categories, bins, equal_counts
        )
    else:
        groups = cut(first.actual if by == "actual" else first.distribution.mean, bins, equal_counts)
    return [
        by_bin(groups, model.actual, model.distribution.mean, model.distribution.interval(level)) for model in models
    ]


def _column_bins(column: pd.Series, is_code: bool, bins: int, equal_counts: bool) -> pd.Categorical:
    if is_code or kind_of(column) == "category":
        labels = as_labels(column).fillna("empty")
        return pd.Categorical(labels.where(labels.isin(labels.value_counts().index[:MOST_CATEGORY_BINS]), "other"))
    if kind_of(column) == "date":
        return cut(
            as_numbers(column),
            bins,
            equal_counts,
            lambda days: f"{pd.Timestamp(days, unit='D'):%Y-%m-%d %H:%M}".removesuffix(" 00:00"),
        )
    return cut(as_numbers(column), bins, equal_counts)


def bin_text(labels: Sequence[str], tables: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """The tables of several models as one, bin by bin."""
    rows = pd.concat(tables, keys=labels).sort_index(level=1, sort_remaining=False, kind="stable")
    ranges = [f"{low:.0%} to {high:.0%}" for low, high in zip(rows["coverage_low"], rows["coverage_high"], strict=True)]
    numbers = {name: rows[name.lower()].map(figure) for name in ("Bias", "RMSE", "MAE")}
    return pd.DataFrame(
        {"Bin": rows["bin"], "Model": rows.index.get_level_values(0), "Rows": rows["count"], **numbers}
        | {"Coverage": rows["coverage"].map(percent), "Its 95% range": ranges, "Width": rows["width"].map(figure)}
    ).reset_index(drop=True)


def doubtful_rows(results: Results, predicted: Predicted, level: float) -> pd.DataFrame:
    """Rows with an unusually wide interval or outside the training data, the widest first."""
    intervals = predicted.distribution.interval(level)
    widths = np.diff(intervals)[:, 0]
    times = widths / max(float(np.median(widths)), 1e-300)
    reasons = results.novelty.reasons(results.dataset.x[predicted.rows])
    why = [
        "; ".join(filter(None, [f"{ratio:.1f} times the usual width" * bool(ratio >= WIDE), reason]))
        for ratio, reason in zip(times, reasons, strict=True)
    ]
    table = pd.DataFrame(
        {"Row": predicted.rows + 1, "Why": why, "Actual": predicted.actual, "Predicted": predicted.distribution.mean}
    )
    table[["Lower", "Upper"]] = intervals
    return table.iloc[np.argsort(-widths)].loc[lambda rows: rows["Why"] != ""]
