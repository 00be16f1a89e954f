"""What the steps of a fit leave: a model, and notes on what was set aside, chosen or doubted."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from swarmfit.analysis.metrics import errors, spans_decades
from swarmfit.arrays import Flags, Floats, Indices, thinned
from swarmfit.data.gaps import Encoded
from swarmfit.fitted.blend import Blend
from swarmfit.fitted.distribution import Distribution
from swarmfit.fitted.model import FittedModel, Misses
from swarmfit.fitted.predictor import Predictor, Response
from swarmfit.fitted.settings import ModelSettings
from swarmfit.notes import Note, note
from swarmfit.tuning.baselines import BASELINES, Learner
from swarmfit.tuning.calibrating import Calibrated
from swarmfit.tuning.dataset import Dataset
from swarmfit.tuning.posing import found_ends
from swarmfit.tuning.problem import EXACT_ROWS, Problem, Screened, Tuned
from swarmfit.tuning.selection.subsets import Selection
from swarmfit.tuning.series.origins import REACH
from swarmfit.tuning.series.remembering import remembered


@dataclass(frozen=True, eq=False)
class Steps:
    """What the targets of a joint model share. The problem has every training row, and only the inputs in use."""

    baseline: str | None
    problem: Problem
    screened: Screened
    selection: Selection
    tuned: Tuned
    cancelled: bool


@dataclass(frozen=True, eq=False)
class Fit:
    """Of one target."""

    dataset: Dataset
    settings: ModelSettings
    steps: Steps
    calibrated: Calibrated
    race: dict[str, float] = field(default_factory=dict)  # each kernel's validation RMSE, the best first
    spent_before: int = 0  # evaluations, by the kernels that lost a race or by the fit that this one goes on from

    @property
    def held_rows(self) -> Indices:
        """The rows of the table that were predicted by models tuned and fitted without them."""
        return self.dataset.train[self.calibrated.places]

    @property
    def evaluations(self) -> int:
        """Of a joint model, this target's share."""
        steps = self.steps
        spent = steps.selection.evaluations + steps.tuned.evaluations + self.calibrated.evaluations
        return self.spent_before + spent // len(steps.problem.targets)

    def inputs(self, rows: Indices) -> Encoded:
        """Of these rows of the table, those that the model uses."""
        cells = rows[:, None], np.flatnonzero(np.isin(self.dataset.preparation.owners, self.steps.problem.owners))
        return Encoded(self.dataset.x[cells], self.dataset.encoded.doubt[cells])

    def rows_where(self, flags: Flags) -> Indices:
        """In the table."""
        return self.dataset.train[flags[self.steps.problem.rows_of_targets[self.dataset.data.target]]]

    @cached_property
    def model(self) -> FittedModel:
        steps, data = self.steps, self.dataset.data
        preparation, predictor = self.dataset.preparation.only(steps.problem.owners), self._predictor()
        return FittedModel(
            data.target,
            steps.baseline,
            data,
            self.settings,
            steps.problem.seed,
            preparation,
            predictor,
            seen=np.sort(self.dataset.train),
            finished=not steps.cancelled,
            hyperparameters={dimension.id: dimension.real(value) for dimension, value in steps.tuned.found},
            evaluations=self.evaluations,
            notes=(*self.dataset.notes, *self.notes),
            misses=Misses(self.held_rows, self.calibrated.held_out.normal_scores(self.dataset.y[self.held_rows])),
            unused=tuple(each for each in self.dataset.preparation.columns if each.name not in steps.problem.owners),
            past=remembered(self.dataset, preparation, predictor, self._response_on)
            if data.validation == "time"
            else None,
        )

    def _response_on(self, places: Indices) -> Response:
        """With its parameters as they were tuned, but only these of the training rows."""
        steps = self.steps
        problem = steps.problem.take(places[steps.screened.kept[places] | ~steps.screened.kept[places].any()])
        if steps.baseline and isinstance(learner := BASELINES[steps.baseline].method, Learner):
            return learner.learn(problem)
        return Blend(steps.tuned.members, problem.rows)

    def _predictor(self) -> Predictor:
        steps, name = self.steps, self.dataset.data.target
        problem, tuned = steps.problem.take(np.flatnonzero(steps.screened.kept)), steps.tuned
        known = problem.rows.x[:, :-1] if problem.tasks else problem.rows.x
        response: Response
        if steps.baseline and isinstance(learner := BASELINES[steps.baseline].method, Learner):
            # It needs its rows only to say what is usual, and for that a sample will do, with each input's extremes.
            known = known[np.unique(np.r_[thinned(len(known), EXACT_ROWS), known.argmin(axis=0), known.argmax(axis=0)])]
            response, time = learner.learn(problem), problem.time or 0
        else:
            task = list(problem.targets).index(name) if problem.tasks else None
            response, time = Blend(tuned.members, problem.rows, tuned.local, task), tuned.members[0].form.time
        return Predictor(
            problem.scaling,
            response,
            self.calibrated.calibration,
            tuned.mapped(problem.targets[name]),
            known,
            time,
            horizon=REACH * float(np.ptp(known[:, time])) if problem.time == time else 0.0,
            families=self.calibrated.families,
            observed=np.mean(
                self.inputs(self.dataset.train[thinned(len(self.dataset.train), EXACT_ROWS)]).doubt == 0, axis=0
            ),
        )

    @cached_property
    def notes(self) -> tuple[Note, ...]:
        return (*self.steps.tuned.notes, *self.notes_on_rows(), *self._on_choices(), *self._on_trust())

    def notes_on_rows(self) -> Iterator[Note]:
        problem, screened = self.steps.problem, self.steps.screened
        if len(copies := self.rows_where(screened.copies)):
            yield note("copies", rows=len(copies))
        if len(outliers := self.rows_where(screened.outliers)):
            yield note("outliers", count=len(outliers), rows=outliers + 1)
        if self.steps.selection.constant:
            yield note("constant_inputs", inputs=self.steps.selection.constant)
        if problem.scaling.wild.any():
            yield note("wild_inputs", inputs=np.array(problem.names)[problem.scaling.wild > 0])

    def _on_choices(self) -> Iterator[Note]:
        problem, selection, screened = self.steps.problem, self.steps.selection, self.steps.screened
        for form in (member.form for member in self.steps.tuned.members[:1]):
            for period in form.periods:
                yield note("period", input=problem.names[form.time], size=period * problem.scaling.unit[form.time])
            if self.settings.periodic and not form.periods:
                yield note("no_period")
            if form.kernels and len(form.columns) + bool(form.wander) < form.inputs:
                yield note("sifted", inputs=form.inputs, kept=[problem.names[j] for j in form.columns])
        for side, end in zip(("floor", "ceiling"), found_ends(self.dataset, self.settings), strict=True):
            if end:
                yield note(f"{side}_{end.reason}", target=self.dataset.data.target, value=end.value)
        if problem.in_decades:
            yield note("in_decades", target=self.dataset.data.target)
        if screened.stand_ins is not None:
            yield note("stand_ins", kept=len(screened.stand_ins), rows=len(problem.rows))
        elif screened.solver != "exact":
            yield note(f"solver_{screened.solver}", rows=len(problem.rows), tuned=self.steps.tuned.most_rows)
        if selection.chosen:
            yield note("inputs_chosen", inputs=selection.chosen)
        if self.race:
            yield note("race", kernels=list(self.race), errors=list(self.race.values()))

    def _on_trust(self) -> Iterator[Note]:
        calibration, held_out, y = self.calibrated.calibration, self.calibrated.held_out, self.dataset.y
        if self.steps.cancelled:
            yield note("cancelled")
        if self.settings.start:
            yield note("warm_start")
        if self.calibrated.widening > 1.05:
            yield note("widened_ahead" if calibration.drift else "widened", factor=self.calibrated.widening)
        sound = ~np.isin(self.held_rows, self.rows_where(self.steps.screened.outliers))
        if not np.ptp(y[self.dataset.train]):
            yield note("constant_target")
        elif not (self.steps.cancelled or learned(y[self.held_rows][sound], held_out.take(np.flatnonzero(sound)))):
            yield note("nothing_learned")
        yield from calibration.notes(0.95)


def learned(actual: Floats, held_out: Distribution) -> bool:
    """Whether held-out predictions beat the mean by more than a tuned model manages on pure noise."""
    scores = scores_of(actual, held_out)
    return max(scores["r2"], scores.get("r2_log10", -np.inf)) > min(max(12 / len(actual), 0.02), 0.25)


def scores_of(actual: Floats, predicted: Distribution, in_decades: bool | None = None) -> dict[str, float]:
    """A target that spans several decades is also scored on the log scale, where the median is the best guess."""
    if not (spans_decades(actual) if in_decades is None else in_decades and actual.min() > 0):
        return errors(actual, predicted.mean)
    logs = errors(np.log10(actual), np.log10(np.maximum(predicted.quantiles(0.5)[:, 0], actual.min() / 10)))
    return errors(actual, predicted.mean) | {"rmse_log10": logs["rmse"], "r2_log10": logs["r2"]}
