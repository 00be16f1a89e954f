"""A file and the command's options, as a table and a study."""

from pathlib import Path
from typing import Any

from swarmfit.cli.options import Modelling, Reading, Roles
from swarmfit.cli.output import print_notes
from swarmfit.data.reader import ReadOptions
from swarmfit.formats.model_file import unpack_models
from swarmfit.notes import note
from swarmfit.study.checks.suggest import suggest, with_targets
from swarmfit.study.source import Source
from swarmfit.study.spec import Study
from swarmfit.tuning.dataset import require_columns


def load(file: Path, reading: Reading, roles: Roles, settings: dict[str, Any]) -> tuple[Source, Study]:
    """What the user says overrules what the checks suggest."""
    source = Source.read(file, ReadOptions.checked(vars(reading)), roles.test_file)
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
    return source, Study.checked({"data": data} | settings)


def modelled(study: Study, options: Modelling) -> Study:
    changes = {
        "preset": options.preset,
        "kernel": options.kernel,
        "solver": options.solver,
        "select_inputs": {None: False, "search": True}.get(options.select_inputs, options.select_inputs),
        "joint": options.joint,
        "limits": (options.lowest, options.highest),
        "start": unpack_models(options.warm_start).models[0].hyperparameters if options.warm_start else {},
    }
    return study.with_model(study.models[0], **changes)
