"""The predict command."""

import sys
from pathlib import Path

from swarmfit.cli.options import Reading
from swarmfit.cli.output import print_notes
from swarmfit.data.reader import read_table
from swarmfit.errors import InputError
from swarmfit.fitted.model import Requirement, beside
from swarmfit.formats.model_file import unpack_models
from swarmfit.formats.writing import check_outputs, write_atomically
from swarmfit.present import exports


def predict(
    model_path: Path,
    file: Path,
    reading: Reading,
    output: Path | None,
    level: float,
    at_least: float | None,
    at_most: float | None,
) -> None:
    check_outputs([output], reads=[model_path, file])
    if None not in (at_least, at_most):
        raise InputError("Give --at-least or --at-most, not both.")
    limit = at_most if at_least is None else at_least
    requirement = None if limit is None else Requirement(limit, at_most is None)
    saved, table = unpack_models(model_path), read_table(file, **vars(reading))
    frame, result, notes = table.frame, table.frame, list(table.notes)
    if not saved.named and frame.shape[1] == len(saved.models[0].inputs):
        frame = frame.set_axis(saved.models[0].inputs, axis=1)
        notes.append("The model was fitted on columns with no names, so these were taken in their order.")
    for model in saved.models:
        x, filled = model.prepare(frame)
        answers = model.answers(x, level, requirement)
        result, notes = beside(result, answers), [*notes, *filled, *model.cautions(answers, level)]
    print_notes(dict.fromkeys(notes))
    if output is None:
        sys.stdout.buffer.write(exports.to_csv(result).removeprefix(b"\xef\xbb\xbf"))
    else:
        write_atomically(
            output,
            exports.to_excel({"Predictions": result}) if output.suffix.lower() == ".xlsx" else exports.to_csv(result),
        )
