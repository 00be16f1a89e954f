"""The forms that compete for rows in time order."""

from dataclasses import replace
from functools import partial

import numpy as np

from swarmfit.models.form import Form
from swarmfit.models.wander import SEASONS, Size, Wander
from swarmfit.tuning.problem import Problem
from swarmfit.tuning.recipes.spaces import make_form


def blended_forms(problem: Problem, kernels: tuple[str, ...]) -> list[Form]:
    """The last has the kernels, on every input. A kernel can swallow a trend and then forget it, so some have none."""
    if problem.time is None:
        line, last = (make_form(problem, each, trend=True) for each in ((), kernels))
        return [line, *_of_own_past(problem, kernels), last]
    # Without the trend, a series is expected to level off. But other inputs act through it.
    form, has_inputs = _maker(problem), len(set(problem.owners)) > 1
    return [
        _wandering(form((), trend=True), problem, "level", "swing"),
        _wandering(form((), trend=has_inputs), problem, "level", "slope", "swing"),
        _wandering(_timeless(form(kernels if has_inputs else ())), problem, "level", "swing"),
        _wandering(form((), trend=True, quadratic=True), problem, "level", "swing"),
        *(_wandering(each, problem, "level") for each in _of_own_past(problem, kernels)),
        _wandering(form(kernels, trend=True), problem, "level", "slope"),
    ]


def single_forms(problem: Problem, kernels: tuple[str, ...]) -> list[Form]:
    """For a model that keeps just one. No other form doubts its trend, so each has a slope that wanders."""
    if problem.time is None:
        return [*_of_own_past(problem, kernels), make_form(problem, kernels, trend=True)]
    form = partial(_maker(problem), kernels, per_input=False, trend=True)
    forms = [form(), form(quadratic=True), form(per_input=True) if len(set(problem.owners)) > 1 else form(trend=False)]
    forms = [*map(_timeless, forms), *_of_own_past(problem, kernels)]
    return [_wandering(each, problem, "level", "slope", "swing") for each in forms]


def _maker(problem: Problem) -> "partial[Form]":
    """A series that grows by a share of itself has seasons and errors that grow with it."""
    is_positive = problem.target.centre + problem.target.unit * problem.rows.y.min() > 0
    return partial(make_form, problem, transform="boxcox" if is_positive else "none")


def _timeless(form: Form) -> Form:
    """Its kernels leave time to what wanders, if they have another input to read."""
    if not form.kernels or not (others := tuple(column for column in form.columns if column != form.time)):
        return form
    return replace(form, kernel_inputs=others, bends=tuple(bend for bend in form.bends if bend[0] in others))


def _wandering(form: Form, problem: Problem, *parts: Size) -> Form:
    periods = () if problem.settings.periodic is False else problem.seasons
    origin = float(problem.rows.x[-1, form.time])
    return replace(form, period=None, wander=Wander(origin, problem.tick, (*parts, *SEASONS[: len(periods)]), periods))


def _of_own_past(problem: Problem, kernels: tuple[str, ...]) -> list[Form]:
    """A kernel on the target's last level, its change, and the change in that; and a line for the other inputs.

    The last values of a slow process are all but equal, so a kernel that read them as they are would see only one.
    """
    form, lags = make_form(problem, kernels, per_input=False, trend=True), problem.own_past
    if len(lags) < 2 or form.per_input or form.bends:
        return []
    scatter = np.cov(problem.rows.x[:, lags].T) + 1e-6 * np.eye(len(lags))
    turn = np.linalg.inv(np.linalg.cholesky(scatter)).T
    return [replace(form, kernel_inputs=lags, categories=(), turn=tuple(map(tuple, turn.tolist())))]
