"""How fast optimisers are compared: the default study, the gain from a second core, and against mealpy."""

import numpy as np
from classic_speed import script_fitness
from common import show, table, timed
from joblib.externals.loky import get_reusable_executor
from mealpy import GA, PSO, FloatVar
from sklearn.preprocessing import scale

from swarmfit.cli.output import carry_out
from swarmfit.data.examples import reference_problem
from swarmfit.study.checks.suggest import suggest
from swarmfit.study.comparison.planning import plan_comparison
from swarmfit.study.source import Source
from swarmfit.study.spec import EXPERIMENTS, Study


def seconds(source: Source, study: Study, jobs: int) -> float:
    """With cold workers."""
    get_reusable_executor().shutdown()
    return float(timed(carry_out, source, study, plan_comparison(study), jobs)[1])


def mealpy_seconds_each(source: Source, study: Study) -> float:
    dataset, calls = source.dataset(study.data), []

    def fitness(point: np.ndarray) -> float:
        calls.append(point)
        return script_fitness("LS-SVM", scale(dataset.x[dataset.train]), scale(dataset.y[dataset.train]), point)

    problem = {"obj_func": fitness, "bounds": FloatVar([-2, -2], [3, 3]), "minmax": "min", "log_to": None}
    _, taken = timed(
        lambda: [kind(epoch=8, pop_size=30).solve(problem, seed=0) for kind in (PSO.OriginalPSO, GA.BaseGA)]
    )
    return taken / len(calls)


def main() -> None:
    concrete = Source("concrete", table("concrete"))
    reference = Source("reference", reference_problem())
    default = Study(data=suggest(concrete))
    part = default.with_comparison(optimizers=["pso", "ga"], repeats=4)
    usual = Study(data=suggest(reference)).with_comparison(**EXPERIMENTS["usual"])
    ours = seconds(reference, usual, 2)
    theirs = mealpy_seconds_each(reference, usual) * 50 * usual.comparison.budget
    show(
        [
            {"Measure": "Default comparison on concrete, s", "Value": seconds(concrete, default, 2)},
            {
                "Measure": "Two workers against one, 8 runs on concrete",
                "Value": seconds(concrete, part, 1) / seconds(concrete, part, 2),
            },
            {"Measure": "The usual experiment on the reference problem, s", "Value": ours},
            {"Measure": "mealpy with scikit-learn, scaled from a slice, s", "Value": theirs},
            {"Measure": "Ratio", "Value": theirs / ours},
        ]
    )


if __name__ == "__main__":
    main()
