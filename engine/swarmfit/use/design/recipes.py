"""The best recipes for a goal, beside the best row already measured."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from swarmfit.arrays import Floats
from swarmfit.errors import InputError
from swarmfit.fitted.model import FittedModel
from swarmfit.notes import Note, note, sentences
from swarmfit.parallel.blas import one_blas_thread
from swarmfit.use.answers import ALL_MET, beside
from swarmfit.use.design.finding import Finder
from swarmfit.use.design.goal import Goal
from swarmfit.use.design.judging import BROKEN, REMOTE, Judge
from swarmfit.use.design.measured import Measured
from swarmfit.use.design.measures import Measures
from swarmfit.use.design.outcomes import cautions, outcomes, require_count
from swarmfit.use.design.space.bounding import search_region, stated_region
from swarmfit.use.design.space.levers import as_table
from swarmfit.words import among

MOST_RECIPES = 200


class Unreachable(InputError):
    """A goal that no recipe meets. `nearest` is the table of those that come closest."""

    nearest: pd.DataFrame


@dataclass(frozen=True, eq=False)
class Recipes:
    goal: Goal
    inputs: pd.DataFrame
    outcomes: pd.DataFrame  # what is predicted, the chances and the prices
    values: pd.DataFrame  # of each target and list of prices, under its own name
    level: float
    intervals: dict[str, Floats]  # by target
    chances: Floats | None  # of meeting every requirement, if one is on a target
    measured: pd.DataFrame  # the best row that meets the goal, if there is one, with its inputs and values
    shortfall: str  # why the goal cannot be met; the recipes are then the nearest to it
    notes: list[Note]

    @property
    def table(self) -> pd.DataFrame:
        return beside(self.inputs, self.outcomes)

    def require_met(self) -> None:
        if self.shortfall:
            error = Unreachable(self.shortfall)
            error.nearest = self.table
            raise error


def best_recipes(models: Sequence[FittedModel], goal: Goal, count: int = 5, level: float = 0.95) -> Recipes:
    require_count(count, MOST_RECIPES)
    notes = [] if goal.wants_something else [note("no_aim", target=models[0].target)]
    goal = goal if goal.wants_something else goal.with_aim(models[0].target, "maximize")
    with one_blas_thread():
        measured = Measured.of(models).with_levels(goal)
        measures = Measures(measured, goal)
        region, said = search_region(
            measured.levers, measured.points, goal, "measured" if goal.extrapolate else "supported"
        )
        judge = Judge(models, measures, goal, region)
        points, (rank, *_), _, _ = Finder(judge, models[0].seed).best(count)
        assert rank != BROKEN, "the region holds a recipe"
        predicted = {name: oracle.predict(points) for name, oracle in judge.oracles.items()}
        guarded = {name: judge.guarded(name, predicted[name]) for name in judge.required}
        chances, prices = judge.chance(guarded) if guarded else None, measures.priced(points)
        table = outcomes(judge.oracles, measures, points, level, guarded)
        shortfall = [note("unsupported")] if rank == REMOTE else _binding(judge, points[:1]) if rank else []
    if len(guarded) > 1:
        table[ALL_MET] = chances
    notes += [note("fewer_recipes", found=len(points), asked=count)] if len(points) < count and not rank else []
    return Recipes(
        goal,
        as_table(region.levers, points),
        table,
        pd.DataFrame({name: each.mean for name, each in predicted.items()} | prices),
        level,
        {name: each.interval(level) for name, each in predicted.items()},
        chances,
        _best_measured(measures, goal),
        " ".join(sentences(shortfall)),
        [*notes, *said, *cautions(models, table, level)],
    )


def _binding(judge: Judge, nearest: Floats) -> list[Note]:
    """The requirements that the nearest recipe misses, and what it can promise instead."""
    measures, prices, sure = judge.measures, judge.measures.priced(nearest), judge.goal.chance
    guarded = {name: judge.guarded(name, judge.oracles[name].predict(nearest)) for name in judge.required}
    lows, highs = judge.assured(guarded, prices)
    overshoots = {name: float(over[0]) for name, over in measures.overshoots(lows, highs).items()}
    said, reached = ([note("unreachable", chance=sure)], judge.chance(guarded)[0]) if guarded else ([], 0.0)
    for name in [name for name in overshoots if overshoots[name] > 0] or [max(overshoots, key=overshoots.__getitem__)]:
        wanted = measures.requirements[name]
        low, high = (among(ends[name][0], measures.units[name]) for ends in (lows, highs))
        side = "at_most" if wanted.low is None else "at_least" if wanted.high is None else "between"
        kind = "binds_price" if name in prices else f"binds_{side}" if overshoots[name] > 0 else "binds_together"
        said.append(note(kind, name=name, wanted=str(wanted), low=low, high=high, chance=sure, reached=reached))
    return said


def _best_measured(measures: Measures, goal: Goal) -> pd.DataFrame:
    measured, merits = measures.measured, measures.merits(measures.of_rows)
    is_fit = stated_region(measured.levers, goal).admits(measured.points) & ~np.isnan(merits)
    rows = np.flatnonzero(is_fit & measures.met(measures.of_rows, len(merits)))
    best = rows[np.argsort(-merits[rows], kind="stable")[:1]]
    values = {name: own[best] for name, own in measures.of_rows.items()}
    return as_table(measured.levers, measured.points[best]).assign(**values)
