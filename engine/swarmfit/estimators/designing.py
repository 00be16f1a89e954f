"""Recipes and experiments as an estimator gives them: a DataFrame, with its notes in `attrs`."""

import warnings
from collections.abc import Sequence
from typing import Any

import pandas as pd

from swarmfit.errors import InputError
from swarmfit.fitted.model import FittedModel
from swarmfit.notes import Note, sentences
from swarmfit.notes.wording import Weight
from swarmfit.use.design.goal import Goal
from swarmfit.use.design.recipes import best_recipes
from swarmfit.use.design.runs.experiments import next_experiments
from swarmfit.use.design.runs.starting import first_experiments


def design(models: Sequence[FittedModel], count: int, goal: dict[str, Any]) -> pd.DataFrame:
    recipes = best_recipes(models, Goal.checked(goal), count)
    recipes.require_met()
    return _noted(recipes.table, recipes.notes, best_measured=next(iter(recipes.measured.to_dict("records")), None))


def suggest(
    models: Sequence[FittedModel],
    count: int,
    given: Any,
    candidates: pd.DataFrame | None,
    goal: dict[str, Any],
    seed: int = 0,
) -> pd.DataFrame:
    """`candidates` is what was `given`, under the model's names."""
    if given is not None and candidates is None:
        raise InputError("Before a fit, the candidates must be a table with named columns.")
    if models:
        batch = next_experiments(models, Goal.checked(goal), count, candidates)
    else:
        batch = first_experiments(Goal.checked(goal), count, candidates, seed=seed)
    table = batch.table
    table = table.set_axis(given.index[table.index]) if isinstance(given, pd.DataFrame) else table
    return _noted(table, batch.notes, to_gain=batch.progress and batch.progress.to_gain)


def _noted(table: pd.DataFrame, notes: list[Note], **facts: Any) -> pd.DataFrame:
    for sentence in sentences(each for each in notes if each.weight > Weight.DETAIL):
        warnings.warn(sentence, stacklevel=4)
    table.attrs.update(notes=sentences(notes), **facts)
    return table
