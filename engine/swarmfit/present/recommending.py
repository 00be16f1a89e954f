"""Recipes and experiments, in sentences and tables."""

import numpy as np
import pandas as pd

from swarmfit.arrays import thinned
from swarmfit.data.cells import as_labels
from swarmfit.present.digits import number_format, written
from swarmfit.use.design.goal import Aim, Goal
from swarmfit.use.design.recipes import Recipes
from swarmfit.use.design.runs.batch import REASON, Batch
from swarmfit.words import among, count, exactly, figure, joined, odds

LEADING = 5
MEASURED = "Best measured"
GUARDED = (
    "A search favours what a model overrates, so these chances are judged with wider errors than the intervals, and "
    "are a little lower than the profiler's. Confirm a recipe by making it."
)
_WAYS = {"minimize": "the lowest {name}", "maximize": "the highest {name}", "hit": "{name} near {value}"}


def aim_text(aim: Aim) -> str:
    return _WAYS[aim.way].format(name=aim.name, value=exactly(aim.value))


def goal_text(goal: Goal) -> str:
    """The whole goal, for a reader who did not set it."""
    wanted = [f"{name} is {each}" for name, each in goal.requirements.items()]
    limits = [f"{name} is {value if isinstance(value, str) else exactly(value)}" for name, value in goal.fixed.items()]
    limits += [f"{name} is {each}" for name, each in goal.ranges.items()]
    limits += [f"{name} is in steps of {exactly(step)}" for name, step in goal.steps.items() if step]
    limits += [f"{name} is one of {', '.join(levels)}" for name, levels in goal.allowed.items()]
    parts = {
        "Wanted": [aim_text(aim) for aim in goal.aims],
        f"Required, with a {100 * goal.chance:g}% chance": wanted,
        "Limits": [*limits, *map(str, goal.constraints)],
    }
    return " ".join(f"{title}: {'; '.join(each)}." for title, each in parts.items() if each)


def headline(recipes: Recipes) -> str:
    if recipes.shortfall:
        return recipes.shortfall
    goal, best = recipes.goal, recipes.values.iloc[0]
    reached = [
        f"{aim.name} {'of' if aim.name in goal.prices else 'predicted at'} {_value(recipes, aim.name, best[aim.name])}"
        for aim in goal.aims
    ]
    if recipes.chances is not None:
        (name, wanted), *others = goal.requirements.items()
        what = "meeting every requirement" if others else f"{name} being {wanted}"
        reached.append(f"a chance of {odds(recipes.chances[0])} of {what}")
    which = "best balance" if len(goal.aims) > 1 else "best recipe" if goal.aims else "surest recipe"
    return f"The {which} has {joined(reached)}." if reached else "These recipes meet the goal."


def against_measured(recipes: Recipes) -> str:
    if recipes.measured.empty:
        return "No row measured so far meets the goal."
    if len(recipes.goal.aims) != 1 or recipes.shortfall:
        return "The best row already measured is shown beside the recipes."
    (aim,) = recipes.goal.aims
    ours, theirs = recipes.values[aim.name].iloc[0], recipes.measured[aim.name].iloc[0]
    said = f"The best row already measured within the goal has {aim.name} of {_value(recipes, aim.name, theirs)}."
    return said if aim.loss(ours) <= aim.loss(theirs) else f"{said} That is better, but one measurement can be lucky."


def titles(recipes: Recipes) -> list[str]:
    return [f"{'Nearest' if recipes.shortfall else 'Recipe'} {place + 1}" for place in range(len(recipes.inputs))]


def leading(recipes: Recipes) -> list[int]:
    """As many as a page has room for. Of a front, the balance and both ends are among them."""
    total = len(recipes.inputs)
    return (
        [0, *(1 + thinned(total - 1, LEADING - 1)).tolist()]
        if len(recipes.goal.aims) > 1
        else [*range(total)][:LEADING]
    )


def recipe_table(recipes: Recipes, places: list[int]) -> pd.DataFrame:
    """One column a recipe, then the best measured row. What comes out is above what goes in."""
    measured, rows = recipes.measured, dict[str, list[str]]()
    for name, values in recipes.values.items():
        if (interval := recipes.intervals.get(str(name))) is None:
            rows[str(name)] = (
                [_value(recipes, str(name), each) for each in (*values, *measured[name])]
                if name not in recipes.inputs
                else []
            )
            continue
        form = number_format(interval)
        rows[str(name)] = [written(each, form) for each in (*values, *measured[name])]
        rows[f"{name}, {100 * recipes.level:g}% interval"] = [
            f"{written(a, form)} to {written(b, form)}" for a, b in interval
        ]
    for name, chances in recipes.outcomes.items():
        rows |= {str(name): list(map(odds, chances))} if str(name).startswith("Chance of") else {}
    rows |= {str(name): [*_cells(own), *_cells(measured[name])] for name, own in recipes.inputs.items()}
    cautions = recipes.outcomes.filter(regex="^Caution").max(axis=1)
    rows |= {"Caution": list(cautions)} if (cautions != "").any() else {}
    columns = [*titles(recipes), *[MEASURED] * len(measured)]
    table = pd.DataFrame([[name, *cells, *[""] * (len(columns) - len(cells))] for name, cells in rows.items()])
    return table.set_axis([" ", *columns], axis=1)[
        [" ", *(columns[place] for place in places), *[MEASURED] * len(measured)]
    ]


def batch_headline(batch: Batch, goal: Goal) -> str:
    runs = count(len(batch.inputs), "experiment")
    if batch.outcomes.shape[1] == 1:
        return f"Start with {runs}, spread evenly over the allowed region."
    if not goal.wants_something:
        return f"Run {runs} next, to improve the model everywhere."
    promising = int(batch.outcomes[REASON].str.startswith("Promising").sum())
    kinds = {"promising": promising, "unexplored": len(batch.inputs) - promising}
    if 0 in kinds.values():
        return f"Run {runs} next, {'where the model sees promise' if promising else 'where little is known'}."
    return f"Run {runs} next: {joined(f'{number:,} {kind}' for kind, number in kinds.items())}."


def to_gain(batch: Batch) -> str:
    if batch.progress is None:
        return ""
    aim, values, _, best, gain = batch.progress
    if np.isnan(best[-1]):
        return "No row measured so far meets the goal."
    said = f"The best {aim.name} so far is {among(best[-1], float(np.nanstd(values)))}."
    if gain is None:
        return said
    if gain < 0.01 * np.nanstd(values):
        return f"{said} The model expects next to nothing more to be gained within these limits."
    return f"{said} By the model's reckoning, about {figure(gain, 2)} is still to be gained."


def _value(recipes: Recipes, name: str, value: float) -> str:
    return written(value, number_format(recipes.intervals[name])) if name in recipes.intervals else figure(value, 4)


def _cells(column: pd.Series) -> list[str]:
    return [f"{cell:,.10g}" for cell in column] if column.dtype.kind == "f" else list(as_labels(column))
