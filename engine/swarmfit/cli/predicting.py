"""The predict command."""

import sys
from pathlib import Path

from swarmfit.cli.options import Reading
from swarmfit.cli.output import print_notes
from swarmfit.formats.model_file import unpack_models
from swarmfit.formats.writing import check_outputs, write_atomically
from swarmfit.present import exports
from swarmfit.use.answers import Requirement, answers, beside, cautions, side_by_side
from swarmfit.use.new_rows import by_position, read_new_rows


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
    requirement = Requirement.of(at_least, at_most)
    saved = unpack_models(model_path)
    frame, result, notes = read_new_rows(saved.models, file, **vars(reading))
    frame, notes = by_position(frame, notes, saved.models[0], saved.named)
    found = {}
    for model in saved.models:
        rows, filled = model.preparation.new_rows(frame)
        found[model.target] = answers(model, rows, level, requirement)
        notes += [*filled, *cautions(model, found[model.target], level)]
    result = beside(result, side_by_side(found))
    print_notes(notes)
    if output is None:
        sys.stdout.buffer.write(exports.to_csv(result).removeprefix(b"\xef\xbb\xbf"))
    else:
        write_atomically(
            output,
            exports.to_excel({"Predictions": result}) if output.suffix.lower() == ".xlsx" else exports.to_csv(result),
        )
