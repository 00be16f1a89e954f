"""Whether the training rows come in families, and which inputs tell them apart."""

from dataclasses import replace

import numpy as np

from swarmfit.arrays import Floats, Indices
from swarmfit.data.families import FEWEST_FAMILIES, find_families
from swarmfit.data.splits import number_rows
from swarmfit.tuning.problem import Problem


def with_families(problem: Problem) -> Problem:
    if problem.is_series:
        return problem
    x = problem.rows.x[:, : len(problem.names)]
    inputs = _of_groups(x, problem.scheme.groups) if problem.by_groups else _found(x, np.array(problem.owners))
    return replace(problem, family=tuple(inputs.tolist()))


def _found(x: Floats, owners: np.ndarray) -> Indices:
    """The inputs that come from one column count as one."""
    names, mixed = np.array(list(dict.fromkeys(owners))), x * np.random.default_rng(0).uniform(1, 2, len(owners))
    shared = find_families(np.column_stack([mixed[:, owners == name].sum(axis=1) for name in names]))
    return np.flatnonzero(np.isin(owners, [] if shared is None else names[shared]))


def _of_groups(x: Floats, groups: Indices) -> Indices:
    """Those that are constant within every group, if they tell the groups apart and other inputs vary."""
    _, first, labels = np.unique(groups, return_index=True, return_inverse=True)
    inputs = np.flatnonzero(np.all(x == x[first[labels]], axis=0))
    is_telling = len(inputs) and number_rows(x[:, inputs]).max() + 1 >= max(0.8 * len(first), FEWEST_FAMILIES - 1)
    return inputs if is_telling and number_rows(x).max() + 1 > 1.2 * len(first) else inputs[:0]
