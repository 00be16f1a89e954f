"""A finished study that is awkward to show: a fine target, long names, whole numbers, categories and gaps."""

from functools import cache

import numpy as np
import pandas as pd

from swarmfit.cli.output import carry_out
from swarmfit.study.checks.suggest import suggest
from swarmfit.study.planning import plan
from swarmfit.study.saving import Saved
from swarmfit.study.source import Source
from swarmfit.study.spec import Study

HEAT = "Annealing temperature of the second furnace (degrees C)"
TARGET = "Frequency (Hz)"
SUPPLIERS = ["Northern Quartz Works, plant A", "Northern Quartz Works, plant B", "Other"]


def table(rows=240):
    random = np.random.default_rng(0)
    heat, passes, supplier = random.uniform(20, 80, rows), random.integers(1, 9, rows), random.integers(0, 3, rows)
    rise = 0.4 * (heat / 80) ** 2 + 0.03 * passes + 0.1 * supplier
    return pd.DataFrame(
        {
            HEAT: heat,
            "Passes": np.where(np.arange(rows) % 50 == 7, np.nan, passes),
            "Supplier": np.array(SUPPLIERS)[supplier],
            "Cut on": pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(0, 9, rows), "D"),
            TARGET: 32767.4 + rise + random.normal(0, 0.005 + 0.05 * rise**2),
        }
    )


@cache
def saved():
    source = Source("gauges.csv", table())
    data = suggest(source, TARGET).changed(inputs=tuple(source.frame.columns[:-1]), validation="random")
    study = Study(data=data).with_both_models(preset="fast").with_model("lssvm", select_inputs=True)
    return Saved(source, study, {"tuning": carry_out(source, study, plan(source, study), 1)})
