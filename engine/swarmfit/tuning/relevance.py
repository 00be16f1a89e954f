"""What the fitted parameters say of each input, and of how targets go together."""

from collections import defaultdict

import numpy as np

from swarmfit.models.kernels import KERNELS
from swarmfit.models.solver import condition
from swarmfit.tuning.problem import Problem, Tuned


def relevance_of_inputs(tuned: Tuned, problem: Problem) -> dict[str, float]:
    """How far the length scales and the trend let the target move when one input takes another row's value."""
    if not any(member.form.per_input for member in tuned.members):
        return {}
    rows, names = problem.rows, problem.names
    x, variance = rows.x[:, : len(names)], np.zeros(len(names))
    for member in tuned.members:
        form, vector = member.form, member.vector
        solution, bent = condition(form, vector, rows).solution, form.bent(vector, rows.x)
        gaps = bent - np.random.default_rng(0).permutation(bent)
        slopes = form.value(vector, "trend") / form.inputs * (solution.weights @ x)
        variance += member.weight * slopes**2 * x.var(axis=0)
        for term, name in enumerate(form.kernels):
            kept = KERNELS[name].values(
                -0.5 * (gaps / form.lengths(vector, term)) ** 2, form.value(vector, "shape", term)
            )
            variance[form.columns] += (
                member.weight
                * solution.scale
                * form.value(vector, "signal", term)
                * np.maximum(1 - kept.mean(axis=0), 0)
            )
    levels = {column for category in problem.categories for column in category}
    totals: dict[str, float] = defaultdict(float)
    for column, name in enumerate(names):
        totals[problem.owners[column] if column in levels else name] += float(variance[column])
    return {name: (total / (max(totals.values()) or 1.0)) ** 0.5 for name, total in totals.items()}


def target_correlations(tuned: Tuned, problem: Problem, target: str) -> dict[str, float]:
    """Between the targets' signals, noise left out."""
    if not problem.tasks:
        return {}
    covariance = np.zeros((problem.tasks,) * 2)
    for member in tuned.members:
        for term in range(len(member.form.kernels)):
            factor = member.form.mixing(member.vector, term)
            covariance += member.weight * member.form.value(member.vector, "signal", term) * factor @ factor.T
    sizes = np.sqrt(covariance.diagonal())
    own = (covariance / np.outer(sizes, sizes))[list(problem.targets).index(target)]
    return dict(zip(problem.targets, own.tolist(), strict=True))
