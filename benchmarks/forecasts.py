"""Forecasts of real series beside statsforecast's, and of the CO2 example.

python benchmarks/forecasts.py [seen] [unseen] [--origins 2] [--jobs -1]
"""

import argparse
import warnings

import numpy as np
import pandas as pd
from common import rmse, show, table
from joblib import Parallel, delayed
from real_series import SEEN, UNSEEN, Case, cases
from statsforecast.models import AutoARIMA, AutoETS, SeasonalNaive, Theta

from swarmfit import BSALSSVM, PSOGPR
from swarmfit.analysis.metrics import covered
from swarmfit.data.examples import EXAMPLES

OURS = {"PSO-GPR": PSOGPR, "BSA-LSSVM": BSALSSVM}


def scores(case: Case) -> list[dict[str, object]]:
    steps, found = len(case.future), {}
    with warnings.catch_warnings(action="ignore"):
        for name, model in OURS.items():
            fitted = model(n_jobs=1).fit(pd.DataFrame({"date": case.dates[:-steps]}), case.past)
            found[name] = fitted.forecast(steps).iloc[:, 1:4].to_numpy()
        for peer in (AutoETS, AutoARIMA, Theta, SeasonalNaive):
            forecast = peer(season_length=case.season).forecast(case.past, steps, level=[95])
            found[peer.__name__] = np.column_stack([forecast[part] for part in ("mean", "lo-95", "hi-95")])
    return [
        {
            "series": case.name,
            "model": name,
            "mase": case.mase(each[:, 0]),
            "held": covered(case.future, each[:, 1:]).mean(),
        }
        for name, each in found.items()
    ]


def summary(label: str, results: pd.DataFrame) -> list[dict[str, object]]:
    """A series' MASE is the mean over its origins."""
    mase = results.pivot_table("mase", "series", "model", sort=False)
    ratios = mase.div(mase["SeasonalNaive"], axis=0)
    return [
        {
            "Series": f"{len(mase)} {label}",
            "Model": name,
            "Geometric mean MASE": float(np.exp(np.log(mase[name]).mean())),
        }
        | {"Worst over seasonal naive": f"{ratios[name].max():.2f} ({ratios[name].idxmax()})"}
        | {"Held": f"{results['held'][results['model'] == name].mean():.0%}"}
        for name in mase
    ]


def carbon_dioxide() -> list[dict[str, object]]:
    """The example ends in 2017. The later readings are from the longer record."""
    example, record, rows = EXAMPLES["co2"].load(), table("mauna_loa_co2"), []
    later = record["co2_ppm"][record["month"].between("2018-01", "2019-12")].to_numpy()
    for name, model in OURS.items():
        forecast = model().fit(example[["Month"]], example["CO2 (ppm)"]).forecast(24)
        rows.append({"Model": name, "CO2, 24 months: RMSE": rmse(later, forecast.iloc[:, 1].to_numpy())})
    return rows


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("lists", nargs="*", default=["seen", "unseen"])
    parser.add_argument("--origins", type=int, default=2)
    parser.add_argument("--jobs", type=int, default=-1)
    asked = parser.parse_args()
    for label in asked.lists:
        some = cases({"seen": SEEN, "unseen": UNSEEN}[label], asked.origins)
        show(
            summary(
                label, pd.DataFrame(row for rows in Parallel(asked.jobs)(map(delayed(scores), some)) for row in rows)
            )
        )
    show(carbon_dioxide())
