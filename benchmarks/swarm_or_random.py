"""Does the swarm earn its place? It is set against random starts, with the same refinement.

Random starts get the swarm's time as extra starts in the first round.
"""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from common import Split, rmse, show, splits, table, timed
from joblib import Parallel, delayed

from swarmfit.fitted.blend import Blend
from swarmfit.fitted.roles import DataSettings
from swarmfit.fitted.settings import ModelSettings
from swarmfit.models.solver import condition
from swarmfit.parallel.workers import Workers
from swarmfit.search.monitor import Monitor
from swarmfit.tuning.dataset import prepare
from swarmfit.tuning.posing import Request, pose
from swarmfit.tuning.problem import Problem, Tuned
from swarmfit.tuning.recipes.gpr import ACCURATE_GPR, RefinedGPR
from swarmfit.tuning.recipes.spaces import likely_box

SPLITS = 6
EXTRA_STARTS = 3


@dataclass(frozen=True)
class RandomStarts(RefinedGPR):
    def tune(self, problem: Problem, workers: Workers, monitor: Monitor) -> Tuned:
        low, high = likely_box(self.space(problem))
        starts = np.random.default_rng(problem.search_seed).uniform(low, high, (self.rounds[0].starts, len(low)))
        return self.refine(problem, list(starts), workers, monitor)


def score(recipe: RefinedGPR, split: Split, seed: int) -> tuple[float, float, float]:
    x, y, new, actual = split
    frame = pd.DataFrame(x).add_prefix("x")
    dataset = prepare(frame.assign(y=y), DataSettings(target="y", inputs=list(frame)), "nothing")
    problem = pose([Request(dataset, ModelSettings(model="gpr"))], seed, seed)
    scaling, target = problem.scaling, problem.target
    tuned, seconds = timed(recipe.tune, problem, Workers(), Monitor())
    lead = tuned.members[0]
    median = lead.form.observed(lead.vector, Blend(tuned.members, problem.rows).predict(scaling.apply(new))[0])
    best = min(
        condition(member.form, member.vector, problem.rows).negative_log_likelihood() for member in tuned.members
    )
    return rmse(actual, target.observed(median)), -best, seconds


def main() -> None:
    first, *later = ACCURATE_GPR.rounds
    random = RandomStarts(
        **vars(replace(ACCURATE_GPR, rounds=(first._replace(starts=first.starts + EXTRA_STARTS), *later)))
    )
    results = []
    for name in ("energy", "yacht", "concrete"):
        parts = list(splits(table(name).drop_duplicates().to_numpy(), SPLITS))
        for label, recipe in (("half swarm, half random", ACCURATE_GPR), ("random starts", random)):
            means = np.mean(Parallel(-1)(delayed(score)(recipe, part, seed) for seed, part in enumerate(parts)), axis=0)
            results.append(
                {"Set": name, "Starts from": label}
                | dict(zip(("RMSE", "Log likelihood", "Seconds"), means, strict=True))
            )
    show(results)


if __name__ == "__main__":
    main()
