"""Choice of inputs: one bit for each, searched together with the kernel's width and the noise."""

from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from swarmfit.arrays import Flags, Floats, Indices
from swarmfit.models.form import Form
from swarmfit.models.kernels import KERNELS
from swarmfit.optimizers.pareto import ParetoBacktracking
from swarmfit.parallel.workers import Workers
from swarmfit.search.cost import validation_seconds
from swarmfit.search.loop import evaluate, search
from swarmfit.search.monitor import Monitor
from swarmfit.search.objectives import ValidationError
from swarmfit.search.optimizing import create_optimizer, first_population
from swarmfit.search.space import Space
from swarmfit.tuning.problem import Problem, Screened
from swarmfit.tuning.selection.families import with_families

ROWS = 300
POPULATION, BUDGET = 30, 2400
# An input must lower the validation error by this share to earn its place.
PRICE = 0.02
SWITCHED_OFF = 9.0  # a log10 length scale at which an input does nothing


class Subset(NamedTuple):
    inputs: tuple[str, ...]
    rmse: float  # cross-validated, of the one-width model that the search uses


class Selection(NamedTuple):
    chosen: tuple[str, ...] = ()  # by a search, if there was one
    front: tuple[Subset, ...] = ()  # the best subset of each size that beats all smaller ones
    evaluations: int = 0
    constant: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class _Switches(Space):
    """A point is a number for each of the user's inputs, on above one half; then the width and the noise."""

    owner: Indices  # of each column: categories and dates have several, which switch together

    def vector(self, point: Floats) -> Floats:
        on = point[:-2] > 0.5
        # Distances grow with the number of inputs, so the width is measured against that.
        length = point[-2] + 0.5 * np.log10(max(on.sum(), 1))
        return np.append(np.where(on[self.owner], length, SWITCHED_OFF), [0.0, point[-1]])


@dataclass(frozen=True)
class _Priced:
    error: ValidationError
    price: float

    @property
    def seconds(self) -> float:
        return self.error.seconds

    def __call__(self, point: Floats) -> float:
        size = int(_size(point))
        return self.error(point) * (1 + self.price) ** size if size else np.inf


def _size(points: Floats) -> Floats:
    return np.asarray(np.sum(points[..., :-2] > 0.5, axis=-1), dtype=float)


def select(problem: Problem, screened: Screened, workers: Workers, monitor: Monitor) -> tuple[Problem, Selection]:
    """The problem with only the inputs that the model will use. A joint model uses those that any target needs."""
    selection = Selection()
    if problem.settings.select_inputs:
        tuning = problem.take(screened.for_tuning)
        each = [_search(tuning.of_target(name), workers, part) for name, part in monitor.each(list(problem.targets))]
        chosen = tuple(name for name in dict.fromkeys(problem.owners) if any(name in one.chosen for one in each))
        selection = Selection(chosen, () if problem.tasks else each[0].front, sum(one.evaluations for one in each))
    problem, constant = narrowed(problem, selection.chosen)
    return with_families(problem), selection._replace(constant=constant)


def narrowed(problem: Problem, chosen: tuple[str, ...]) -> tuple[Problem, tuple[str, ...]]:
    """To the chosen columns, if any were, less the constant ones; and the names of those."""
    owners = np.array(problem.owners)
    wanted = np.isin(owners, chosen or owners)
    varies = np.isin(owners, owners[np.isfinite(problem.scaling.unit)])
    columns = np.flatnonzero(wanted & varies if (wanted & varies).any() else wanted)
    x = np.ascontiguousarray(problem.rows.x[:, np.append(columns, -1) if problem.tasks else columns])
    narrow = replace(
        problem,
        rows=replace(problem.rows, x=x),
        names=tuple(problem.names[column] for column in columns),
        owners=tuple(problem.owners[column] for column in columns),
        scaling=problem.scaling.take(columns),
    )
    return narrow, tuple(dict.fromkeys(owners[wanted & ~varies].tolist()))


def _search(problem: Problem, workers: Workers, monitor: Monitor) -> Selection:
    """With `select_inputs` True, the model's own optimiser pays for each input. Otherwise BSA finds the front."""
    settings, owners, some = problem.settings, problem.owners, problem.subset(ROWS)
    names = list(dict.fromkeys(owners))
    kernel = next((name for name in settings.kernels if not KERNELS[name].shape_name), "rbf")
    form = Form(len(owners), (kernel,), bias=True)
    space = _Switches(form, (), np.empty(0), np.empty(0), np.array([names.index(owner) for owner in owners]))
    error = ValidationError(space, some.rows, some.folds(), "rmse", problem.target.unit)
    lower = np.append(np.zeros(len(names)), [-1.0, -6.0])
    upper = np.append(np.ones(len(names)), [1.5, 0.5])
    first = first_population(problem.search_seed, POPULATION, lower, upper)
    # From nearly none to nearly all of the inputs, so that every size is tried.
    first[:, :-2] = np.clip(first[:, :-2] + np.linspace(-0.45, 0.3, POPULATION)[:, None], 0, 1)
    first[-1, :-2] = 1.0

    if settings.select_inputs is True:
        price = PRICE
        optimizer = create_optimizer(
            settings.chosen("optimizer"), lower, upper, first, BUDGET, problem.search_seed, settings.optimizer_options
        )
    else:
        price = 0.0
        optimizer = ParetoBacktracking(lower, upper, first, BUDGET, np.random.default_rng([problem.search_seed, 2]))
        optimizer.second = _size
    found = search(_Priced(error, price), optimizer, workers, monitor)
    points, errors = found.points, found.fitness / (1 + price) ** _size(found.points)

    # A population rarely finds the last bit or two. Step from the best to each neighbour while that helps.
    tried: set[int] = set()
    moves = np.pad([[0.15, 0], [-0.15, 0], [0, 0.45], [0, -0.45]], ((0, 0), (len(names), 0)))
    while (
        (best := int(np.argmin(errors * (1 + PRICE) ** _size(points)))) not in tried
        and len(tried) < 40
        and not monitor.cancelled()
    ):
        tried.add(best)
        flips = np.tile(points[best], (len(names), 1))
        np.fill_diagonal(flips, points[best, :-2] <= 0.5)
        near = np.clip(np.vstack([flips, points[best] + moves]), lower, upper)
        points = np.vstack([points, near])
        errors = np.append(errors, workers.map(partial(evaluate, _Priced(error, 0.0)), list(near), error.seconds))

    front = _front(points[:, :-2] > 0.5, errors, names)
    most = settings.select_inputs
    if isinstance(most, int) and most is not True:
        chosen = [subset for subset in front if len(subset.inputs) <= most or subset is front[0]][-1]
    else:
        chosen = min(front, key=lambda subset: subset.rmse * (1 + PRICE) ** len(subset.inputs))
    return Selection(chosen.inputs, front, found.computed + len(points) - len(found.points))


def _front(switches: Flags, errors: Floats, names: list[str]) -> tuple[Subset, ...]:
    front: list[Subset] = []
    for row in np.lexsort([errors, switches.sum(axis=1)]):
        if errors[row] < (front[-1].rmse if front else np.inf):
            front.append(
                Subset(tuple(name for name, on in zip(names, switches[row], strict=True) if on), float(errors[row]))
            )
    return tuple(front)


def selection_seconds(rows: int) -> float:
    return BUDGET * validation_seconds(min(rows, ROWS))
