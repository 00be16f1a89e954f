"""Does the swarm earn its place? On the laboratory tables, each way of using it is set against random choices.

Usage: swarm_or_random.py [--seeds N] [--ways "A;B"]
Every way ends in the same refinement and blend. Random choices get the swarm's time as more starts.
"""

import argparse
import time
import warnings
from dataclasses import replace
from itertools import compress

import numpy as np
import pandas as pd
from common import lab_protocol, show
from joblib import Parallel, delayed

from swarmfit.arrays import Floats
from swarmfit.fitted.blend import Blend
from swarmfit.fitted.roles import DataSettings
from swarmfit.fitted.settings import ModelSettings
from swarmfit.models.form import Form
from swarmfit.optimizers.newton import Descent
from swarmfit.parallel.workers import Workers
from swarmfit.search.loop import search
from swarmfit.search.monitor import Monitor
from swarmfit.search.optimizing import create_optimizer, first_population
from swarmfit.tuning.dataset import prepare
from swarmfit.tuning.posing import Request, pose
from swarmfit.tuning.problem import Problem, Tuned
from swarmfit.tuning.recipes.exploring import objective_of
from swarmfit.tuning.recipes.gpr import ACCURATE_GPR, RICH_KERNELS
from swarmfit.tuning.recipes.racing import Entrant, raced
from swarmfit.tuning.recipes.refining import Refiner
from swarmfit.tuning.recipes.spaces import likely_box, make_form
from swarmfit.tuning.recipes.weighing import weigh

STARTS, EXTRA_STARTS = 10, 3
SWITCHES = len(RICH_KERNELS) + 4  # then the trend, the transform, the amplitude and uneven noise


class Forms:
    """A point switches each term, leaves each input out, straight or bent, and gives the fullest form's numbers."""

    seconds = 1e-3

    def __init__(self, problem: Problem, steps: int = 0) -> None:
        """A point takes `steps` of refinement before it is scored."""
        form = make_form(problem, RICH_KERNELS, trend=True, warp_inputs=True, supple=True, transform="boxcox")
        self.problem, self.steps, self.fullest = problem, steps, Refiner.of(replace(form, uneven=True), problem)
        (low, high), genes = likely_box(self.fullest.space), SWITCHES + problem.size[1]
        self.box = np.r_[np.zeros(genes), low], np.r_[np.ones(genes), high]

    def form(self, point: Floats) -> Form:
        full = self.fullest.space.form
        *kernels, trend, transform, amplitude, uneven = point[:SWITCHES] > 0.5
        treatments = point[SWITCHES:][full.length_numbers]
        read = treatments >= min(0.1, treatments.max())
        return replace(
            full,
            kernels=tuple(compress(RICH_KERNELS, kernels)) or RICH_KERNELS[-1:],
            kernel_inputs=tuple(np.flatnonzero(read).tolist()),
            categories=tuple(each for each in full.categories if read[each[0]]),
            bends=tuple(bend for bend in full.bends if treatments[bend[0]] > 0.5),
            levels=tuple(column for column in full.levels if treatments[column] > 0.5),
            amplifying=tuple(column for column in full.amplifying if amplitude and read[column]),
            trend=bool(trend),
            transform=full.transform if transform else None,
            uneven=bool(uneven and amplitude and full.amplifying),
        )

    def entrant(self, point: Floats) -> Entrant:
        refiner, full = Refiner.of(self.form(point), self.problem), self.fullest.space.form
        state = Descent(refiner.carried(full, point[-len(full.slots) :]))
        state = Descent(refiner.advance(state, self.steps).point) if self.steps else state
        return Entrant(refiner.space.form, state)

    def __call__(self, point: Floats) -> float:
        form, state, _ = self.entrant(point)
        return objective_of(self.problem, Refiner.of(form, self.problem).space)(state.point)


def refined(entrants: list[Entrant], problem: Problem) -> Tuned:
    return Tuned(weigh(raced(entrants, ACCURATE_GPR.rounds, problem, Workers(), Monitor())[0], problem))


def swarm_of_forms(problem: Problem, fitness: str, steps: int, population: int, budget: int) -> Tuned:
    forms = Forms(problem.subset(ACCURATE_GPR.swarm_rows).with_settings(fitness=fitness), steps)
    first = first_population(problem.search_seed, population, *forms.box)
    swarm = create_optimizer("pso", *forms.box, first, budget, problem.search_seed, {"niches": 1.0})
    found = search(forms, swarm, Workers(), Monitor())
    best: dict[Form, Floats] = {}
    for point in found.points[np.argsort(found.fitness)]:
        best.setdefault(forms.form(point), point)
    return refined([forms.entrant(point) for point in list(best.values())[:STARTS]], problem)


def random_forms(problem: Problem, count: int) -> Tuned:
    forms = Forms(problem)
    return refined(list(map(forms.entrant, first_population(problem.search_seed, count, *forms.box))), problem)


def random_starts(problem: Problem) -> Tuned:
    starts = first_population(problem.search_seed, STARTS + EXTRA_STARTS, *likely_box(ACCURATE_GPR.space(problem)))
    return ACCURATE_GPR.refine(problem, list(starts), Workers(), Monitor())


WAYS = {
    "set forms, swarm's starts": lambda problem: ACCURATE_GPR.tune(problem, Workers(), Monitor()),
    "set forms, random starts": random_starts,
    "swarm's forms by likelihood": lambda problem: swarm_of_forms(problem, "nlml", 0, 20, 220),
    "swarm's forms by RMSE": lambda problem: swarm_of_forms(problem, "rmse", 0, 20, 220),
    "swarm's forms by RMSE after 2 steps": lambda problem: swarm_of_forms(problem, "rmse", 2, 10, 40),
    "random forms": lambda problem: random_forms(problem, 2 * STARTS),
}


def scored(way: str, name: str, seed: int) -> dict[str, object]:
    """Of the blend's median, which needs no calibration."""
    warnings.simplefilter("ignore")
    protocol, misses, seconds = lab_protocol(), [], 0.0
    for train, test in protocol.folds(protocol.table(name)):
        *inputs, target = train.columns
        dataset = prepare(train.reset_index(drop=True), DataSettings(target=target, inputs=inputs), "nothing")
        problem, started = pose([Request(dataset, ModelSettings(model="gpr"))], seed, seed), time.process_time()
        blend = Blend(WAYS[way](problem).members, problem.rows)
        seconds += (time.process_time() - started) / 3
        new = problem.scaling.apply(dataset.preparation.new_rows(test)[0].x)
        misses += list(test[target] - problem.target.observed(blend.median(new)))
    ratio = np.sqrt(np.mean(np.square(misses))) / protocol.FACTS[name]["best_peer_rmse"]
    return {"way": way, "seed": seed, "log_ratio": np.log(ratio), "seconds": seconds}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--ways", default=";".join(WAYS))
    arguments, rows = parser.parse_args(), []
    for way in arguments.ways.split(";"):
        tasks = (delayed(scored)(way, name, seed) for seed in range(arguments.seeds) for name in lab_protocol().FACTS)
        runs = pd.DataFrame(Parallel(-1)(tasks))
        by_seed = np.exp(runs.groupby("seed").log_ratio.mean())
        rows.append({"Way": way, "Ratio": by_seed.mean(), "Best seed": by_seed.min(), "Worst seed": by_seed.max()})
        rows[-1] |= {"Worst table": np.exp(runs.log_ratio.max()), "Seconds": runs.seconds.mean()}
    show(rows)


if __name__ == "__main__":
    main()
