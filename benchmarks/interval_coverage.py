"""Pooled coverage of fresh rows on simulated tables, for both models and every preset.

Usage: interval_coverage.py [PRESET ...]
"""

import sys
import warnings

import numpy as np
from common import show
from joblib import Parallel, delayed

from swarmfit import BSALSSVM, PSOGPR
from swarmfit.analysis.metrics import covered
from swarmfit.arrays import Floats
from swarmfit.data.examples import reference_problem

LEVELS = (0.5, 0.8, 0.9, 0.95)
FRESH = 5000


def simulate(family: str, rows: int, seed: int) -> tuple[Floats, Floats]:
    random = np.random.default_rng(seed)
    if family == "reference":
        table = reference_problem(rows, seed).to_numpy()
        return table[:, :3], table[:, 3]
    x = random.uniform(size=(rows, 5))
    if family == "friedman":
        signal = 10 * np.sin(np.pi * x[:, 0] * x[:, 1]) + 20 * (x[:, 2] - 0.5) ** 2 + 10 * x[:, 3] + 5 * x[:, 4]
        return x, signal + random.normal(size=rows)
    if family == "heavy tails":
        return x[:, :2], np.sin(5 * x[:, 0]) + x[:, 1] + 0.2 * random.standard_t(4, rows)
    signal = 1 + 4 * x[:, 0] + 3 * x[:, 1] ** 2
    return x[:, :3], signal * (1 + 0.12 * random.normal(size=rows))


def draw(kind: type[PSOGPR | BSALSSVM], preset: str, family: str, rows: int, seed: int) -> list[float]:
    """Coverage at each level, then at 95% in each third of the predicted range."""
    warnings.simplefilter("ignore")
    x, y = simulate(family, rows + FRESH, seed)
    predicted = kind(preset, random_state=seed, n_jobs=1).fit(x[:rows], y[:rows]).predict_distribution(x[rows:])
    held = [covered(y[rows:], predicted.interval(level)) for level in LEVELS]
    thirds = np.array_split(held[-1][np.argsort(predicted.mean)], 3)
    return [float(part.mean()) for part in (*held, *thirds)]


def main(presets: list[str]) -> None:
    mixed = ["reference", "friedman", "heavy tails", "growing noise"]
    cases = [
        ("mixed", 30, 60),
        ("mixed", 100, 32),
        ("mixed", 1000, 4),
        ("growing noise", 300, 8),
        ("reference", 320, 20),
    ]
    for preset in presets:
        results = []
        for kind in (PSOGPR, BSALSSVM):
            for name, rows, draws in cases[: None if preset == "classic" else -1]:
                families = np.resize(mixed if name == "mixed" else [name], draws)
                tasks = (delayed(draw)(kind, preset, family, rows, 1000 + seed) for seed, family in enumerate(families))
                shares = [f"{share:.1%}" for share in np.mean(Parallel(-1)(tasks), axis=0)]
                results.append(
                    {"Model": kind.__name__, "Preset": preset, "Tables": name, "Rows": rows, "Draws": draws}
                    | {f"{level:.0%}": share for level, share in zip(LEVELS, shares, strict=False)}
                    | {"95% by thirds": ", ".join(shares[len(LEVELS) :])}
                )
        show(results)


if __name__ == "__main__":
    main(sys.argv[1:] or ["accurate", "fast", "classic"])
