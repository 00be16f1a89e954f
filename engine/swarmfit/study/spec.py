"""Everything that decides a study's numbers, apart from the table itself."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from swarmfit.errors import InputError
from swarmfit.fitted.roles import DataSettings
from swarmfit.fitted.settings import MODELS, MOST_POPULATION, Model, ModelSettings
from swarmfit.optimizers.registry import OPTIMIZERS
from swarmfit.settings import Seed, Settings
from swarmfit.words import listing


class Comparison(Settings):
    """Models x optimisers x repeats, each with the same budget of candidates."""

    problem: Literal["data", "functions"] = "data"
    models: tuple[Model, ...] = ("lssvm",)
    optimizers: tuple[str, ...] = ("pso", "bsa", "ibsa", "ga", "grid")
    ablation: bool = False  # also run improved BSA without each of its changes
    repeats: Annotated[int, Field(ge=1, le=100)] = 5
    population: Annotated[int, Field(ge=4, le=MOST_POPULATION)] = 15
    budget: Annotated[int, Field(ge=4, le=100_000)] = 450
    redraw_split: bool = False
    refine: bool = False  # tune the accurate preset, and not the classic form
    dimensions: Annotated[int, Field(ge=2, le=50)] = 10  # of the test functions
    margin: Annotated[float, Field(ge=0, le=0.5)] = 0.01
    # Over each model's own bounds, for a second and narrower run.
    bounds: dict[Model, dict[str, tuple[float, float]]] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if unknown := set(self.optimizers) - set(OPTIMIZERS):
            raise InputError(
                f"There is no optimiser named {listing(unknown)}. There are {listing(OPTIMIZERS, most=20)}."
            )
        if not self.optimizers or not self.models:
            raise InputError("Choose at least one model and one optimiser.")
        if self.budget < self.population:
            raise InputError(f"The budget, {self.budget}, must cover the first population, {self.population}.")
        return self


# Set-ups that take one click.
EXPERIMENTS: dict[str, dict[str, Any]] = {
    "quick": {},
    "usual": {"optimizers": ("grid", "ga", "pso", "bsa", "ibsa"), "population": 30, "budget": 30 * 151, "repeats": 10},
    "ablation": {"optimizers": ("ibsa", "bsa"), "ablation": True},
    "functions": {"problem": "functions", "optimizers": ("pso", "bsa", "ibsa", "ga", "de", "gwo", "woa", "random")}
    | {"population": 30, "budget": 30 * 151, "repeats": 10},
}


class Study(Settings):
    data: DataSettings
    models: tuple[Model, ...] = tuple(MODELS)
    # Each model keeps its settings while it is switched off.
    gpr: ModelSettings = ModelSettings(model="gpr")
    lssvm: ModelSettings = ModelSettings(model="lssvm")
    # Each optimiser's own settings, shared by the run and the comparison.
    optimizer_settings: dict[str, dict[str, float]] = Field(default_factory=dict)
    comparison: Comparison = Comparison()
    seed: Seed = 0

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not self.models:
            raise InputError("Choose at least one model.")
        for name, values in self.optimizer_settings.items():
            self.gpr.changed(optimizer=name, optimizer_settings=values)
        if (self.gpr.model, self.lssvm.model) != ("gpr", "lssvm"):
            raise InputError("The settings of one model were given for the other.")
        return self

    def settings(self, model: Model) -> ModelSettings:
        settings = self.gpr if model == "gpr" else self.lssvm
        own = self.optimizer_settings.get(settings.chosen("optimizer"), {})
        # What was chosen for a series waits until the rows are in time order again.
        waiting = {} if self.data.validation == "time" else {"periodic": None, "quadratic": None}
        return settings.changed(optimizer_settings=own, **waiting)

    def with_data(self, **changes: Any) -> Self:
        return self.changed(data=self.data.changed(**changes))

    def with_model(self, model: Model, **changes: Any) -> Self:
        return self.changed(**{model: getattr(self, model).changed(**changes)})

    def with_optimizer(self, name: str, **changes: float) -> Self:
        values = self.optimizer_settings.get(name, {}) | changes
        return self.changed(optimizer_settings=self.optimizer_settings | {name: values})

    def with_comparison(self, **changes: Any) -> Self:
        return self.changed(comparison=self.comparison.changed(**changes))

    def with_both_models(self, **changes: Any) -> Self:
        return self.with_model("gpr", **changes).with_model("lssvm", **changes)
