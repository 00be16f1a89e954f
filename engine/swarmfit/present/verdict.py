"""A comparison of optimisers in words."""

import numpy as np

from swarmfit.analysis.paired import FEWEST_REPEATS, SIGNIFICANCE
from swarmfit.study.comparison.contest import Contest
from swarmfit.words import figure, joined

PAIRWISE = (
    "The row's fitness against the column's, as geometric means. ▲ clearly better, ▼ clearly worse; a pale cell is "
    "more than chance but too small to matter. Paired t-tests, with Holm's correction."
)


def share(change: float) -> str:
    """Its size in percent, to two digits."""
    size = abs(change)
    if size < 1e-4:
        return "under 0.01%"
    return "over 99%" if 0.99 < size <= 1 else f"{figure(100 * size, 2)}%"


def verdict(contest: Contest) -> str:
    """On validation fitness, which is what the optimisers were asked to lower."""
    labels, margin = contest.labels, contest.results.study.comparison.margin
    if len(labels) < 2:
        return f"Only {labels[0]} has a result, so there is nothing to compare."
    leader, *others = np.argsort(contest.logs.mean(axis=0), kind="stable")
    name, change, p = labels[leader], contest.pairwise.change[leader], contest.pairwise.p[leader]
    if contest.repeats < FEWEST_REPEATS:
        lead = f"{name} leads {labels[others[0]]} by {share(change[others[0]])}"
        return f"Too few repeats to tell: {lead}, but it takes {FEWEST_REPEATS} to rule out luck."

    beats = contest.pairwise.beats(margin)[leader]
    beaten = [other for other in others if beats[other]]
    level = [other for other in others if not beats[other]]
    really = "more than chance and enough to matter"
    if not level:
        return f"{name} is ahead: its fitness is {share(change[others[0]])} lower than {labels[others[0]]}'s, {really}."
    if beaten:
        least = change[beaten[0]]
        size = f"{share(least)} or more" if len(beaten) > 1 and least > -0.99 else share(least)
        behind = f"{joined(labels[other] for other in beaten)} by {size}"
        return (
            f"No clear difference between {joined(labels[i] for i in [leader, *level])}. {name} beats {behind}, "
            f"{really}."
        )
    last = others[-1]
    if abs(change[last]) <= margin:
        chance = "more than chance, but" if p[last] < SIGNIFICANCE else "within chance, and"
        return (
            f"No clear difference. {name} leads the last, {labels[last]}, by {share(change[last])}: {chance} too "
            "little to matter."
        )
    return (
        f"No clear difference. {name} leads the last, {labels[last]}, by {share(change[last])}, but that could be "
        "chance."
    )


def on_new_rows(contest: Contest) -> str:
    """What the test rows say of the best and the worst on validation. They were picked without them."""
    if not contest.on_data or len(contest.labels) < 2:
        return ""
    first, *_, last = np.argsort(contest.logs.mean(axis=0), kind="stable")
    change, p = contest.test_difference(first, last)
    chance = "more than" if p < SIGNIFICANCE and contest.repeats >= FEWEST_REPEATS else "within"
    luck = "the luck of the splits" if contest.overlap else "the luck of the optimisers and of those rows"
    names = contest.labels[first], contest.labels[last]
    return (
        f"On test rows, {names[0]}'s RMSE is {share(change)} {'lower' if change <= 0 else 'higher'} than "
        f"{names[1]}'s, which is {chance} {luck}."
    )
