"""The command. The engine is imported only once a command runs, so that --help is quick."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from swarmfit.cli import options
from swarmfit.errors import InputError

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


@app.callback()
def about() -> None:
    """Tuned kernel regression with error bars that hold.

    With no command, swarmfit starts the dashboard. Streamlit's flags, such as --server.port, are passed on.
    """


@app.command()
@options.with_groups
def fit(
    file: options.File,
    roles: options.Roles,
    reading: options.Reading,
    modelling: options.Modelling,
    model: options.Model = "gpr",
    save: Annotated[Path | None, typer.Option(help="Write the model here. It contains the training rows.")] = None,
    refit: Annotated[bool, typer.Option(help="Take the test rows into the saved model, once it is scored.")] = True,
    use: Annotated[str | None, typer.Option(help="Save a baseline instead, such as linear; or best.")] = None,
    report: options.Report = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = -1,
    json: options.Json = False,
) -> None:
    """Tune one model and score it on rows that it has not seen."""
    from swarmfit.cli import commands, loading
    from swarmfit.formats.writing import check_outputs

    check_outputs([save, report], reads=[file, roles.test_file, modelling.warm_start])
    source, study = loading.load(file, reading, roles, {"models": [model], "seed": seed})
    commands.fit(source, loading.modelled(study, modelling), jobs, json, save, refit, use, report)


@app.command()
@options.with_groups
def compare(
    file: options.File,
    roles: options.Roles,
    reading: options.Reading,
    model: options.Model = "lssvm",
    optimizers: Annotated[
        str, typer.Option(help="Any of pso, bsa, ibsa, ga, de, gwo, woa, grid, random and bayes.")
    ] = "pso,bsa,ibsa,ga,grid",
    repeats: Annotated[int, typer.Option(help="How often each optimiser runs.")] = 5,
    budget: Annotated[int, typer.Option(help="Candidates that each run may propose.")] = 450,
    population: Annotated[int, typer.Option(help="Candidates in each generation.")] = 15,
    redraw_split: Annotated[bool, typer.Option("--redraw-split", help="Draw other test rows in each repeat.")] = False,
    ablation: Annotated[bool, typer.Option("--ablation", help="Add improved BSA without each of its changes.")] = False,
    scheduler: options.Scheduler = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = -1,
    json: options.Json = False,
) -> None:
    """Give several optimisers the same budget, repeat, and say who is ahead."""
    from swarmfit.cli import commands, loading

    names = list(dict.fromkeys(name.strip() for name in optimizers.split(",") if name.strip()))
    comparison = {"models": [model], "optimizers": names, "repeats": repeats, "budget": budget}
    comparison |= {"population": min(population, budget), "redraw_split": redraw_split, "ablation": ablation}
    source, study = loading.load(file, reading, roles, {"comparison": comparison, "seed": seed})
    commands.compare(source, study, jobs, scheduler, json)


@app.command()
@options.with_groups
def predict(
    model: Annotated[Path, typer.Argument(help="A saved model.")],
    file: options.File,
    reading: options.Reading,
    output: options.Output = None,
    level: options.Level = 0.95,
    at_least: Annotated[float | None, typer.Option(help="Add each row's chance of reaching this.")] = None,
    at_most: Annotated[float | None, typer.Option(help="Add each row's chance of staying within this.")] = None,
    goal: Annotated[
        Path | None, typer.Option(help="A goal, in TOML: add the chance of each requirement, and of all.")
    ] = None,
) -> None:
    """Predict new rows, with intervals. Columns are matched by name."""
    from swarmfit.cli import predicting

    predicting.predict(model, file, reading, output, level, at_least, at_most, goal)


@app.command()
@options.with_groups
def design(
    model: Annotated[Path, typer.Argument(help="A saved model. Leave it out to plan the first experiments.")],
    reading: options.Reading,
    goal: Annotated[Path | None, typer.Argument(help="The goal, in TOML, as the dashboard exports it.")] = None,
    recipes: Annotated[int | None, typer.Option(help="How many recipes.  [default: 5, or 11 for two aims]")] = None,
    next: Annotated[int | None, typer.Option(help="Give this many experiments to run, in place of recipes.")] = None,
    candidates: Annotated[Path | None, typer.Option(help="A table to choose the experiments from.")] = None,
    pending: Annotated[Path | None, typer.Option(help="A table of runs that are under way.")] = None,
    output: options.Output = None,
) -> None:
    """Find the best recipes for a goal, or the next experiments."""
    from swarmfit.cli import designing

    designing.design(model, goal, reading, recipes, next, candidates, pending, output)


@app.command()
@options.with_groups
def forecast(
    model: Annotated[Path, typer.Argument(help="A saved model of rows in time order.")],
    reading: options.Reading,
    steps: Annotated[int | None, typer.Option(help="How many steps ahead, such as 24 for two years of months.")] = None,
    inputs: Annotated[Path | None, typer.Option(help="The inputs of those steps, if any are known.")] = None,
    output: options.Output = None,
    level: options.Level = 0.95,
    at_least: Annotated[float | None, typer.Option(help="Add each step's chance of reaching this.")] = None,
    at_most: Annotated[float | None, typer.Option(help="Add each step's chance of staying within this.")] = None,
) -> None:
    """Forecast the steps that follow the model's last row."""
    from swarmfit.cli import series
    from swarmfit.use.answers import Requirement

    series.forecast(model, steps, inputs, reading, output, level, Requirement.of(at_least, at_most))


@app.command()
@options.with_groups
def update(
    model: Annotated[Path, typer.Argument(help="A saved model.")],
    file: options.File,
    save: Annotated[Path, typer.Option(help="Write the updated model here. It may be the same file.")],
    reading: options.Reading,
    json: options.Json = False,
) -> None:
    """Check a model against new measurements, and take them in without tuning again."""
    from swarmfit.cli import series

    series.update(model, file, reading, save, json)


@app.command()
def run(
    settings: Annotated[Path, typer.Argument(help="The TOML file that the dashboard exports.")],
    data: Annotated[Path | None, typer.Option(help="The table, if it is not beside the settings.")] = None,
    save: Annotated[Path | None, typer.Option(help="Write the whole study here, for the dashboard to open.")] = None,
    report: options.Report = None,
    scheduler: options.Scheduler = None,
    jobs: options.Jobs = -1,
    json: options.Json = False,
) -> None:
    """Run a study again from its settings."""
    from swarmfit.cli import commands

    commands.run(settings, data, save, report, scheduler, jobs, json)


def main() -> None:
    arguments = sys.argv[1:]
    if not arguments or (arguments[0].startswith("--") and arguments[0] != "--help"):
        from swarmfit.launcher import launch

        launch(arguments)
        return
    try:
        app()
    except InputError as error:
        sys.exit(f"swarmfit: {error}")
