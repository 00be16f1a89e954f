"""Which recipe a preset stands for, what it searches, and how long it takes."""

from swarmfit.fitted.settings import RACE, Model, ModelSettings, Preset
from swarmfit.models.kernels import KERNELS
from swarmfit.search.cost import NEIGHBOUR_SECONDS, validation_seconds
from swarmfit.tuning import large
from swarmfit.tuning.baselines import BASELINES, Learner
from swarmfit.tuning.problem import CALIBRATION_FOLDS, EXACT_ROWS, Recipe
from swarmfit.tuning.recipes.classic import Classic
from swarmfit.tuning.recipes.gpr import ACCURATE_GPR, ACCURATE_GPR_LONG, FAST_GPR
from swarmfit.tuning.recipes.lssvm import ACCURATE_LSSVM, FAST_LSSVM
from swarmfit.tuning.selection.subsets import selection_seconds

RECIPES: dict[tuple[Model, Preset], Recipe] = {
    ("gpr", "accurate"): ACCURATE_GPR,
    ("gpr", "fast"): FAST_GPR,
    ("gpr", "classic"): Classic(),
    ("lssvm", "accurate"): ACCURATE_LSSVM,
    ("lssvm", "fast"): FAST_LSSVM,
    ("lssvm", "classic"): Classic(),
}
LONG_TABLE = 1000


def method_for(settings: ModelSettings, rows: int, baseline: str | None = None) -> Recipe | Learner:
    method = BASELINES[baseline].method if baseline else RECIPES[settings.model, settings.preset]
    return ACCURATE_GPR_LONG if method is ACCURATE_GPR and rows > LONG_TABLE else method


def fit_seconds(
    recipe: Recipe | Learner, settings: ModelSettings, rows: int, inputs: int, check_intervals: bool = True
) -> float:
    """Roughly, on one core."""
    if isinstance(recipe, Learner):
        return recipe.seconds(rows, inputs)
    size = rows, inputs, check_intervals
    if settings.kernel == RACE:
        return sum(fit_seconds(recipe, settings.changed(kernel=name), *size) for name in KERNELS)
    if settings.select_inputs:
        return selection_seconds(rows) + fit_seconds(recipe, settings.changed(select_inputs=False), *size)
    if rows > EXACT_ROWS and settings.solver != "exact":
        tune = recipe.seconds(settings, large.sample_size(settings), inputs)[0]
        if rows > large.MOST_EXACT_ROWS:  # the test rows are about a quarter as many, and some others are predicted too
            return tune + NEIGHBOUR_SECONDS * (rows / 4 + 5000)
        return tune + 3 * validation_seconds(rows)
    tune, retune = recipe.seconds(settings, rows, inputs)
    return tune + (CALIBRATION_FOLDS * retune if check_intervals else 0.0) + 8 * validation_seconds(rows)
