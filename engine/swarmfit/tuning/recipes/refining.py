"""Newton refinement of the likelihood, with weak priors, from one start or as a race between several."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from operator import call
from typing import NamedTuple

import numpy as np

from swarmfit.analysis.effects import main_effects
from swarmfit.arrays import Floats
from swarmfit.fitted.blend import Member
from swarmfit.models.form import Form, Rows
from swarmfit.models.likelihood import likelihood_slope
from swarmfit.optimizers.newton import Descent, Quadratic, descend, newton_step
from swarmfit.parallel.workers import Workers
from swarmfit.search.cost import slope_seconds
from swarmfit.search.loop import SLICE_SECONDS
from swarmfit.search.monitor import Monitor
from swarmfit.search.space import Space
from swarmfit.tuning.problem import Problem, Tuned
from swarmfit.tuning.recipes.spaces import found_of, full_space, likely_box, prior

# A gain in log likelihood below this is no evidence for anything.
TOLERANCE = 0.15
TRUSTED_STEP = 0.3
# The data has really changed when an earlier optimum falls short by this much log likelihood a row.
DRIFT = 0.02
# The range of a standardised input, and the log10 length scale to start from where it shows no effect.
SPAN = 3.5
UNSEEN = 1.5


class Candidate(NamedTuple):
    member: Member
    cost: float  # negative log evidence
    pinned: float  # how many of its parameters the rows have decided, in effect


@dataclass(frozen=True, eq=False)
class Refiner:
    """The negative log posterior over a full space."""

    space: Space
    rows: Rows

    @classmethod
    def of(cls, form: Form, problem: Problem, most_rows: int | None = None) -> "Refiner":
        return cls(full_space(form, problem), problem.subset(most_rows or len(problem.rows)).rows)

    def __call__(self, vector: Floats) -> Quadratic:
        surprise, pull, stiffness = prior(self.space.form, vector)
        try:
            slope = likelihood_slope(self.space.form, vector, self.rows)
        except np.linalg.LinAlgError:
            return np.inf, np.zeros(len(vector)), np.eye(len(vector))
        return slope.value + surprise, slope.gradient + pull, slope.curvature + np.diag(stiffness)

    @property
    def seconds(self) -> float:
        return slope_seconds(len(self.rows), len(self.space.form.kernels), len(self.space.form.columns))

    def usual_starts(self) -> list[Floats]:
        """A cautious start, smooth and noisy; and one with shorter length scales and little noise."""
        low, high = likely_box(self.space)
        shares = ({"noise": 0.9}, {"noise": 0.45, "length": 0.2})
        return [low + (high - low) * [share.get(slot.role, 0.5) for slot in self.space.form.slots] for share in shares]

    def starts(self) -> list[Floats]:
        if self.space.form.amplifying:  # its optima differ little
            return [self.usual_starts()[0], self.informed_start()]
        return self.usual_starts() + ([self.informed_start()] if self.space.form.per_input else [])

    def informed_start(self) -> Floats:
        """Length scales to suit each input's own effect. From a smooth start, a wavy one would pass for noise."""
        form = self.space.form
        numbers = sorted(set(form.columns).difference(*form.categories))
        waves = dict(zip(numbers, main_effects(self.rows.x[:, numbers], self.rows.y), strict=True)) if numbers else {}
        start = self.usual_starts()[0]
        for place, (role, _, column) in enumerate(form.slots):
            if role == "length" and column in waves:
                start[place] = np.log10(SPAN / waves[column]) if waves[column] else UNSEEN
            elif role == "noise":
                start[place] = -1.5
        return np.asarray(np.clip(start, self.space.lower, self.space.upper))

    def carried(self, form: Form, vector: Floats) -> Floats:
        """Another form's optimum as a start: what the two share, and otherwise no bend and no transform."""
        known = dict(zip(form.slots, vector, strict=True))
        start = [
            known.get(slot, known.get(slot._replace(column=None), float(slot.role == "power")))
            for slot in self.space.form.slots
        ]
        return np.asarray(np.clip(start, self.space.lower, self.space.upper))

    def advance(self, state: Descent, steps: int) -> Descent:
        return descend(self, state, self.space.lower, self.space.upper, steps, TOLERANCE)

    def still_fits(self, earlier: Descent, best: Descent) -> bool:
        """Whether an earlier optimum is about as good on these rows as the best found since."""
        return bool(earlier.value - best.value < len(earlier.point) / 4 + DRIFT * len(self.rows))

    def cost(self, state: Descent) -> float:
        """The negative log evidence, by Laplace's method: the fit, plus a charge for each parameter it pins down."""
        return state.value + 0.5 * float(np.log(self._sharpening(state)).sum()) if np.isfinite(state.value) else np.inf

    def candidate(self, state: Descent) -> Candidate:
        pinned = float(np.sum(1 - 1 / self._sharpening(state)))
        return Candidate(Member(self.space.form, state.point), self.cost(state), pinned)

    def _sharpening(self, state: Descent) -> Floats:
        """In each direction, how many times more precise the parameters are than the prior alone makes them."""
        assert state.local is not None
        width = prior(self.space.form, state.point)[2] ** -0.5
        return np.asarray(np.maximum(np.linalg.eigvalsh(state.local[2] * np.outer(width, width)), 1.0))

    def race(self, states: Sequence[Descent], steps: int, workers: Workers, monitor: Monitor) -> list[Descent]:
        """Advance every descent by up to `steps`, and return them best first."""
        moved = advanced([(self, state) for state in states], steps, workers, monitor)
        return sorted(moved, key=lambda state: state.value)


def advanced(
    descents: Sequence[tuple[Refiner, Descent]], steps: int, workers: Workers, monitor: Monitor
) -> list[Descent]:
    """Each after up to `steps`, in the same order."""
    states, seconds = [state for _, state in descents], float(np.mean([refiner.seconds for refiner, _ in descents]))
    # Short turns let a cancel be heard. A descent resumes exactly, so their length changes no result.
    turn = max(1, int(2 * SLICE_SECONDS * workers.count / (seconds * len(states))))
    for done in range(0, steps, turn):
        going = [i for i, state in enumerate(states) if not state.settled]
        if not going or (done and monitor.cancelled()):
            break
        length = 0 if monitor.cancelled() else min(turn, steps - done)
        tasks = [partial(descents[i][0].advance, states[i], length) for i in going]
        for i, state in zip(going, workers.map(call, tasks, seconds * min(length, 15)), strict=True):
            states[i] = state
        monitor.advance((done + length) / steps)
    return states


def stepped(members: Sequence[Member], problem: Problem, steps: int, workers: Workers) -> Tuned:
    """Each member after a few Newton steps on these rows."""
    seconds = (steps + 1) * Refiner.of(members[0].form, problem).seconds
    states = workers.map(partial(_step, problem, steps), members, seconds)
    moved = tuple(replace(member, vector=state.point) for member, state in zip(members, states, strict=True))
    return Tuned(moved, found_of(moved[0], problem), sum(state.evaluations for state in states))


def _step(problem: Problem, steps: int, member: Member) -> Descent:
    """Near an optimum, a short last step is taken on trust, which saves an evaluation."""
    refiner = Refiner.of(member.form, problem)
    state = refiner.advance(Descent(member.vector), steps - 1)
    if state.settled or not np.isfinite(state.value):
        return state
    step = newton_step(state, refiner.space.lower, refiner.space.upper)
    return replace(state, point=state.point + step) if np.abs(step).max() < TRUSTED_STEP else refiner.advance(state, 1)
