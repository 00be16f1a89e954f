"""What a user can set on a model, and what each preset fills in for the rest."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, StrictBool, model_validator

from swarmfit.data.scaling import ScalingKind
from swarmfit.errors import InputError
from swarmfit.models.kernels import KERNELS
from swarmfit.optimizers.registry import OPTIMIZERS
from swarmfit.search.objectives import FITNESSES
from swarmfit.settings import Settings
from swarmfit.words import listing

Model = Literal["gpr", "lssvm"]
Preset = Literal["accurate", "fast", "classic"]
Solver = Literal["exact", "subsets", "neighbours"]
Transform = Literal["none", "log", "boxcox"]

MODELS: dict[Model, str] = {"gpr": "GPR", "lssvm": "LS-SVM"}
BOUND_NAMES = {
    "gpr": ("length_scale", "signal", "noise", "alpha", "bend", "trend", "quadratic", "power"),
    "lssvm": ("sig2", "gam", "alpha", "bend", "trend", "quadratic", "power"),
}
RACE = "race"
WIDEST_BOUND = 12.0
MOST_POPULATION = 500
MOST_GENERATIONS = 2000

_TEXTBOOK_FORM = {
    "kernel": "rbf",
    "warp_inputs": False,
    "target_transform": "none",
    "trend": False,
    "periodic": False,
    "quadratic": False,
    "outliers": False,
}
PRESETS: dict[tuple[Model, Preset], dict[str, Any]] = {
    ("gpr", "accurate"): {"optimizer": "pso", "population": 20, "generations": 10, "fitness": "nlml"},
    ("gpr", "fast"): {"optimizer": "pso", "population": 8, "generations": 3, "fitness": "nlml"}
    | {"warp_inputs": False, "target_transform": "none"},
    ("gpr", "classic"): {"optimizer": "pso", "population": 30, "generations": 100, "fitness": "mse", "per_input": True}
    | _TEXTBOOK_FORM,
    ("lssvm", "accurate"): {"optimizer": "ibsa", "population": 10, "generations": 40, "fitness": "rmse"},
    ("lssvm", "fast"): {"optimizer": "ibsa", "population": 6, "generations": 4, "fitness": "rmse"}
    | {"warp_inputs": False, "target_transform": "none"},
    ("lssvm", "classic"): {
        "optimizer": "ibsa",
        "population": 30,
        "generations": 150,
        "fitness": "rmse",
        "per_input": False,
    }
    | _TEXTBOOK_FORM,
}


class ModelSettings(Settings):
    """None leaves a setting to the preset or, where the preset leaves it open too, to the training rows."""

    model: Model
    preset: Preset = "accurate"

    kernel: str | None = None  # a name, or a sum such as "rbf+matern32", or "race" to try each
    per_input: bool | None = None
    warp_inputs: bool | None = None
    target_transform: Transform | None = None
    trend: bool | None = None
    # These two need rows in time order, and time among the inputs.
    periodic: bool | None = None
    quadratic: bool | None = None
    outliers: bool | None = None
    solver: Solver | None = None
    # True searches the inputs with a price on each; "pareto" finds the front; a number takes that point of it.
    select_inputs: StrictBool | Literal["pareto"] | Annotated[int, Field(ge=1)] = False
    joint: bool = False  # one coregionalised GP for several targets
    start: dict[str, float] = Field(default_factory=dict)  # an earlier fit's hyperparameters, for a warm start
    scaling: ScalingKind = "standard"
    limits: tuple[float | None, float | None] = (None, None)

    optimizer: str | None = None
    optimizer_settings: dict[str, float] = Field(default_factory=dict)
    population: Annotated[int, Field(ge=4, le=MOST_POPULATION)] | None = None
    generations: Annotated[int, Field(ge=1, le=MOST_GENERATIONS)] | None = None
    # A budget of candidates, in place of a number of generations.
    evaluations: Annotated[int, Field(ge=4, le=MOST_POPULATION * MOST_GENERATIONS)] | None = None
    fitness: str | None = None
    folds: Annotated[int, Field(ge=3, le=10)] | Literal["loo"] = 5
    bounds: dict[str, tuple[float, float]] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _check(self) -> Self:
        for what, names, known in (
            ("kernel", self.kernels, KERNELS),
            ("optimizer", [self.optimizer], OPTIMIZERS),
            ("fitness", [self.fitness], FITNESSES),
            ("parameter to bound", [key.partition(":")[0] for key in self.bounds], BOUND_NAMES[self.model]),
        ):
            if unknown := [name for name in names if name is not None and name not in known]:
                raise InputError(f"There is no {what} named {unknown[0]!r}. There are {listing(known, most=20)}.")
        if len(self.kernels) > (3 if self.model == "gpr" else 1):
            raise InputError("GPR takes a sum of up to three kernels, and LS-SVM takes one.")
        for key, (low, high) in self.bounds.items():
            if not -WIDEST_BOUND <= low <= high <= WIDEST_BOUND:
                raise InputError(
                    f"The bounds of {key!r} are {low:g} to {high:g} in log10. The lower must not exceed the upper, "
                    f"and both must lie within {WIDEST_BOUND:g} of zero."
                )
        if self.joint and self.model != "gpr":
            raise InputError("Only GPR can model several targets jointly.")
        floor, ceiling = self.limits
        if floor is not None and ceiling is not None and floor >= ceiling:
            raise InputError(f"The target's lower limit, {floor:g}, must be below its upper limit, {ceiling:g}.")
        OPTIMIZERS[self.chosen("optimizer")].checked(self.optimizer_settings)
        return self

    def chosen(self, name: str) -> Any:
        """The user's value, else the preset's, else None: automatic."""
        value = getattr(self, name)
        return PRESETS[self.model, self.preset].get(name) if value is None else value

    @property
    def kernels(self) -> tuple[str, ...]:
        kernel = self.chosen("kernel")
        return () if kernel in (None, RACE) else tuple(kernel.split("+"))

    @property
    def optimizer_options(self) -> dict[str, float]:
        """A swarm whose particles will be refined keeps niches, unless the user says otherwise."""
        refined = self.model == "gpr" and self.preset != "classic" and self.chosen("optimizer") == "pso"
        return ({"niches": 1.0} if refined else {}) | self.optimizer_settings

    @property
    def budget(self) -> int:
        """Candidates proposed, the first population included."""
        return self.evaluations or int(self.chosen("population") * (self.chosen("generations") + 1))

    @property
    def label(self) -> str:
        """Such as PSO-GPR. Both backtracking searches go by BSA, as they do in the literature."""
        name = self.chosen("optimizer")
        return f"{'BSA' if name == 'ibsa' else OPTIMIZERS[name].label}-{MODELS[self.model].replace('-', '')}"
