"""What a table says of each recipe, after its inputs."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from swarmfit.arrays import Floats
from swarmfit.errors import InputError
from swarmfit.fitted.distribution import Distribution
from swarmfit.fitted.model import FittedModel
from swarmfit.notes import Note, note
from swarmfit.use.answers import answers, side_by_side
from swarmfit.use.design.measures import Measures
from swarmfit.use.design.predicting import Oracle

# What a model said of its own fit, and no recipe should be read without.
DOUBTS = ("nothing_learned", "constant_target", "cancelled")


def require_count(count: object, most: int) -> None:
    if isinstance(count, bool) or not isinstance(count, int | np.integer) or not 1 <= int(count) <= most:
        raise InputError(f"Ask for a whole number of recipes from 1 to {most:,}, not {count!r}.")


def outcomes(
    oracles: Mapping[str, Oracle],
    measures: Measures,
    points: Floats,
    level: float,
    guarded: Mapping[str, Distribution] | None = None,
) -> pd.DataFrame:
    """The columns of a prediction, with any chances taken from `guarded`, and then the prices."""
    tables = {}
    for name, oracle in oracles.items():
        wanted = measures.requirements.get(name)
        tables[name] = answers(oracle.model, oracle.encoded(points), level, wanted)
        if wanted and guarded:
            tables[name][f"Chance of {wanted}"] = wanted.chance(guarded[name])
    inputs = {lever.name for lever in measures.measured.levers}
    return side_by_side(tables).assign(**{k: v for k, v in measures.priced(points).items() if k not in inputs})


def cautions(models: Sequence[FittedModel], table: pd.DataFrame, level: float) -> list[Note]:
    flagged = (table.filter(regex="^Caution") != "").any(axis=1).sum()
    said = [each for model in models for each in model.predictor.calibration.notes(level)]
    for model in models:
        doubts = [each for each in model.notes if each.kind in DOUBTS]
        said += [note("of_model", model=model.target, note=each) if len(models) > 1 else each for each in doubts]
    return said + ([note("outside", rows=flagged)] if flagged else [])
