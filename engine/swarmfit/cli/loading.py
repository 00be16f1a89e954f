"""A file and the command's options, as a table and a study."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from swarmfit.cli.options import Modelling, Reading, Roles
from swarmfit.cli.output import err, print_notes
from swarmfit.data.reader import ReadOptions
from swarmfit.errors import InputError
from swarmfit.fitted.model import FittedModel
from swarmfit.fitted.settings import MODELS, Model
from swarmfit.formats.model_file import unpack_models
from swarmfit.notes import note
from swarmfit.study.checks.suggest import suggest, with_targets
from swarmfit.study.source import Source
from swarmfit.study.spec import Study
from swarmfit.tuning.dataset import require_columns
from swarmfit.words import listing


def load(file: Path, reading: Reading, roles: Roles, settings: dict[str, Any]) -> tuple[Source, Study]:
    """What the user says overrules what the checks suggest."""
    source = Source.read(file, ReadOptions.checked(vars(reading)), roles.test_file, roles.test_sheet)
    targets = roles.target or []
    data = with_targets(source, suggest(source, next(iter(targets), None)), targets[1:])
    if not targets:
        print_notes([note("target_guessed", target=data.target)])
    require_columns(source.frame, roles.drop or ())
    inputs = [
        name
        for name in dict.fromkeys([*(roles.input or data.inputs), *(roles.keep or ())])
        if name not in (roles.drop or ())
    ]
    data = data.told(
        roles.validation,
        inputs=inputs,
        categories=roles.category,
        keep_codes=roles.keep_codes,
        blank_is_zero=roles.blank_is_zero and list(filter(None, roles.blank_is_zero)),
        group_by=roles.group,
        time_column=roles.time_column,
        delay=roles.delay,
        history=roles.history,
        test_share=roles.test_share,
    )
    data = data.with_error_columns(roles.errors) if roles.errors else data
    return source, Study.checked({"data": data} | settings)


def modelled(study: Study, options: Modelling) -> Study:
    changes = {
        "preset": options.preset,
        "kernel": options.kernel,
        "solver": options.solver,
        "select_inputs": {None: False, "search": True}.get(options.select_inputs, options.select_inputs),
        "joint": options.joint,
        "limits": (options.lowest, options.highest),
    }
    if study.data.other_targets and changes["limits"] != (None, None):
        err.print(f"Note: The limits are for the first target, {study.data.target!r}.", soft_wrap=True)
    study = study.with_model(kind := study.models[0], **changes)
    if path := options.warm_start:
        models = unpack_models(path).models
        for target in (study.data.target, *(each.target for each in models if each.target in study.data.other_targets)):
            start = _earlier_optimum(path, models, target, kind)
            study = study.taking(study.for_target(target).with_model(kind, start=start))
    return study


def _earlier_optimum(path: Path, models: Sequence[FittedModel], target: str, kind: Model) -> dict[str, float]:
    """Of several saved models, that of the same target."""
    same = [model for model in models if model.target == target or len(models) == 1]
    if not same:
        raise InputError(f"{path.name} holds models of {listing(each.target for each in models)}, not of {target!r}.")
    if same[0].baseline or same[0].settings.model != kind:
        raise InputError(f"A warm start needs a saved {MODELS[kind]}, and {path.name} holds another kind of model.")
    return same[0].hyperparameters
