"""Fitted models to a file and back."""

import os
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from swarmfit.data.encoding import Column
from swarmfit.data.scaling import Scaling
from swarmfit.fitted.blend import Blend, Member
from swarmfit.fitted.calibration import PRIOR, Calibration
from swarmfit.fitted.distribution import Shape, TargetMap
from swarmfit.fitted.model import FittedModel, Habits, Misses
from swarmfit.fitted.predictor import Families, Predictor, Response
from swarmfit.fitted.preparation import Preparation
from swarmfit.fitted.roles import DataSettings
from swarmfit.fitted.series.ageing import Ageing
from swarmfit.fitted.series.log import Log
from swarmfit.fitted.series.past import Past
from swarmfit.fitted.settings import ModelSettings
from swarmfit.fitted.simple import Line, Trees
from swarmfit.fitted.tracking import Tracking
from swarmfit.formats import schema, version_1
from swarmfit.formats.container import Document, fitting_together, pack, require, unpack
from swarmfit.models.form import Form, Rows
from swarmfit.models.kernels import KERNELS
from swarmfit.models.wander import SEASONS, Wander
from swarmfit.models.warps import BoxCox
from swarmfit.notes import Note
from swarmfit.tuning.baselines import BASELINES
from swarmfit.tuning.large import MOST_EXACT_ROWS

# No fit keeps more cells of factorised matrices than this.
MOST_CELLS = 6 * MOST_EXACT_ROWS**2


class SavedModels(NamedTuple):
    models: tuple[FittedModel, ...]
    named: bool = True
    parameters: Mapping[str, Any] = {}


def pack_models(saved: SavedModels) -> bytes:
    return pack("model", schema.ModelFile.model_validate(saved))


def unpack_models(source: str | os.PathLike[str] | bytes) -> SavedModels:
    file = unpack(source, "model", schema.ModelFile, {1: version_1.models})
    with fitting_together("model"):
        return SavedModels(built(file.models, MAKERS), file.named, file.parameters)


def built(stored: Any, makers: Mapping[type, Callable[..., Any]]) -> Any:
    """The engine's objects for a part of a file. A maker takes the fields of its schema by name."""
    if isinstance(stored, Document):
        fields = {name: built(value, makers) for name, value in stored}
        for name, settings in (("data", DataSettings), ("settings", ModelSettings)):
            if name in fields:
                fields[name] = settings.checked(fields[name])
        return makers[type(stored)](**fields)
    if isinstance(stored, dict):
        return {name: built(value, makers) for name, value in stored.items()}
    return tuple(built(each, makers) for each in stored) if isinstance(stored, tuple) else stored


def _note(**fields: Any) -> Note:
    require(str(made := Note(**fields)))
    return made


def _wander(**fields: Any) -> Wander:
    made = Wander(**fields)
    require([part for part in made.parts if part in SEASONS] == list(SEASONS[: len(made.periods)]))
    return made


def _member(form: Form, vector: np.ndarray, weight: float) -> Member:
    require(form.time < form.inputs)
    require(not form.turn or {len(form.turn), *map(len, form.turn)} == {len(form.columns)})
    require(set(form.kernels) <= set(KERNELS) and vector.shape == (len(form.slots),))
    require({bend[0] for bend in form.bends} <= set(form.columns) and max([*form.columns, *form.family]) < form.inputs)
    require({*form.levels, *form.amplifying}.union(*form.categories) <= set(form.columns))
    return Member(form, vector, weight)


def _model(**fields: Any) -> FittedModel:
    model = FittedModel(**fields)
    predictor, inputs = model.predictor, len(model.preparation.labels)
    require(model.baseline in (None, *BASELINES) and predictor.time < inputs)
    require({array.shape for array in vars(predictor.scaling).values()} == {(inputs,)})
    require(len(predictor.known) and predictor.known.shape[1:] == (inputs,) and _takes(predictor.response, inputs))
    require(all(len(column.fill) == len(column.labels) for column in (*model.preparation.columns, *model.unused)))
    require(model.misses is None or model.misses.rows.shape == model.misses.scores.shape == (model.misses.rows.size,))
    require(predictor.observed is None or predictor.observed.shape == (inputs,))
    require(predictor.families is None or np.isin(predictor.families.inputs, range(inputs)).all())
    if tracking := predictor.tracking:
        rows = len(tracking.errors)
        require(tracking.x.shape == (rows, inputs) and tracking.slopes.shape == (inputs,))
        require(tracking.errors.shape == tracking.reaches.shape == tracking.widths.shape == (rows,))
    if past := model.past:
        log, sources = past.log, {model.data.target, *(each.source for each in model.preparation.columns if each.back)}
        require(log.x.shape == log.doubt.shape == (len(log), inputs) and log.values.shape == (len(log), len(sources)))
        require(log.times.ndim == 1 and np.isfinite(log.times).all() and np.isfinite(log.y).any())
        require(all(0 < len(each.ages) == len(each.factors) for each in (past.ageing, past.blind_ageing) if each))
    return model


def _calibration(**fields: Any) -> Calibration:
    made = Calibration(**fields)
    require(
        (made.coefficients.shape, made.log_spreads.shape, made.shape.scores.shape)
        == (PRIOR.shape, (3,), made.shape.sizes.shape)
    )
    return made


def _takes(response: Response, inputs: int) -> bool:
    """Whether it can predict from so many inputs, in bounded time and memory."""
    if isinstance(response, Line):
        return response.slopes.shape == (inputs,)
    if isinstance(response, Trees):
        nodes = np.arange(len(response.values))
        return (
            response.inputs.shape == response.thresholds.shape == nodes.shape
            and response.children.shape == (len(nodes), 2)
            and bool(np.all((nodes <= response.children.T) & (len(nodes) > response.children.T)))
            and bool(np.isin(response.roots, nodes).all() and np.isin(response.inputs, range(inputs)).all())
        )
    assert isinstance(response, Blend)
    rows, forms = response.rows, [member.form for member in response.members]
    return (
        rows.x.shape == (len(rows), inputs + (response.task is not None))
        and rows.y.shape == rows.weights.shape == (len(rows),)
        and {form.inputs for form in forms} == {inputs}
        and all(form.tasks > response.task if response.task is not None else not form.tasks for form in forms)
        and (response.local or (0 < len(rows) <= MOST_EXACT_ROWS and len(forms) * len(rows) ** 2 <= MOST_CELLS))
    )


MAKERS: dict[type, Callable[..., Any]] = {
    schema.Note: _note,
    schema.Column: Column,
    schema.Preparation: Preparation,
    schema.Scaling: Scaling,
    schema.BoxCox: BoxCox,
    schema.Target: TargetMap,
    schema.Shape: Shape,
    schema.Calibration: _calibration,
    schema.Families: Families,
    schema.Habits: Habits,
    schema.Misses: Misses,
    schema.Tracking: Tracking,
    schema.Log: Log,
    schema.Ageing: Ageing,
    schema.Past: Past,
    schema.Wander: _wander,
    schema.Form: Form,
    schema.Member: _member,
    schema.Rows: Rows,
    schema.Blend: Blend,
    schema.Line: Line,
    schema.Trees: Trees,
    schema.Predictor: Predictor,
    schema.Model: _model,
}
