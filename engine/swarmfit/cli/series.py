"""The forecast and update commands."""

from pathlib import Path

from swarmfit.cli.options import Reading
from swarmfit.cli.output import out, print_json, print_notes, write_table
from swarmfit.errors import InputError
from swarmfit.formats.model_file import pack_models, unpack_models
from swarmfit.formats.writing import check_outputs, write_atomically
from swarmfit.notes import sentences
from swarmfit.use.answers import Requirement
from swarmfit.use.new_rows import by_position, read_new_rows
from swarmfit.use.series.checking import checks
from swarmfit.use.series.forecast import as_table, forecasts, usual_steps
from swarmfit.use.series.updating import update_all


def forecast(
    model_path: Path,
    steps: int | None,
    inputs: Path | None,
    reading: Reading,
    output: Path | None,
    level: float,
    requirement: Requirement | None,
) -> None:
    check_outputs([output], reads=[model_path, inputs])
    models = unpack_models(model_path).models
    given = read_new_rows(models, inputs, **vars(reading)) if inputs else None
    if steps is None:
        steps = len(given.frame) if given else usual_steps(models[0])
    table, notes = as_table(
        forecasts(models, steps, given.frame if given else None, level, [requirement] * len(models))
    )
    print_notes([*(given.notes if given else []), *notes])
    write_table(table, output, "Forecast")


def update(model_path: Path, file: Path, reading: Reading, save: Path, json: bool) -> None:
    check_outputs([save], reads=[file])  # the model may replace itself
    saved = unpack_models(model_path)
    frame, _, notes = read_new_rows(saved.models, file, **vars(reading))
    if not saved.named and frame.shape[1] == len(saved.models[0].data.inputs) + len(saved.models):
        inputs, notes = by_position(frame.iloc[:, : -len(saved.models)], notes, saved.models[0], saved.named)
        targets = zip(saved.models, frame.columns[-len(saved.models) :], strict=True)
        frame = inputs.assign(**{model.data.target: frame[name] for model, name in targets})
    updates = update_all(saved.models, frame)
    if not any(each.rows for each in updates) and not saved.models[0].preparation.reach:
        raise InputError(f"{file.name} holds no measurement that is new to the model.")
    verdicts = [each.verdict for each in checks(saved.models, frame).values()]
    said = [note for each in updates for note in each.notes]
    write_atomically(save, pack_models(saved._replace(models=tuple(each.model for each in updates))))

    outcome = [note for note in said if note.kind in ("updated", "nothing_new")]
    if json:
        drifted, due = (any(each.kind.startswith(kind) for each in verdicts + said) for kind in ("drift", "tuning_due"))
        found = {"rows": max(each.rows for each in updates), "drifted": drifted, "retune": due}
        print_json(found | {"notes": sentences([*notes, *verdicts, *said])})
    else:
        out.print(" ".join(map(str, [*verdicts, *outcome])), soft_wrap=True)
    print_notes(note for note in (*notes, *said) if note not in outcome)
