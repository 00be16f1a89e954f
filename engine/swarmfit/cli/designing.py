"""The design command."""

from pathlib import Path

from swarmfit.cli.options import Reading
from swarmfit.cli.output import err, print_notes, write_table
from swarmfit.data.reader import read_table
from swarmfit.errors import InputError
from swarmfit.formats.model_file import unpack_models
from swarmfit.formats.writing import check_outputs
from swarmfit.present import recommending
from swarmfit.study.designing import usual_count
from swarmfit.use.design.goal import Goal
from swarmfit.use.design.goal_file import read_goal
from swarmfit.use.design.recipes import best_recipes
from swarmfit.use.design.runs.experiments import next_experiments
from swarmfit.use.design.runs.starting import first_experiments
from swarmfit.use.new_rows import by_position, read_new_rows


def design(
    model_path: Path,
    goal_path: Path | None,
    reading: Reading,
    recipes: int | None,
    runs: int | None,
    candidates: Path | None,
    pending: Path | None,
    output: Path | None,
) -> None:
    check_outputs([output], reads=[model_path, goal_path, candidates, pending])
    if runs is None and (candidates or pending):
        raise InputError("--candidates and --pending are for the next experiments. Say how many, with --next.")
    if None not in (recipes, runs):
        raise InputError("Give --recipes or --next, not both.")
    is_start = goal_path is None and model_path.suffix.lower() == ".toml"
    if is_start and runs is None:
        raise InputError("Recipes need a model. With a goal alone, --next plans the first experiments.")
    saved = None if is_start else unpack_models(model_path)
    goal = read_goal(model_path) if is_start else read_goal(goal_path) if goal_path else Goal()

    if saved and runs is None:
        found = best_recipes(saved.models, goal, usual_count(goal) if recipes is None else recipes)
        print_notes(found.notes)
        found.require_met()
        err.print(recommending.headline(found), recommending.against_measured(found), soft_wrap=True)
        write_table(found.table, output, "Recipes")
        return

    assert runs is not None
    notes, tables = [], {}
    for path in filter(None, (candidates, pending)):
        if saved:
            frame, _, said = read_new_rows(saved.models, path, **vars(reading))
            tables[path], said = by_position(frame, said, saved.models[0], saved.named)
        else:
            table = read_table(path, **vars(reading))
            tables[path], said = table.frame, list(table.remarks)
        notes += said
    goal = goal.with_pending(tables[pending]) if pending else goal
    listed = tables[candidates] if candidates else None
    batch = next_experiments(saved.models, goal, runs, listed) if saved else first_experiments(goal, runs, listed)
    print_notes([*notes, *batch.notes])
    err.print(f"{recommending.batch_headline(batch, goal)} {recommending.to_gain(batch)}".strip(), soft_wrap=True)
    targets = [model.target for model in saved.models] if saved else goal.targets_named(batch.inputs.columns)
    write_table(batch.run_sheet(targets, explained=saved is not None), output, "Run sheet")
