"""A comparison of optimisers in words: the verdict, and the methods paragraph for a paper."""

from importlib.metadata import version

import numpy as np

from swarmfit.analysis.paired import FEWEST_REPEATS, SIGNIFICANCE
from swarmfit.models.kernels import KERNELS
from swarmfit.optimizers.registry import OPTIMIZERS
from swarmfit.study.contest import Contest
from swarmfit.words import count, joined

HOLM = (
    "Holm, S. (1979). A simple sequentially rejective multiple test procedure. Scandinavian Journal of Statistics, "
    "6(2), 65-70."
)
NADEAU = "Nadeau, C. and Bengio, Y. (2003). Inference for the generalization error. Machine Learning, 52, 239-281."
KUDELA = (
    "Kudela, J. (2022). A critical problem in benchmarking and analysis of evolutionary computation methods. Nature "
    "Machine Intelligence, 4, 1238-1245."
)
PAIRWISE = (
    "The row's fitness against the column's, as geometric means. ▲ clearly better, ▼ clearly worse; a pale cell is "
    "more than chance but too small to matter. Paired t-tests, with Holm's correction."
)
MODEL_SOURCES = {
    "gpr": "Rasmussen, C. E. and Williams, C. K. I. (2006). Gaussian Processes for Machine Learning. MIT Press.",
    "lssvm": "Suykens, J. A. K., Van Gestel, T., De Brabanter, J., De Moor, B. and Vandewalle, J. (2002). "
    "Least Squares Support Vector Machines. World Scientific.",
}


def share(change: float) -> str:
    size = abs(change)
    return (
        "under 0.01%"
        if size < 1e-4
        else "over 99%"
        if 0.99 < size <= 1
        else f"{100 * size:.{max(0, 1 - int(np.floor(np.log10(100 * size))))}f}%"
    )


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
        size = f"{share(change[beaten[0]])}{' or more' * (len(beaten) > 1 and change[beaten[0]] > -0.99)}"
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


def methods(contest: Contest) -> tuple[str, list[str]]:
    """A paragraph that says what was done, and the works that it rests on."""
    comparison = contest.results.study.comparison
    settings = contest.task.settings
    data = contest.task.data
    entrants, sources = [], []
    for (task, _), *_ in contest.entries.values():
        kind = OPTIMIZERS[task.settings.chosen("optimizer")]
        values = kind.checked(task.settings.optimizer_options)
        described = ", ".join(
            (
                f"{option.label.lower()} "
                f"{('off', 'on')[bool(values[name])] if isinstance(option.default, bool) else f'{values[name]:g}'}"
            )
            for name, option in kind.options.items()
        )
        entrants.append(task.label + f" ({described})" * bool(described))
        sources.append(kind.citation)
    bounds = "; ".join(
        f"{each.label} {each.real(each.low):.4g} to {each.real(each.high):.4g}" for each in contest.dimensions
    )
    if contest.on_data:
        dataset = contest.results.dataset
        kernel = " + ".join(KERNELS[name].label for name in settings.kernels)
        folds = "leave-one-out" if settings.folds == "loo" else f"{settings.folds}-fold"
        fitness = "on the training rows" if settings.chosen("fitness") == "nlml" else f"under {folds} cross-validation"
        ending = "Each search was then refined." if contest.is_refined else "No search was refined or stopped early."
        problem = (
            f"{contest.title} ({kernel or 'an automatically chosen'} kernel) was tuned to predict "
            f"{contest.task.key.target} from {count(len(data.inputs), 'input')}, with {len(dataset.train):,} training "
            f"rows and {len(dataset.test):,} test rows. Scaling was fitted on the training rows. The fitness was the "
            f"{contest.search_label} {fitness}, and the bounds were {bounds}. {ending}"
        )
        sources += [MODEL_SOURCES[settings.model]] + [NADEAU] * bool(contest.overlap)
    else:
        reach = contest.dimensions[0].high
        problem = (
            f"The {contest.title} function was minimised over [-{reach:g}, {reach:g}] in {comparison.dimensions} "
            "dimensions, with its optimum shifted off the origin."
        )
        sources.append(KUDELA)
    redrawn = "the split, the folds and the seed" if contest.overlap else "the optimiser's seed"
    corrected = ", with the Nadeau-Bengio correction for overlapping splits," * bool(contest.overlap)
    paragraph = (
        f"{problem} The optimisers were {joined(entrants)}. Each had a population of {comparison.population} and a "
        f"budget of {comparison.budget:,} candidates, repeated ones included, in each of "
        f"{count(contest.repeats, 'repeat')} that redrew {redrawn} (first seed {contest.results.study.seed}). Within "
        "a repeat, all met the same problem and, but for a grid, began from the same population. Log fitness was "
        f"compared by paired t-tests{corrected} and Holm's correction over all pairs. A difference was called clear "
        f"at p < {SIGNIFICANCE} and above {comparison.margin:.1%}. Computed with Swarmfit {version('swarmfit')}."
    )
    return paragraph, sorted({*filter(None, sources), HOLM})
