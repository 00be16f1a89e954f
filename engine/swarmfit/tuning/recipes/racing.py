"""Descents of several forms race on growing shares of the rows, and those that fall behind are dropped."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from swarmfit.arrays import Floats
from swarmfit.models.form import Form
from swarmfit.optimizers.newton import Descent
from swarmfit.parallel.workers import Workers
from swarmfit.search.monitor import Monitor
from swarmfit.tuning.problem import Problem
from swarmfit.tuning.recipes.refining import Candidate, Refiner, advanced
from swarmfit.tuning.recipes.spaces import full_space
from swarmfit.tuning.recipes.weighing import CLEARLY_BEHIND, held_out_errors, shares, transform_losses

ALL_ROWS = 10**9
# A form with less of the blend than this is not taken on to more rows.
HOPELESS = 0.05
TWINS = 0.15
FINE_LENGTH = 0.3  # in log10


class Round(NamedTuple):
    """Up to `starts` descents of the featured form, and one of each other, take `steps` steps on `rows` rows."""

    starts: int
    steps: int
    rows: int = ALL_ROWS


class Entrant(NamedTuple):
    form: Form
    state: Descent
    is_featured: bool = False


def entered(form: Form, starts: Sequence[Floats], is_featured: bool = False) -> list[Entrant]:
    return [Entrant(form, Descent(start), is_featured) for start in starts]


def raced(
    entrants: list[Entrant], rounds: Sequence[Round], problem: Problem, workers: Workers, monitor: Monitor
) -> tuple[list[Candidate], int]:
    """The survivors, each form's best first, and the evaluations spent. Every entrant runs in the first round."""
    evaluations, some = 0, problem.subset(rounds[0].rows)
    for number, ((starts, steps, most_rows), part) in enumerate(monitor.each(rounds)):
        if number:
            entrants = _best(entrants, starts)[: 1 if monitor.cancelled() else None]
        if number == 1 and not (problem.is_series or monitor.cancelled()):
            entrants = _judged(entrants, some, drops_forms=len(some.rows) < len(problem.rows))
        if number and starts > 2 and not monitor.cancelled():
            entrants = _with_finer_rival(entrants, starts, problem)
        if len(some.rows) != min(most_rows, len(problem.rows)):
            some = problem.subset(most_rows)
            entrants = [each._replace(state=Descent(each.state.point)) for each in entrants]
        states = advanced([(Refiner.of(each.form, some), each.state) for each in entrants], steps, workers, part)
        evaluations += sum(state.evaluations for state in states) - sum(each.state.evaluations for each in entrants)
        entrants = [each._replace(state=state) for each, state in zip(entrants, states, strict=True)]
    return _candidates(_best(entrants, rounds[-1].starts), some)[: 1 if monitor.cancelled() else None], evaluations


def _candidates(entrants: list[Entrant], problem: Problem) -> list[Candidate]:
    return [Refiner.of(each.form, problem).candidate(each.state) for each in entrants]


def _best(entrants: list[Entrant], featured: int) -> list[Entrant]:
    """Of descents that have met, only the first; of those that failed, none."""
    kept: list[Entrant] = []
    counts: Counter[Form] = Counter()
    for each in sorted(entrants, key=lambda each: each.state.value):
        gaps = (np.abs(each.state.point - other.state.point).max() for other in kept if other.form == each.form)
        has_room = counts[each.form] < (featured if each.is_featured else 1)
        if has_room and np.isfinite(each.state.value) and min(gaps, default=np.inf) > TWINS:
            kept.append(each)
            counts[each.form] += 1
    return kept


def _with_finer_rival(entrants: list[Entrant], featured: int, problem: Problem) -> list[Entrant]:
    """What passes for noise may be fine structure, and a descent seldom finds its way from the one to the other.

    So the last of the featured makes way for the first, with its noise handed to its weakest kernel.
    """
    leader = next((each for each in entrants if each.is_featured and len(each.form.kernels) > 1), None)
    if leader is None or leader.form.tasks:
        return entrants
    form, vector, space = leader.form, leader.state.point.copy(), full_space(leader.form, problem)
    weakest = min(
        range(len(form.kernels)),
        key=lambda term: form.value(vector, "signal", term) * min(np.sum(form.lengths(vector, term) ** -2.0), 1.0),
    )
    vector[form.places("length", weakest)] = FINE_LENGTH
    vector[form.places("signal", weakest)] = vector[form.places("noise")] + 0.3
    vector[form.places("noise")] -= 1.5
    rival = leader._replace(state=Descent(np.clip(vector, space.lower, space.upper)))
    return [*_best(entrants, featured - 1), rival]


def _judged(entrants: list[Entrant], problem: Problem, drops_forms: bool) -> list[Entrant]:
    """A descent whose transform does not pay goes on without it. The featured form stays, since it needs rows."""
    if not any(each.form.transform for each in entrants) and not (drops_forms and len(entrants) > 1):
        return entrants
    candidates = _candidates(entrants, problem)
    errors = held_out_errors(candidates, problem)
    kept = []
    for each, share, loss in zip(
        entrants, shares(candidates, errors, problem), transform_losses(candidates, errors, problem), strict=True
    ):
        if loss > CLEARLY_BEHIND / 2 and not problem.transform_is_settled:
            kept.append(each._replace(form=replace(each.form, transform=None), state=Descent(each.state.point[:-1])))
        elif each.is_featured or share >= HOPELESS or not drops_forms:
            kept.append(each)
    return kept
