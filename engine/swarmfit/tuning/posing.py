"""Training rows as a scaled problem. Several targets are stacked, and each row says which one it holds."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from swarmfit.data.ends import End, natural_ends
from swarmfit.data.scaling import Scaling
from swarmfit.data.splits import Scheme
from swarmfit.errors import InputError
from swarmfit.fitted.distribution import TargetMap
from swarmfit.fitted.settings import ModelSettings
from swarmfit.models.form import Rows
from swarmfit.tuning.dataset import Dataset
from swarmfit.tuning.problem import FEWEST_ROWS, Problem, categories_among

MOST_JOINT_VALUES = 3000
# Over such a range, an error in the target's own units would be that of one or two rows.
MANY_DECADES = 2e4


class Request(NamedTuple):
    """One target's rows, and the model that is wanted of them."""

    dataset: Dataset
    settings: ModelSettings


def pose(requests: Sequence[Request], seed: int = 0, search_seed: int = 0, like: Problem | None = None) -> Problem:
    """With `like`, the target and the inputs that it also has keep their scales, so that its optimum carries over."""
    datasets, (first, settings) = [request.dataset for request in requests], requests[0]
    x, labels = np.vstack([each.x[each.train] for each in datasets]), first.preparation.labels
    scaling, owners = Scaling.fit(x, settings.scaling), tuple(first.preparation.owners)
    if settings.preset != "classic":
        scaling = scaling.evened(x, categories_among(labels, owners))
    targets = {request.dataset.data.target: _target_map(*request) for request in requests}
    if like:
        for old, label in enumerate(like.names):
            if label in labels and np.isfinite(like.scaling.unit[old]):
                new = labels.index(label)
                scaling.centre[new], scaling.unit[new] = like.scaling.centre[old], like.scaling.unit[old]
        targets = {name: replace(old, limits=targets[name].limits) for name, old in like.targets.items()}
    x = scaling.apply(x)
    if len(datasets) > 1:
        x = np.column_stack([x, np.repeat(np.arange(len(datasets)), [len(each.train) for each in datasets])])
    y = np.concatenate([targets[each.data.target].latent(each.y[each.train]) for each in datasets])
    rows = Rows(x, y, np.concatenate([each.weights for each in datasets]))
    groups = np.concatenate([each.groups for each in datasets])
    scheme = Scheme(groups, first.data.validation == "time", first.data.rows_apart)
    by_groups = first.data.validation == "groups"
    problem = Problem(rows, scheme, settings, tuple(labels), owners, scaling, targets, seed, search_seed, by_groups)
    may_transform = len(datasets) == 1 and settings.preset != "classic" and settings.target_transform != "none"
    y = first.y[first.train]
    return replace(problem, in_decades=may_transform and first.in_decades and y.max() > MANY_DECADES * y.min())


def _target_map(dataset: Dataset, settings: ModelSettings) -> TargetMap:
    y, (floor, ceiling) = dataset.y[dataset.train], settings.limits
    if len(y) < FEWEST_ROWS:
        raise InputError(f"A model needs at least {FEWEST_ROWS} training rows, and there are {len(y):,}.")
    least, most = np.nanmin(dataset.y), np.nanmax(dataset.y)
    if (floor is not None and least < floor) or (ceiling is not None and most > ceiling):
        raise InputError(f"The target runs from {least:g} to {most:g}, which breaks the limits stated for it.")
    scaling = Scaling.fit(y[:, None], settings.scaling)
    centre, unit = float(scaling.centre[0]), float(scaling.unit[0])
    if np.isinf(unit):
        centre, unit = float(y[0]), abs(float(y[0])) or 1.0
    floor, ceiling = (
        found.value if found else given
        for found, given in zip(found_ends(dataset, settings), settings.limits, strict=True)
    )
    return TargetMap(centre, unit, limits=(floor, ceiling))


def found_ends(dataset: Dataset, settings: ModelSettings) -> list[End | None]:
    """The target's floor and ceiling, where the user stated none. The textbook recipe has none."""
    ends = natural_ends(dataset.data.target, dataset.y[dataset.train])
    return [
        None if given is not None or settings.preset == "classic" else end
        for end, given in zip(ends, settings.limits, strict=True)
    ]


def check_joint(requests: Sequence[Request]) -> None:
    """What one coregionalised GP cannot honour is refused."""
    first, settings = requests[0]
    if first.data.validation == "time" or sum(len(each.train) for each, _ in requests) > MOST_JOINT_VALUES:
        raise InputError(
            f"A joint model takes up to {MOST_JOINT_VALUES:,} target values that are not in time order. Use one model "
            "a target."
        )
    for name, allowed in (("target_transform", "none"), ("trend", False), ("solver", "exact")):
        if (value := getattr(settings, name)) not in (None, allowed):
            raise InputError(f"A joint model cannot take {name}={value!r}. Leave that out, or use one model a target.")
