"""Everything that decides a study's numbers, apart from the table itself."""

from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from swarmfit.errors import InputError
from swarmfit.estimators.settings import MODELS, Model, ModelSettings
from swarmfit.settings import Settings

Seed = Annotated[int, Field(ge=0, le=10**9)]


class DataSettings(Settings):
    target: str
    inputs: tuple[str, ...]
    categories: tuple[str, ...] = ()  # columns whose numbers are only codes
    test_share: Annotated[float, Field(ge=0.05, le=0.5)] = 0.2
    split_seed: Seed = 42

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.target in self.inputs:
            raise InputError(f"{self.target!r} is the target, so it cannot also be an input.")
        return self


class Study(Settings):
    data: DataSettings
    models: tuple[Model, ...] = tuple(MODELS)
    # Each model keeps its settings while it is switched off.
    gpr: ModelSettings = ModelSettings(model="gpr")
    lssvm: ModelSettings = ModelSettings(model="lssvm")
    seed: Seed = 0

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not self.models:
            raise InputError("Choose at least one model.")
        if (self.gpr.model, self.lssvm.model) != ("gpr", "lssvm"):
            raise InputError("The settings of one model were given for the other.")
        return self

    def settings(self, model: Model) -> ModelSettings:
        return self.gpr if model == "gpr" else self.lssvm

    def with_data(self, **changes: Any) -> Self:
        return self.changed(data=self.data.changed(**changes))

    def with_model(self, model: Model, **changes: Any) -> Self:
        return self.changed(**{model: self.settings(model).changed(**changes)})

    def with_both_models(self, **changes: Any) -> Self:
        return self.with_model("gpr", **changes).with_model("lssvm", **changes)
