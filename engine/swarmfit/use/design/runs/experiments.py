"""The next experiments: those most likely to better the results so far, or to teach the model most."""

from collections.abc import Sequence
from functools import reduce

import numpy as np
import pandas as pd

from swarmfit.arrays import Flags, Floats, thinned
from swarmfit.fitted.model import FittedModel
from swarmfit.notes import Note, note
from swarmfit.parallel.blas import one_blas_thread
from swarmfit.tuning.dataset import FEWEST_TO_SPLIT
from swarmfit.use.design.goal import Goal
from swarmfit.use.design.measured import Measured
from swarmfit.use.design.measures import Measures
from swarmfit.use.design.outcomes import cautions, outcomes, require_count
from swarmfit.use.design.predicting import Oracle
from swarmfit.use.design.runs.batch import MOST_RUNS, REASON, Batch, Progress, as_listed
from swarmfit.use.design.runs.choosing import Chooser, freshness, most_telling
from swarmfit.use.design.runs.pools import listed_pool, under_way, unstarted
from swarmfit.use.design.runs.prospects import Prospects
from swarmfit.use.design.runs.starting import spread_out
from swarmfit.use.design.searching import POPULATION, improve, leaders, scattered
from swarmfit.use.design.space.bounding import search_region, stated_region
from swarmfit.use.design.space.levers import Ruler, as_table
from swarmfit.use.design.space.region import Region

POOL, GENERATIONS = 1500, 15
# This many recipes, or twice the batch, are judged jointly; and at most so many runs under way beside them.
SHORTLIST, MOST_STARTED = 500, 1000


def next_experiments(
    models: Sequence[FittedModel], goal: Goal, count: int, candidates: pd.DataFrame | None = None, level: float = 0.95
) -> Batch:
    """With no aim and no requirement, they improve the model everywhere."""
    require_count(count, MOST_RUNS)
    if candidates is not None:
        candidates = reduce(lambda table, model: model.preparation.cleaned(table), models, candidates)
    measured, random = Measured.of(models).with_levels(goal, candidates), np.random.default_rng(models[0].seed)
    levers, measures = measured.levers, Measures(measured, goal)
    if any(_says_nothing(measured.values[name]) for name in measures.targets or measured.values):
        return spread_out(levers, measured.points, goal, count, candidates, models[0].seed)

    with one_blas_thread():
        oracles, (started, notes) = {each.target: Oracle(each, levers) for each in models}, under_way(levers, goal)
        is_open = stated_region(levers, goal).admits(measured.points)
        prospects = Prospects(oracles, measures, is_open, random) if goal.wants_something else None
        if candidates is None:
            region, said = search_region(levers, measured.points, goal, "measured")
            pool, ruler = unstarted(_pool(region, prospects, count, random), started, count), region.ruler
        else:
            pool, places, said = listed_pool(levers, goal, candidates, started, count)
            ruler = Ruler(levers, np.ptp(np.vstack([pool, measured.points]), axis=0))
        started, size = started[thinned(len(started), MOST_STARTED)], max(SHORTLIST, 2 * count)
        if prospects:
            chooser = Chooser(ruler) if candidates is None else Chooser.among(pool, ruler)
            chosen, reasons, to_gain = _to_find_the_best(prospects, pool, started, chooser, size, count)
        else:
            some = random.permutation(len(pool))[: size + SHORTLIST]
            chosen = some[_to_learn(oracles, pool[some], started, ruler, count)]
            reasons, to_gain = [note("run_telling")] * count, None
        table = outcomes(oracles, measures, pool[chosen], level).assign(**{REASON: list(map(str, reasons))})
    inputs = as_table(levers, pool[chosen])
    # Going where nothing was measured is what an experiment is for, and a rough model is no reason to stop.
    doubts = [each for each in cautions(models, table, level) if each.kind == "cancelled"]
    inputs = inputs if candidates is None else as_listed(inputs, candidates, places[chosen])
    return Batch(inputs, table, [*notes, *said, *doubts], _progress(measures, is_open, to_gain))


def _progress(measures: Measures, is_open: Flags, to_gain: float | None) -> Progress | None:
    if not measures.aims:
        return None
    values = measures.of_rows[(aim := measures.aims[0]).name]
    counts = is_open & measures.met(measures.of_rows, len(values)) & ~np.isnan(values)
    losses = np.where(counts, aim.loss(values), np.inf)
    records = pd.Series(values).where(counts & (losses == np.minimum.accumulate(losses)))
    return Progress(aim, values, counts, np.asarray(records.ffill(), dtype=np.float64), to_gain)


def _says_nothing(values: Floats) -> bool:
    known = values[~np.isnan(values)]
    return len(known) < FEWEST_TO_SPLIT or not np.ptp(known)


def _pool(region: Region, prospects: Prospects | None, count: int, random: np.random.Generator) -> Floats:
    """For the best: also recipes around the best rows, and all that a swarm passes on its way to the largest gain."""
    size = max(POOL, 4 * count)
    if prospects is None:
        return scattered(region, size, random)
    seen, chooser = [scattered(region, size, random, prospects.best_rows)], Chooser(region.ruler)

    def fitness(points: Floats) -> Floats:
        breach = region.breach(points)
        seen.append(points[breach == 0])
        return np.where(breach > 0, 1e6 + breach, -prospects.alone(points, chooser))

    starts = leaders(region.ruler, seen[0], -prospects.alone(seen[0], chooser), POPULATION, region.ruler.apart / 2)
    improve(region, fitness, seen[0][starts], GENERATIONS, int(random.integers(2**31)))
    return np.unique(np.vstack(seen), axis=0)


def _to_find_the_best(
    prospects: Prospects, pool: Floats, started: Floats, chooser: Chooser, size: int, count: int
) -> tuple[np.ndarray, list[Note], float | None]:
    # Near copies of one recipe would crowd the rest off the list.
    losses, ruler = -prospects.alone(pool, chooser), chooser.ruler
    distinct = leaders(ruler, pool, losses, size, ruler.apart / 4)
    shortlist = pd.unique(np.r_[distinct, np.argsort(losses, kind="stable")])[:size]
    points = np.vstack([started, pool[shortlist]])
    merits, to_gain = prospects.together(points)
    gaps = ruler.to_nearest(points, prospects.rows)
    chosen = np.array(chooser.batch(merits, prospects.standards, points, gaps, len(started), count))
    return shortlist[chosen - len(started)], prospects.reasons(merits[:, chosen]), to_gain


def _to_learn(oracles: dict[str, Oracle], pool: Floats, started: Floats, ruler: Ruler, count: int) -> np.ndarray:
    points, covariances, noises = np.vstack([started, pool]), [], []
    for oracle in oracles.values():
        predicted, shared = oracle.outlook(points)
        covariances.append(shared * np.outer(predicted.spread, predicted.spread))
        noises.append(np.maximum(1 - shared.diagonal(), 1e-6) * predicted.spread**2)
    fresh = freshness(ruler.between(points, points), 2 * ruler.apart)
    return np.asarray(np.subtract(most_telling(covariances, noises, fresh, len(started), count), len(started)))
