"""Results as tables of text, for the pages, the command and the report alike."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from swarmfit.models.kernels import KERNELS
from swarmfit.study.results import Results
from swarmfit.study.runs import Part
from swarmfit.tuning.report import Report
from swarmfit.words import figure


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
        row = {"Target": target}
        for task, run in view.tuned:
            repeated = view.repeated_scores(task.label)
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
