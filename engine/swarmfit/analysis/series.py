"""Rows in time order."""

import numpy as np

from swarmfit.arrays import Floats, Indices

FEWEST_CYCLES = 3
# The share of the variance about the trend that a cycle must explain, and how far it must stand above its neighbours.
LEAST_SHARE = 0.1
PROMINENCE = 15.0
PADDING = 32
SHORTEST_BLOCK = 4


def autocorrelation(values: Floats) -> float:
    """Between each value and the next."""
    centred = values - values.mean()
    return float(centred[1:] @ centred[:-1] / (centred @ centred)) if centred.any() else 0.0


def find_period(time: Floats, y: Floats) -> float | None:
    """The strongest clear cycle, once a quadratic trend is removed; None if there is none."""
    count = min(len(y), 2**15)
    even = np.linspace(time[0], time[-1], count)
    rest = np.interp(even, time, y - np.polynomial.Polynomial.fit(time, y, 2)(time))
    if count < 8 * FEWEST_CYCLES or rest.std() <= 1e-9 * y.std():
        return None
    shares = 2 * np.abs(np.fft.rfft(rest, PADDING * count)) ** 2 / (count * (rest @ rest))
    peaks = 1 + np.flatnonzero(
        (shares[1:-1] > shares[:-2]) & (shares[1:-1] >= shares[2:]) & (shares[1:-1] > LEAST_SHARE)
    )
    for peak in peaks[np.argsort(-shares[peaks])]:
        # A slow drift has much power at low frequencies, but no peak that stands out.
        if peak >= FEWEST_CYCLES * PADDING and shares[peak] > PROMINENCE * np.median(shares[peak // 2 : 2 * peak]):
            return float((even[1] - even[0]) * PADDING * count / peak)
    return None


def find_steps(values: Floats) -> Indices:
    """Where the level jumps, by splitting in two for as long as that explains far more than noise would."""
    moves = np.diff(values) ** 2  # the jumps themselves are among these, and are no noise
    price = 3 * np.log(len(values)) * np.mean(np.minimum(moves, np.quantile(moves, 0.95))) / 2
    starts, parts = [], [(0, len(values))]
    while parts:
        first, last = parts.pop()
        cut, gain = _best_cut(values, first, last)
        if gain > price:
            starts.append(cut)
            parts += [(first, cut), (cut, last)]
    # An early cut was placed among several levels. Between its two neighbours, it can be placed exactly.
    edges = [0, *sorted(starts), len(values)]
    for place in range(1, len(edges) - 1):
        edges[place] = _best_cut(values, edges[place - 1], edges[place + 1])[0]
    return np.array(edges[1:-1], dtype=np.intp)


def _best_cut(values: Floats, first: int, last: int) -> tuple[int, float]:
    """And the sum of squares that it explains."""
    left = np.arange(SHORTEST_BLOCK, last - first - SHORTEST_BLOCK + 1)
    sums = np.cumsum(values[first:last] - values[first:last].mean())[left - 1]
    gains = sums**2 * (last - first) / (left * (last - first - left))
    return (first + int(left[gains.argmax()]), float(gains.max())) if len(gains) else (first, 0.0)
