"""Options that several commands share."""

from collections.abc import Callable
from dataclasses import dataclass, is_dataclass
from inspect import Signature, signature
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

File = Annotated[Path, Argument(help="The table: CSV, text, Excel, Parquet or .mat.")]
Model = Annotated[str, Option(help="gpr or lssvm.")]
Scheduler = Annotated[str | None, Option(help="A Dask scheduler, such as tcp://host:8786.")]
Report = Annotated[Path | None, Option(help="Write a report: .html, or .xlsx for the tables.")]
Output = Annotated[Path | None, Option(help="A .csv or .xlsx file. By default, CSV is printed.")]
Level = Annotated[float, Option(help="The share of new rows that an interval should hold.")]
Seed = Annotated[int, Option(help="The same seed gives the same result.")]
Jobs = Annotated[int, Option(help="Worker processes; -1 for one on each core.")]
Json = Annotated[bool, Option("--json", help="Print one JSON object.")]


@dataclass
class Reading:
    sheet: Annotated[str | None, Option(help="A sheet, or a variable in a .mat file.")] = None
    encoding: Annotated[str | None, Option(help="Such as utf-8, cp1252 or gbk.")] = None
    separator: Annotated[str | None, Option(help="One character, tab or whitespace.")] = None
    decimal: Annotated[str | None, Option(help="The decimal mark: . or ,")] = None
    header_row: Annotated[int | None, Option(help="The line with the names; 0 for none.")] = None
    day_first: Annotated[bool | None, Option("--day-first/--month-first", help="How to read 01/02/2024.")] = None
    transpose: Annotated[bool | None, Option(help="Measurements are in columns.")] = None
    missing: Annotated[list[str] | None, Option(help="A code that means missing, such as -200. Repeatable.")] = None


@dataclass
class Roles:
    target: Annotated[list[str] | None, Option(help="The column to predict; by default, a guess. Repeatable.")] = None
    input: Annotated[list[str] | None, Option(help="Use only these inputs. Repeatable.")] = None
    drop: Annotated[list[str] | None, Option(help="Switch an input off. Repeatable.")] = None
    keep: Annotated[list[str] | None, Option(help="Switch on an input that a check switched off. Repeatable.")] = None
    category: Annotated[list[str] | None, Option(help="A column whose numbers are only codes. Repeatable.")] = None
    errors: Annotated[
        list[str] | None, Option(help="The column of a target's measurement errors. One for each; '' for none.")
    ] = None
    keep_codes: Annotated[bool, Option("--keep-codes", help="Take codes such as -999 for real numbers.")] = False
    blank_is_zero: Annotated[
        list[str] | None, Option(help="A column in which a blank means none. Repeatable; '' for no column.")
    ] = None
    validation: Annotated[
        str | None, Option(help="What you will predict: random (rows like these), time or groups.")
    ] = None
    group: Annotated[list[str] | None, Option(help="A column that makes groups. Repeatable.")] = None
    time_column: Annotated[str | None, Option(help="The column that orders the rows in time.")] = None
    delay: Annotated[int | None, Option(help="The target is known this many rows late; its past becomes an input.")] = (
        None
    )
    history: Annotated[int | None, Option(help="Rows of the inputs' past to use. By default, twice the delay.")] = None
    test_share: Annotated[float | None, Option(help="The share of rows kept for testing.  [default: 0.2]")] = None
    test_file: Annotated[Path | None, Option(help="Test on this file instead.")] = None
    test_sheet: Annotated[str | None, Option(help="The sheet of the test file.")] = None


@dataclass
class Modelling:
    preset: Annotated[str, Option(help="accurate, fast or classic.")] = "accurate"
    kernel: Annotated[str | None, Option(help="rbf, matern32, matern52, rational_quadratic, or race to try each.")] = (
        None
    )
    solver: Annotated[
        str | None, Option(help="exact, subsets or neighbours. By default, chosen from size and memory.")
    ] = None
    select_inputs: Annotated[str | None, Option(help="search, pareto, or how many inputs to take from the front.")] = (
        None
    )
    joint: Annotated[bool, Option("--joint", help="Also fit one coregionalised GP to all targets.")] = False
    warm_start: Annotated[Path | None, Option(help="A saved model whose optimum starts the search.")] = None
    lowest: Annotated[float | None, Option(help="A physical lower limit on the target.")] = None
    highest: Annotated[float | None, Option(help="A physical upper limit on the target.")] = None


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer each field of a dataclass parameter as an option of its own, so that commands can share them."""
    parameters = signature(command).parameters.values()
    groups: dict[str, Any] = {
        parameter.name: parameter.annotation for parameter in parameters if is_dataclass(parameter.annotation)
    }
    flat = [parameter for parameter in parameters if parameter.name not in groups]
    flat += [parameter for group in groups.values() for parameter in signature(group).parameters.values()]

    def regrouped(**given: Any) -> None:
        made = {
            name: group(**{field: given.pop(field) for field in signature(group).parameters})
            for name, group in groups.items()
        }
        command(**made, **given)

    vars(regrouped)["__signature__"] = Signature(flat)
    regrouped.__name__, regrouped.__doc__ = command.__name__, command.__doc__
    regrouped.__annotations__ = {parameter.name: parameter.annotation for parameter in flat}
    return regrouped
