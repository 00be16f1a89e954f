"""Intervals and errors by bin, as tables."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
import pandas as pd

from swarmfit.analysis import metrics
from swarmfit.analysis.bins import by_bin, cut
from swarmfit.data.cells import as_labels, as_numbers, kind_of
from swarmfit.present.digits import number_format, written
from swarmfit.present.tables import percent
from swarmfit.study.results import Results
from swarmfit.study.runs import Predicted
from swarmfit.use.answers import beside
from swarmfit.words import figure

# What to bin by: one of these two, or an input column's name in a tuple.
BinBy = Literal["actual", "predicted"] | tuple[str]
BINS = 5  # of the prediction, for the finding and for the chart and table that show it
MOST_CATEGORY_BINS = 12
WIDE = 2.0  # an interval is unusually wide at this many times the median width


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
    bins: int = BINS,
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
        {
            "Bin": rows["bin"],
            "Model": rows.index.get_level_values(0),
            "Rows": rows["count"].map("{:,}".format),
            **numbers,
        }
        | {"Coverage": rows["coverage"].map(percent), "Its 95% range": ranges, "Width": rows["width"].map(figure)}
    ).reset_index(drop=True)


def interval_rows(results: Results, predicted: Predicted, label: str, level: float) -> pd.DataFrame:
    """Held-out rows as they were written, then one model's intervals for them."""
    intervals, share = predicted.distribution.interval(level), f"{100 * level:g}%"
    table = pd.DataFrame(
        {
            "Row": predicted.rows + 1,
            "Model": label,
            f"Predicted {results.study.data.target}": predicted.distribution.mean,
            f"Lower {share}": intervals[:, 0],
            f"Upper {share}": intervals[:, 1],
            "Inside": np.where(metrics.covered(predicted.actual, intervals), "yes", "no"),
            "Caution": results.dataset.cautions[predicted.rows],
        }
    )
    return beside(results.source.as_written.iloc[predicted.rows], table)


def doubtful_rows(results: Results, predicted: Predicted, level: float) -> pd.DataFrame:
    """Rows with an unusually wide interval or outside the training data, the widest first."""
    intervals = predicted.distribution.interval(level)
    widths = np.diff(intervals)[:, 0]
    times = widths / max(float(np.median(widths)), 1e-300)
    reasons = results.dataset.cautions[predicted.rows]
    why = [
        "; ".join(filter(None, [f"{ratio:.1f} times the usual width" if ratio >= WIDE else "", reason]))
        for ratio, reason in zip(times, reasons, strict=True)
    ]
    table = pd.DataFrame(
        {"Row": predicted.rows + 1, "Why": why, "Actual": predicted.actual, "Predicted": predicted.distribution.mean}
    )
    table[["Lower", "Upper"]] = intervals
    return table.iloc[np.argsort(-widths)].loc[lambda rows: rows["Why"] != ""]


def doubtful_text(rows: pd.DataFrame) -> pd.DataFrame:
    """Each row with the digits of its own interval."""
    forms = [number_format(interval[None]) for interval in rows[["Lower", "Upper"]].to_numpy()]
    return rows.assign(**{name: list(map(written, rows[name], forms)) for name in rows.columns[2:]})
