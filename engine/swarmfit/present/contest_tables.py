"""A comparison of optimisers as tables."""

import numpy as np
import pandas as pd

from swarmfit.present.tables import percent
from swarmfit.study.comparison.contest import Contest
from swarmfit.words import change, figure

MEASURES = {"fitness": "Fitness", "rmse": "Test RMSE", "mae": "Test MAE", "r2": "Test R²"}


def summary(contest: Contest, baseline: str) -> pd.DataFrame:
    """In numbers, the best first. The change is in the geometric mean of fitness, against the baseline."""
    groups = contest.runs.groupby("optimizer", sort=False)
    columns = {
        f"{name}_{part}": groups[name].agg(part)
        for name in MEASURES
        if name in contest.runs
        for part in ("mean", "std")
    }
    columns |= {name: groups[name].mean() for name in ("coverage", "seconds") if name in contest.runs}
    close, against = groups["evaluations_to_1_percent"], list(contest.entries).index(baseline)
    table = (
        pd.DataFrame(columns)
        .set_axis(contest.labels)
        .assign(
            evaluations_to_1_percent=close.median().to_numpy(),
            repeats_within_1_percent=close.count().to_numpy(),
            change=contest.pairwise.change[:, against],
            p=contest.pairwise.p[:, against],
        )
    )
    return table.iloc[np.argsort(contest.logs.mean(axis=0), kind="stable")].rename_axis("optimizer").reset_index()


def summary_text(contest: Contest, baseline: str) -> pd.DataFrame:
    rows = []
    for row in summary(contest, baseline).to_dict("records"):
        cells = {"Optimiser": row["optimizer"]}
        for name, heading in MEASURES.items():
            if f"{name}_mean" in row:
                cells[heading] = _with_spread(row[f"{name}_mean"], row[f"{name}_std"])
        if contest.on_data:
            cells["Coverage"] = percent(row["coverage"])
        reached = row["repeats_within_1_percent"]
        cells["Time"] = f"{row['seconds']:.2f} s"
        cells["To within 1%"] = (
            f"{row['evaluations_to_1_percent']:,.0f} ({reached} of {contest.repeats})" if reached else "never"
        )
        cells["Change"] = (
            "baseline" if row["optimizer"] == contest.entries[baseline][0][0].label else change(row["change"])
        )
        rows.append(cells)
    return pd.DataFrame(rows)


def _with_spread(mean: float, deviation: float) -> str:
    """The deviation to as many decimals as the mean, as papers have it."""
    written = figure(mean, 4)
    if np.isnan(deviation):  # of a single repeat
        return written
    spread = f"{deviation:.1e}" if "e" in written else f"{deviation:,.{len(written.partition('.')[2])}f}"
    return f"{written} ± {spread}"


def curve_table(contest: Contest) -> pd.DataFrame:
    """One row a generation of each run."""
    return pd.concat(
        pd.DataFrame(
            {
                "optimizer": task.label,
                "repeat": task.repeat + 1,
                "evaluations": run.search.spent,
                "seconds": run.search.seconds,
            }
            | {"best_fitness": run.search.curve, "diversity": run.search.diversity}
        )
        for entries in contest.entries.values()
        for task, run in entries
    ).reset_index(drop=True)
