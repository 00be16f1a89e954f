"""The methods paragraph of a comparison, for a paper."""

from importlib.metadata import version

from swarmfit.analysis.paired import SIGNIFICANCE
from swarmfit.models.kernels import KERNELS
from swarmfit.optimizers.registry import OPTIMIZERS
from swarmfit.study.comparison.contest import Contest
from swarmfit.study.tasks import Trial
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
MODEL_SOURCES = {
    "gpr": "Rasmussen, C. E. and Williams, C. K. I. (2006). Gaussian Processes for Machine Learning. MIT Press.",
    "lssvm": "Suykens, J. A. K., Van Gestel, T., De Brabanter, J., De Moor, B. and Vandewalle, J. (2002). "
    "Least Squares Support Vector Machines. World Scientific.",
}


def methods(contest: Contest) -> tuple[str, list[str]]:
    """A paragraph that says what was done, and the works that it rests on."""
    study, tasks = contest.results.study, [entries[0][0] for entries in contest.entries.values()]
    comparison = study.comparison
    sources = {HOLM, *(OPTIMIZERS[task.settings.chosen("optimizer")].citation for task in tasks)}
    sources.add(MODEL_SOURCES[contest.task.settings.model] if contest.on_data else KUDELA)
    redrawn, tests = "the optimiser's seed", "paired t-tests"
    if contest.overlap:
        redrawn = "the split, the folds and the seed"
        tests += ", with the Nadeau-Bengio correction for overlapping splits,"
        sources.add(NADEAU)
    paragraph = (
        f"{_tuning(contest) if contest.on_data else _function(contest)} The optimisers were "
        f"{joined(map(_entrant, tasks))}. Each had a population of {comparison.population} and a budget of "
        f"{comparison.budget:,} candidates, repeated ones included, in each of {count(contest.repeats, 'repeat')} "
        f"that redrew {redrawn} (first seed {study.seed}). Within a repeat, all met the same problem and, but for a "
        f"grid, began from the same population. Log fitness was compared by {tests} and Holm's correction over all "
        f"pairs. A difference was called clear at p < {SIGNIFICANCE} and above {comparison.margin:.1%}. Computed with "
        f"Swarmfit {version('swarmfit')}."
    )
    return paragraph, sorted(filter(None, sources))


def _entrant(task: Trial) -> str:
    kind, described = OPTIMIZERS[task.settings.chosen("optimizer")], []
    for name, value in kind.checked(task.settings.optimizer_options).items():
        option = kind.options[name]
        written = ("on" if value else "off") if isinstance(option.default, bool) else f"{value:g}"
        described.append(f"{option.label.lower()} {written}")
    return f"{task.label} ({', '.join(described)})" if described else task.label


def _tuning(contest: Contest) -> str:
    task, dataset = contest.task, contest.results.dataset
    kernel = " + ".join(KERNELS[name].label for name in task.settings.kernels) or "an automatically chosen"
    folds = "leave-one-out" if task.settings.folds == "loo" else f"{task.settings.folds}-fold"
    fitness = "on the training rows" if task.settings.chosen("fitness") == "nlml" else f"under {folds} cross-validation"
    bounds = "; ".join(
        f"{each.label} {each.real(each.low):.4g} to {each.real(each.high):.4g}" for each in contest.dimensions
    )
    ending = "Each search was then refined." if contest.is_refined else "No search was refined or stopped early."
    return (
        f"{contest.title} ({kernel} kernel) was tuned to predict {dataset.data.target} from "
        f"{count(len(dataset.data.inputs), 'input')}, with {len(dataset.train):,} training rows and "
        f"{len(dataset.test):,} test rows. Scaling was fitted on the training rows. The fitness was the "
        f"{contest.search_label} {fitness}, and the bounds were {bounds}. {ending}"
    )


def _function(contest: Contest) -> str:
    reach = contest.dimensions[0].high
    return (
        f"The {contest.title} function was minimised over [-{reach:g}, {reach:g}] in {len(contest.dimensions)} "
        "dimensions, with its optimum shifted off the origin."
    )
