"""Seeded tables for the checks. Each gives its columns with the target last, and the names of those that leak."""

import numpy as np
import pandas as pd


def causes(random, rows=None):
    """Two to six inputs in odd units, and what they add up to, standardised."""
    rows, count = rows or int(random.choice([30, 60, 120, 300])), random.integers(2, 7)
    u = random.uniform(size=(rows, count))
    return frame_of(u, random), effect_of(u, random)


def frame_of(u, random):
    sizes = 10.0 ** random.integers(0, 4, u.shape[1])
    return pd.DataFrame((u + random.uniform(0, 2, u.shape[1])) * sizes).round(3).add_prefix("v")


def effect_of(u, random):
    effect = u @ (random.uniform(0.5, 2, u.shape[1]) * random.choice([-1, 1], u.shape[1]))
    effect = effect + random.normal() * u[:, 0] * u[:, 1] + random.normal(0, 0.3) * np.sin(4 * u[:, -1])
    return (effect - effect.mean()) / effect.std()


def measured(effect, random, noise=None):
    return (50 + 6 * (effect + (noise or random.uniform(0.03, 0.6)) * random.normal(size=len(effect)))).round(2)


def plain(random):
    frame, effect = causes(random)
    return frame.assign(y=measured(effect, random)), []


def design(random):
    levels = [np.linspace(0, 1, size) for size in random.integers(2, 6, random.integers(2, 5))]
    u = np.tile(np.reshape(np.meshgrid(*levels), (len(levels), -1)).T, (random.integers(2, 4), 1))
    return frame_of(u, random).assign(y=measured(effect_of(u, random), random)), []


def sorted_table(random):
    frame, _ = plain(random)
    return frame.sort_values(random.choice(frame.columns), ascending=random.random() < 0.5), []


def before_and_after(random):
    frame, effect = causes(random)
    before = measured(random.normal(size=len(frame)), random)
    frame.insert(random.choice([0, frame.shape[1]]), "mass before", before)
    change = random.uniform(0.3, 3) * (effect + 0.3 * random.normal(size=len(frame))) - 1
    return frame.assign(**{"mass after": (before + change).round(2)}), []


def counter_that_matters(random):
    frame, effect = causes(random, int(random.choice([20, 28, 60, 120])))
    days = np.arange(1, len(frame) + 1)
    curve = [np.log(days), np.sqrt(days), -days, 1 - np.exp(-days / len(days) * 4)][random.integers(4)]
    frame.insert(0, random.choice(["day", "cycle", "Tag"]), days)
    return frame.assign(
        y=measured(curve / curve.std() + random.uniform(0, 0.6) * effect, random, random.uniform(0.03, 0.3))
    ), []


def mixture(random):
    parts = random.dirichlet(np.ones(random.integers(3, 7)), int(random.choice([40, 150])))
    frame = pd.DataFrame(100 * parts * random.uniform(0.7, 1.3, parts.shape[1]) ** random.integers(2)).round(1)
    return frame.add_prefix("part ").assign(y=measured(effect_of(parts, random), random)), []


def derived_input(random):
    frame, effect = causes(random)
    a, b = frame["v0"], frame["v1"]
    derived = [(a / (b + b.mean())), a * b, a + b][random.integers(3)].map("{:.4g}".format).astype(float)
    return frame.assign(derived=derived, y=measured(effect + (derived - derived.mean()) / derived.std(), random)), []


def correlated_inputs(random):
    frame, _ = causes(random)
    u = random.normal(size=frame.shape) + random.uniform(0.3, 1.5) * random.normal(size=(len(frame), 1))
    u = 0.5 + u / u.std() / 4
    return frame_of(u, random).assign(y=measured(effect_of(u, random), random)), []


def serial_number(random):
    frame = plain(random)[0].sort_values("y", ascending=random.random() < 0.5)
    frame.insert(0, name := random.choice(["Nr.", "n", "试样"]), np.cumsum(1 + (random.random(len(frame)) < 0.1)))
    return frame.sample(frac=1, random_state=0) if random.random() < 0.3 else frame, [name]


def restated(random):
    frame, effect = causes(random)
    y = measured(effect, random)
    other = [10 ** (y / 10), np.log(y), 1000 / y, np.round(145.04 * y, -1), np.round(1.8 * y + 32, 1), np.sqrt(y)]
    frame.insert(random.integers(frame.shape[1] + 1), "w", [float(f"{each:.5g}") for each in other[random.integers(6)]])
    return frame.assign(y=y), ["w"]


def same_specimen(random):
    frame, effect = causes(random, int(random.choice([60, 120, 300])))
    specimen, names = (
        effect + random.uniform(0.3, 1.1) * random.normal(size=len(frame)),
        ["p", "q"][: random.integers(1, 3)],
    )
    others = {
        name: measured(random.choice([-1, 1]) * specimen, random, random.uniform(0.05, 0.4)) / 3 for name in names
    }
    return frame.assign(**others, y=measured(specimen, random, 0.1)), names


def second_measurement(random):
    frame, effect = causes(random, int(random.choice([60, 120, 300])))
    y = measured(effect, random)
    frame.insert(random.integers(frame.shape[1] + 1), "w", (y + random.normal(size=len(y))).round(2))
    return frame.assign(y=y), ["w"]


def total(random):
    frame, effect = causes(random)
    first, second = measured(effect, random), measured(random.normal(size=len(frame)), random)
    return frame.assign(p=first, q=second, y=(first + second).round(2)), ["p", "q"]


def class_of_the_target(random):
    frame, effect = causes(random, int(random.choice([60, 120, 300])))
    y = measured(effect, random)
    return frame.assign(grade=np.array(["low", "fair", "high"])[np.digitize(y, [47, 53])], y=y), ["grade"]


INNOCENT = [
    plain,
    design,
    sorted_table,
    before_and_after,
    counter_that_matters,
    mixture,
    derived_input,
    correlated_inputs,
]
LEAKING = [serial_number, restated, same_specimen, second_measurement, total, class_of_the_target]
