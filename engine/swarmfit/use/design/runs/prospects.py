"""What an experiment might bring: draws of its results, set against the results so far."""

from collections.abc import Mapping

import numpy as np
from scipy.special import ndtri

from swarmfit.arrays import Flags, Floats
from swarmfit.notes import Note, note
from swarmfit.use.design.measures import Measures
from swarmfit.use.design.predicting import Oracle
from swarmfit.use.design.runs.choosing import Chooser, standards
from swarmfit.use.together import between_targets, joint_scores

DRAWS, QUICK_DRAWS = 1024, 128
CHUNK = 2000
BEST_ROWS, MOST_ROWS = 8, 2000
# A run is called promising when it is this likely to rank among so many best results.
PROMISING, PODIUM = 0.3, 3


class Prospects:
    def __init__(
        self, oracles: Mapping[str, Oracle], measures: Measures, is_open: Flags, random: np.random.Generator
    ) -> None:
        """Only the rows that the goal's limits leave open set the standard. Each draw weighs several aims anew."""
        self.measures, self._random, aims = measures, random, max(len(measures.aims), 1)
        self._oracles = {name: oracles[name].tempered() for name in measures.targets}
        self._between = between_targets([oracle.model for oracle in self._oracles.values()])
        weights = random.dirichlet(np.ones(aims), DRAWS).T[:, :, None]
        self._weights = weights / weights.max(axis=0)

        evenly = np.nan_to_num(measures.merits(measures.of_rows), nan=-np.inf)
        order = np.lexsort([-evenly, ~is_open])[: np.count_nonzero(np.isfinite(evenly))]
        order = order[np.isfinite(evenly[order])][:MOST_ROWS]
        self.rows, self.best_rows = (measures.measured.points[order[:most]] for most in (None, BEST_ROWS))
        merits = self._merits({name: own[None, order] for name, own in measures.of_rows.items()}, DRAWS)
        self.standards = standards(np.where(is_open[order], merits, merits.min(axis=1, keepdims=True)))
        self.is_met = bool((is_open & measures.met(measures.of_rows, len(evenly))).any())
        places = (np.arange(QUICK_DRAWS) + 0.5) / QUICK_DRAWS
        self._quick_scores = {name: ndtri(random.permutation(places))[:, None] for name in self._oracles}

    def alone(self, points: Floats, chooser: Chooser) -> Floats:
        """Each recipe's expected gain as a batch of one. Among the hopeless, the least hopeless leads."""
        found = []
        for some in np.array_split(points, -(-len(points) // CHUNK)):
            drawn = {
                name: each.predict(some).at_scores(self._quick_scores[name]) for name, each in self._oracles.items()
            }
            merits = self._merits(self.measures.priced(some) | drawn, QUICK_DRAWS)
            best, gaps = self.standards[:QUICK_DRAWS], chooser.ruler.to_nearest(some, self.rows)
            found.append(
                chooser.gains(merits, best, gaps) + 1e-6 * np.minimum(np.max(merits - best[:, :1], axis=0), 0.0)
            )
        return np.concatenate(found)

    def together(self, points: Floats) -> tuple[Floats, float | None]:
        """Joint draws of these recipes' merits; and for one aim, how far the best of them should beat the best row."""
        outlooks = [oracle.outlook(points) for oracle in self._oracles.values()]
        normal = self._random.standard_normal((len(outlooks), DRAWS // 2, len(points)))
        normal, prices = np.concatenate([normal, -normal], axis=1), self.measures.priced(points)

        def merits(noisy: bool) -> Floats:
            scores = joint_scores(normal, [shared for _, shared in outlooks], self._between, noisy) if outlooks else ()
            drawn = [predicted.at_scores(own) for (predicted, _), own in zip(outlooks, scores, strict=True)]
            return self._merits(prices | dict(zip(self._oracles, drawn, strict=True)), DRAWS)

        to_gain = None
        if len(self.measures.aims) == 1 and self.is_met:  # with no noise, or luck alone would always promise more
            beyond = np.maximum(merits(noisy=False).max(axis=1) - self.standards[:, 0], 0.0)
            to_gain = float(beyond.mean()) * self.measures.units[self.measures.aims[0].name]
        return merits(noisy=True), to_gain

    def reasons(self, merits: Floats) -> list[Note]:
        beats, ranks = ((merits > self.standards[:, [place]]).mean(axis=0) for place in (0, PODIUM - 1))
        kinds = np.select([ranks >= PROMISING, beats >= 0.01], ["run_promising", "run_unexplored"], "run_spread")
        return [note(str(kind), chance=chance) for kind, chance in zip(kinds, beats, strict=True)]

    def _merits(self, values: Mapping[str, Floats], draws: int) -> Floats:
        shape = (draws, next(iter(values.values())).shape[-1])
        spread_out = {name: np.broadcast_to(own, shape) for name, own in values.items()}
        return self.measures.merits(spread_out, self._weights[:, :draws])
