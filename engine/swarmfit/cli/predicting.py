"""The predict command."""

from pathlib import Path

from swarmfit.cli.options import Reading
from swarmfit.cli.output import print_notes, write_table
from swarmfit.errors import InputError
from swarmfit.formats.model_file import unpack_models
from swarmfit.formats.writing import check_outputs
from swarmfit.use.answers import ALL_MET, Requirement, all_met, answers, beside, cautions, side_by_side
from swarmfit.use.design.goal_file import read_goal
from swarmfit.use.new_rows import by_position, read_new_rows
from swarmfit.use.series.checking import checks
from swarmfit.words import listing


def predict(
    model_path: Path,
    file: Path,
    reading: Reading,
    output: Path | None,
    level: float,
    at_least: float | None,
    at_most: float | None,
    goal: Path | None,
) -> None:
    check_outputs([output], reads=[model_path, file, goal])
    requirement = Requirement.of(at_least, at_most)
    if requirement and goal:
        raise InputError("Give the requirements in --goal, or with --at-least and --at-most, not in both.")
    saved = unpack_models(model_path)
    frame, result, notes = read_new_rows(saved.models, file, **vars(reading))
    frame, notes = by_position(frame, notes, saved.models[0], saved.named)
    targets = [model.target for model in saved.models]
    wanted = dict.fromkeys(targets, requirement) if goal is None else _required(goal, targets)
    found, encoded = {}, []
    for model in saved.models:
        rows, stale, filled = model.read(frame)
        found[model.target] = answers(model, rows, level, wanted[model.target], stale)
        encoded.append((rows, stale))
        notes += [*filled, *cautions(model, found[model.target], level)]
    table = side_by_side(found)
    if goal and sum(map(bool, wanted.values())) > 1:
        table[ALL_MET] = all_met(saved.models, encoded, list(wanted.values()))
    result = beside(result, table)
    print_notes([*notes, *(each.verdict for each in checks(saved.models, frame, level).values())])
    write_table(result, output, "Predictions")


def _required(path: Path, targets: list[str]) -> dict[str, Requirement | None]:
    requirements = read_goal(path).requirements
    if requirements.keys().isdisjoint(targets):
        raise InputError(f"{path.name} requires nothing of {listing(targets)}.")
    return {name: requirements.get(name) for name in targets}
