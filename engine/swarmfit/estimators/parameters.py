"""An estimator's parameters, held against the table that they are for."""

from collections.abc import Iterator, Sequence

from swarmfit.errors import InputError
from swarmfit.fitted.model import FittedModel
from swarmfit.fitted.settings import ModelSettings
from swarmfit.words import listing

OF_EACH_INPUT = ("length_scale", "sig2", "bend")


def check_bounds(settings: ModelSettings, inputs: Sequence[str]) -> None:
    named = [key.split(":", 1) for key in settings.bounds if ":" in key]
    if unknown := {column for _, column in named} - set(inputs):
        raise InputError(f"The bounds name {listing(unknown)}, but the inputs are {listing(dict.fromkeys(inputs))}.")
    if shared := {name for name, _ in named} - set(OF_EACH_INPUT):
        raise InputError(f"All inputs share {listing(shared)}. Give its bounds without the name of an input.")


def idle_settings(settings: ModelSettings, targets: int) -> Iterator[str]:
    """A sentence on each setting that was changed, but that this fit has no use for."""
    judges_shapes = settings.model == "lssvm" and settings.preset != "classic"
    uses_folds = settings.chosen("fitness") != "nlml" or judges_shapes or settings.select_inputs
    if not uses_folds and settings.folds != ModelSettings.model_fields["folds"].default:
        yield "folds changes nothing while the fitness is the likelihood. Choose a fitness such as 'rmse'."
    if settings.joint and targets == 1:
        yield "joint changes nothing with one target."


def warm_starts(earlier: Sequence[FittedModel], targets: Sequence[str]) -> list[dict[str, float]]:
    """Each target's own earlier optimum. Targets that were all renamed are matched by their places."""
    by_name = {model.target: model.hyperparameters for model in earlier}
    if len(earlier) == len(targets) and by_name.keys().isdisjoint(targets):
        return [model.hyperparameters for model in earlier]
    return [by_name.get(name, {}) for name in targets]
