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


class OfTarget(Settings):
    """The settings that mean nothing for another target."""

    lowest: float | None = None
    highest: float | None = None
    starts: dict[Model, dict[str, float]] = Field(default_factory=dict)
    picks: dict[Model, Annotated[int, Field(ge=1)]] = Field(default_factory=dict)  # points of the inputs' front
    narrowed: dict[Model, dict[str, tuple[float, float]]] = Field(default_factory=dict)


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
    # The first target's are in the settings above.
    of_targets: dict[str, OfTarget] = Field(default_factory=dict)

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
        own = settings.optimizer_settings | self.optimizer_settings.get(settings.chosen("optimizer"), {})
        # What was chosen for a series waits until the rows are in time order again.
        waiting = {} if self.data.validation == "time" else {"periodic": None, "quadratic": None}
        return settings.changed(optimizer_settings=own, **waiting)

    def for_target(self, name: str, data: DataSettings | None = None) -> Self:
        """With another target in front, and its own settings in force. `data` is for one that is no target yet."""
        known = self.of_targets | {self.data.target: self._own()}
        own, others = known.pop(name, OfTarget()), {key: each for key, each in known.items() if each != OfTarget()}
        return self._with_own(own).changed(data=data or self.data.for_target(name), of_targets=others)

    def taking(self, other: "Study") -> Self:
        """With the settings of the target that `other` has in front."""
        changed = self.for_target(other.data.target, other.data)._with_own(other._own())
        return changed.for_target(self.data.target, self.data)

    def for_table(self, data: DataSettings, earlier: "Study | None") -> Self:
        """What was set for one table's targets and columns gives way to what `earlier` had for this one, if any."""
        study = self._with_own(earlier._own() if earlier else OfTarget())
        for model in MODELS:
            bounds = {key: ends for key, ends in getattr(self, model).bounds.items() if ":" not in key}
            bounds |= (
                {key: ends for key, ends in getattr(earlier, model).bounds.items() if ":" in key} if earlier else {}
            )
            study = study.with_model(model, bounds=bounds)
        return study.changed(data=data, of_targets=earlier.of_targets if earlier else {})

    def _own(self) -> OfTarget:
        models: dict[Model, ModelSettings] = {"gpr": self.gpr, "lssvm": self.lssvm}
        return OfTarget(
            lowest=self.gpr.limits[0],
            highest=self.gpr.limits[1],
            starts={name: each.start for name, each in models.items() if each.start},
            picks={name: each.select_inputs for name, each in models.items() if type(each.select_inputs) is int},
            narrowed=self.comparison.bounds,
        )

    def _with_own(self, own: OfTarget) -> Self:
        if own == self._own():
            return self
        study = self.with_comparison(bounds=own.narrowed)
        for model in MODELS:
            way = getattr(self, model).select_inputs
            way = way if isinstance(way, bool) else own.picks.get(model, "pareto")
            limits, start = (own.lowest, own.highest), own.starts.get(model, {})
            study = study.with_model(model, limits=limits, start=start, select_inputs=way)
        return study

    def as_preset(self, model: Model) -> Self:
        """Its optimiser's own settings go too. Scaling and limits belong to the table, and stay."""
        now = self.settings(model)
        plain = ModelSettings(model=model, preset=now.preset, scaling=now.scaling, limits=now.limits)
        used = now.chosen("optimizer"), plain.chosen("optimizer")
        others = {name: values for name, values in self.optimizer_settings.items() if name not in used}
        return self.changed(optimizer_settings=others, **{model: plain})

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
