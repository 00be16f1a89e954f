"""Options that several commands share."""

from typing import Annotated

from typer import Option

Target = Annotated[str | None, Option(help="The column to predict. By default, the last column of numbers.")]
Seed = Annotated[int, Option(help="The same seed gives the same result.")]
Jobs = Annotated[int, Option(help="Worker processes; -1 for one on each core.")]
Json = Annotated[bool, Option("--json", help="Print one JSON object.")]
