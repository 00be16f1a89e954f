"""Rows that belong together though no column says so: specimens of one mix, or the rows of one study."""

from itertools import combinations

import numpy as np

from swarmfit.arrays import Flags, Floats, Indices, thinned

FEWEST_FAMILIES = 5
MOST_VARYING = 2
# Families must be at most this share as many as the rows would make by chance, as they do in a factorial design.
BEYOND_CHANCE = 0.7
LOOKS = 30
MOST_ROWS = 20_000


def find_families(x: Floats) -> Indices | None:
    """The columns that a family's rows agree in: all but one or two, or those that change only between blocks."""
    x = x[:MOST_ROWS]
    if x.shape[1] < 3 or len(x) < 2 * FEWEST_FAMILIES:
        return None
    codes = np.column_stack([np.unique(column, return_inverse=True)[1] for column in x.T])
    distinct = codes[np.unique(_signatures(codes), return_index=True)[1]]
    repeating = np.flatnonzero(codes.max(axis=0) < BEYOND_CHANCE * len(distinct))
    candidates = [*(_siblings(distinct) if len(repeating) >= x.shape[1] - MOST_VARYING else ()), _blocks(codes)]
    return next((columns for columns in candidates if _are_families(distinct[:, columns])), None)


def count_of(codes: Indices) -> int:
    """How many different rows there are."""
    return len(np.unique(_signatures(codes)))


def _signatures(codes: Indices) -> Indices:
    return np.asarray(codes @ np.random.default_rng(0).integers(2**62, size=codes.shape[1]))


def _siblings(codes: Indices) -> list[Indices]:
    """A second column may vary only if that joins many more rows."""
    votes = np.zeros(codes.shape[1])
    for row in codes[thinned(len(codes), LOOKS)]:
        differs = codes != row
        votes += differs[differs.sum(axis=1) <= MOST_VARYING].any(axis=0)
    likely = [column for column in np.argsort(-votes, kind="stable")[:5] if votes[column]]
    options = [varying for size in (1, 2) for varying in combinations(likely, size) if codes.shape[1] - size >= 2]
    shared = [np.delete(np.arange(codes.shape[1]), varying) for varying in options]
    return sorted(shared, key=lambda columns: count_of(codes[:, columns]) / 1.5 ** len(columns))[:3]


def _blocks(codes: Indices) -> Indices:
    """The columns that change just where one whose values never come back does, as from one study to the next."""
    changes: Flags = codes[1:] != codes[:-1]
    blocks = changes.sum(axis=0) + 1
    leaders = np.flatnonzero((blocks <= 1.1 * (codes.max(axis=0) + 1)) & (blocks <= len(codes) / 3))
    if not len(leaders):
        return leaders
    inside = ~changes[:, leaders[blocks[leaders].argmax()]]
    return np.flatnonzero(~changes[inside].any(axis=0))


def _are_families(codes: Indices) -> bool:
    """In a factorial design rows agree too: by chance, or in columns that are crossed with one another."""
    if codes.shape[1] < 2:
        return False
    by_chance = count_of(np.random.default_rng(0).permuted(codes, axis=0))
    if not FEWEST_FAMILIES <= (count := count_of(codes)) <= BEYOND_CHANCE * by_chance:
        return False
    levels = {place: len(np.unique(column)) for place, column in enumerate(codes.T[:50])}
    return not any(
        count >= 0.9 * size * count_of(np.delete(codes, place, axis=1)) for place, size in levels.items() if size > 1
    )
