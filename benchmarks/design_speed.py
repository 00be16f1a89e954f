"""How long recipes, a front and a batch take on the concrete example, once the model is fitted.

Usage: design_speed.py [--repeats N]
"""

import argparse
import time
import warnings
from functools import partial

import numpy as np
from common import show, timed

from swarmfit import BSALSSVM, PSOGPR
from swarmfit.data.examples import EXAMPLES


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3)
    repeats, frame, rows = parser.parse_args().repeats, EXAMPLES["concrete"].load(), []
    warnings.simplefilter("ignore")
    *inputs, strength = frame.columns
    cement, slag, ash, water, *_, age = inputs
    priced = {
        "minimize": dict(zip(inputs, (0.11, 0.06, 0.04, 0, 2.5, 0.01, 0.008, 0), strict=True)),
        "fixed": {age: 28},
    }
    ratio = ({water: 1} | dict.fromkeys((cement, slag, ash), -0.45), None, 0)
    cheapest = priced | {"require": {strength: (50, None)}, "bounds": {water: (150, 200)}, "constraints": [ratio]}
    for kind in (PSOGPR, BSALSSVM):
        model = kind().fit(frame[inputs], frame[strength])
        questions = {
            "The five cheapest that reach 50 MPa": partial(model.design, **cheapest),
            "A front of cost against strength": partial(model.design, 11, maximize=strength, **priced),
            "Four experiments for the cheapest": partial(model.suggest, 4, **cheapest),
            "Four from 1,030 candidates": partial(model.suggest, 4, frame[inputs], maximize=strength),
            "Twenty to improve the model": partial(model.suggest, 20),
        }
        for name, ask in questions.items():
            started = time.process_time()
            seconds = [timed(ask)[1] for _ in range(repeats)]
            row = {"Model": kind.__name__, "Question": name, "Seconds": np.median(seconds), "Slowest": max(seconds)}
            rows.append(row | {"CPU seconds": (time.process_time() - started) / repeats})
    show(rows)


if __name__ == "__main__":
    main()
