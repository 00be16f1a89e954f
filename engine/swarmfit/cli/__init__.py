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
def fit(
    file: Annotated[Path, typer.Argument(help="The table: CSV, text, Excel, Parquet or .mat.")],
    target: options.Target = None,
    model: Annotated[str, typer.Option(help="gpr or lssvm.")] = "gpr",
    preset: Annotated[str, typer.Option(help="accurate, fast or classic.")] = "accurate",
    seed: options.Seed = 0,
    jobs: options.Jobs = -1,
    json: options.Json = False,
) -> None:
    """Tune one model and score it on rows that it has not seen."""
    from swarmfit.cli import commands

    commands.fit(file, target, model, preset, seed, jobs, json)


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
