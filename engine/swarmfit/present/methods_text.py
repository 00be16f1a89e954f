"""The methods paragraph of a comparison, for a paper."""

from importlib.metadata import version

import numpy as np

from swarmfit.analysis.paired import SIGNIFICANCE
from swarmfit.arrays import Folds
from swarmfit.models.kernels import KERNELS
from swarmfit.optimizers.registry import OPTIMIZERS
from swarmfit.study.comparison.contest import Contest
from swarmfit.study.tasks import Trial
from swarmfit.tuning.large import rows_tuned
from swarmfit.tuning.posing import Request, pose
from swarmfit.tuning.problem import Problem
from swarmfit.tuning.recipes.deciding import error_decides
from swarmfit.tuning.recipes.gpr import RefinedGPR
from swarmfit.tuning.recipes.registry import method_for
from swarmfit.tuning.screening import calibration_folds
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
    tests = "paired t-tests"
    if contest.overlap:
        tests += ", with the Nadeau-Bengio correction for overlapping splits,"
        sources.add(NADEAU)
    paragraph = (
        f"{_tuning(contest) if contest.on_data else _function(contest)} The optimisers were "
        f"{joined(map(_entrant, tasks))}. Each had a population of {comparison.population} and a budget of "
        f"{comparison.budget:,} candidates, repeated ones included, in each of {count(contest.repeats, 'repeat')} "
        f"that redrew {_redrawn(contest)} (first seed {study.seed}). Within a repeat, all met the same problem and, "
        f"but for a grid, began from the same population. {_compared(contest)} was compared by {tests} and Holm's "
        f"correction over all pairs. A difference was called clear at p < {SIGNIFICANCE} and above "
        f"{comparison.margin:.1%}. Computed with Swarmfit {version('swarmfit')}."
    )
    return paragraph, sorted(filter(None, sources))


def _redrawn(contest: Contest) -> str:
    study = contest.results.study
    if not contest.on_data:
        return "the shift and the optimiser's seed"
    if contest.overlap:
        return "the split, the folds and the seed"
    new_folds = study.comparison.redraw_split and study.data.validation != "time"
    return "the folds and the seed" if new_folds else "the optimiser's seed"


def _compared(contest: Contest) -> str:
    if contest.is_refined:
        return "The log of the refined models' validation RMSE"
    is_likelihood = contest.on_data and contest.task.settings.chosen("fitness") == "nlml"
    return "Fitness per training row" if is_likelihood else "Log fitness"


def _entrant(task: Trial) -> str:
    kind, described = OPTIMIZERS[task.settings.chosen("optimizer")], []
    for name, value in kind.checked(task.settings.optimizer_options).items():
        option = kind.options[name]
        written = ("on" if value else "off") if isinstance(option.default, bool) else f"{value:g}"
        described.append(f"{option.label.lower()} {written}")
    return f"{task.label} ({', '.join(described)})" if described else task.label


def _tuning(contest: Contest) -> str:
    task, dataset = contest.task, contest.results.dataset
    problem = pose([Request(dataset, task.settings)], task.seed)
    kernel = " + ".join(KERNELS[name].label for name in task.settings.kernels) or "an automatically chosen"
    is_likelihood = task.settings.chosen("fitness") == "nlml"
    judged = "on the training rows" if is_likelihood else f"under {_validation(problem, problem.folds())}"
    ending = _refinement(problem) if contest.is_refined else "No search was refined or stopped early."
    return (
        f"{contest.title} ({kernel} kernel) was tuned to predict {dataset.data.target} from "
        f"{count(len(dataset.data.inputs), 'input')}, with {len(dataset.train):,} training rows and "
        f"{len(dataset.test):,} test rows. Scaling was fitted on the training rows. The optimisers minimised the "
        f"{contest.search_label} {judged}{_sample(problem)}, and {_bounds(contest)}. {ending}"
    )


def _validation(problem: Problem, folds: Folds) -> str:
    scheme = problem.scheme
    if scheme.ordered:
        gap = f", less a gap of {count(scheme.gap, 'row')}" if scheme.gap else ""
        return f"forward validation ({count(len(folds), 'block')} of later rows, each predicted from all before{gap})"
    groups = len(np.unique(scheme.groups))
    kind = f"{len(folds)}-fold cross-validation" if len(folds) > 1 else "a single hold-out"
    if problem.by_groups:
        return "leave-one-group-out cross-validation" if len(folds) == groups else f"{kind} that held out whole groups"
    kind = "leave-one-out cross-validation" if len(folds) == groups else kind
    return kind if groups == len(problem.rows) else f"{kind} that kept rows with identical inputs together"


def _sample(problem: Problem) -> str:
    """Says so if the searches saw only some of the rows."""
    rows = len(problem.rows)
    recipe = method_for(problem.settings, rows)
    most = recipe.swarm_rows if isinstance(recipe, RefinedGPR) else rows_tuned(problem.settings, rows)
    return f", using a sample of up to {most:,} rows" if most < rows else ""


def _bounds(contest: Contest) -> str:
    """A refined LS-SVM widens its own bounds, so they can differ between runs."""
    ends: dict[str, set[float]] = {}
    for each in (each for pairs in contest.entries.values() for _, run in pairs for each in run.searched):
        ends.setdefault(each.label, set()).update([each.real(each.low), each.real(each.high)])
    widest = ", at their widest," if any(len(values) > 2 for values in ends.values()) else ""
    ranges = "; ".join(f"{label} {min(values):.4g} to {max(values):.4g}" for label, values in ends.items())
    return f"the bounds{widest} were {ranges}"


def _refinement(problem: Problem) -> str:
    if problem.settings.model == "lssvm":
        done = (
            "The kernel's shape was proposed by the likelihood and chosen by its evidence and held-out error. Each "
            "search stopped if it stalled, and was polished by Nelder-Mead. On few distinct rows, a candidate's "
            "fitness was raised where its likelihood fell well below the proposal's."
        )
    elif error_decides(problem.settings):
        done = (
            "Each search was followed by Newton steps on the likelihood. The fitness then chose among the results, "
            "which Nelder-Mead polished on it."
        )
    else:
        done = "Each search was followed by Newton steps on the likelihood, and the results were blended."
    folds = calibration_folds(problem, problem.scheme, np.ones(len(problem.rows), dtype=bool))
    return f"{done} The refined models were then scored by their RMSE under {_validation(problem, folds)}."


def _function(contest: Contest) -> str:
    reach = contest.dimensions[0].high
    return (
        f"The {contest.title} function was minimised over [-{reach:g}, {reach:g}] in {len(contest.dimensions)} "
        "dimensions, with its optimum shifted off the origin."
    )
