"""Each input's bounds, step and prices, as two small spreadsheets: one of numbers, and one of categories' levels."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from swarmfit.errors import InputError
from swarmfit.use.design.goal import COST, Goal
from swarmfit.use.design.space.levers import Lever
from swarmfit.words import among
from ui.design.board import Board, edition, forget_edits
from ui.widgets import show
from ui.widgets.controls import attempt, complaint, key_of

PRICE_LISTS = (COST, "Carbon")
ENDS = ("Lowest", "Highest")
FIXED, STEP, ALLOWED = "Fixed at", "Step", "Allowed"
# A goal, a row of the editor, one of its columns and the new cell give another goal.
Edit = Callable[[Goal, Any, str, Any], Goal]


def pick_inputs(board: Board, priced: bool = True) -> None:
    goal, taken = board.goal, (*board.inputs, *board.targets)
    offered = [f"{name} of inputs" if name in taken else name for name in PRICE_LISTS]
    # Under ids, since a list of prices may have any name.
    lists = {f"price {name}": name for name in dict.fromkeys([*offered, *goal.prices]) if priced}
    prices = {
        id: st.column_config.NumberColumn(name, format="plain", help="The price of one unit.")
        for id, name in lists.items()
    }

    if numbers := [lever for lever in board.levers if lever.kind == "number"]:
        cells = pd.DataFrame([_number_row(goal, lever, lists) for lever in numbers])
        cells = cells.astype(dict.fromkeys(cells.columns[2:], float))
        settings = {name: st.column_config.NumberColumn(format="plain") for name in (*ENDS, FIXED)}
        settings[STEP] = st.column_config.NumberColumn(format="plain", help="1 for whole numbers; 0 for any value.")
        _editor(board, "numbers", cells, numbers, partial(_edit_number, lists), settings | prices)
        st.caption(
            "With no bounds, an input keeps to its measured range." + " A price makes its total an aim." * priced
        )

    if levels := [(lever, level) for lever in board.levers for level in lever.levels]:
        cells = pd.DataFrame({"Input": [lever.name for lever, _ in levels], "Level": [level for _, level in levels]})
        cells[ALLOWED] = [level in _allowed(goal, lever) for lever, level in levels]
        for id, name in lists.items():
            cells[id] = pd.Series([_level_prices(goal, name, lever).get(level) for lever, level in levels], dtype=float)
        _editor(board, "levels", cells, levels, partial(_edit_level, lists), prices)


def _number_row(goal: Goal, lever: Lever, lists: dict[str, str]) -> dict[str, float | str | None]:
    cells: dict[str, object] = dict(zip(ENDS, goal.bounds.get(lever.name, (None, None)), strict=True))
    cells |= {FIXED: goal.fixed.get(lever.name), STEP: goal.steps.get(lever.name)}
    cells |= {id: goal.prices.get(name, {}).get(lever.name) for id, name in lists.items()}
    named = {
        "Input": lever.name,
        "Measured": " to ".join(among(end, lever.high - lever.low) for end in (lever.low, lever.high)),
    }
    return {**named, **{column: cell if isinstance(cell, float) else None for column, cell in cells.items()}}


def _editor(
    board: Board, name: str, cells: pd.DataFrame, rows: list[Any], edit: Edit, settings: dict[str, Any]
) -> None:
    key = f"design_{name}_{key_of(repr(rows))}_{edition()}"

    def edited(goal: Goal) -> Goal:
        for row, changes in st.session_state[key]["edited_rows"].items():
            for column, cell in changes.items():
                goal = edit(goal, rows[int(row)], column, cell)
        return goal

    def apply() -> None:
        try:
            board.change(edited)
        except InputError:
            forget_edits()
            raise

    st.data_editor(
        cells,
        key=key,
        on_change=attempt,
        args=(name, apply),
        column_config=settings,
        disabled=list(cells.columns[:2]),
        hide_index=True,
        placeholder="",
        height="content" if len(cells) <= 12 else show.height_of(len(cells)),
        alt="Limits and prices of the inputs",
    )
    complaint(name)


def _edit_number(lists: dict[str, str], goal: Goal, lever: Lever, column: str, cell: float | None) -> Goal:
    if column in lists:
        return _priced(goal, lists[column], lever.name, cell)
    if column in ENDS:
        ends = dict(zip(ENDS, goal.bounds.get(lever.name, (None, None)), strict=True)) | {column: cell}
        return goal.with_entry("bounds", lever.name, tuple(ends.values()))
    return goal.with_entry("fixed" if column == FIXED else "steps", lever.name, cell)


def _edit_level(lists: dict[str, str], goal: Goal, row: tuple[Lever, str], column: str, cell: Any) -> Goal:
    lever, level = row
    if column in lists:
        prices = _level_prices(goal, lists[column], lever) | {level: cell}
        return _priced(goal, lists[column], lever.name, {k: v for k, v in prices.items() if v is not None} or None)
    allowed = [each for each in lever.levels if (cell if each == level else each in _allowed(goal, lever))]
    if not allowed:
        raise InputError(f"Allow at least one level of {lever.name!r}.")
    goal = goal.with_entry("fixed", lever.name, None)
    return goal.with_entry("allowed", lever.name, None if len(allowed) == len(lever.levels) == lever.tried else allowed)


def _allowed(goal: Goal, lever: Lever) -> list[str]:
    given = [goal.fixed[lever.name]] if lever.name in goal.fixed else goal.allowed.get(lever.name, lever.levels)
    places = lever.numbers(pd.Series(given, dtype=object))
    return [level for place, level in enumerate(lever.levels) if place in places]


def _level_prices(goal: Goal, name: str, lever: Lever) -> dict[str, float]:
    prices = goal.prices.get(name, {}).get(lever.name)
    return prices if isinstance(prices, dict) else {}


def _priced(goal: Goal, name: str, input: str, price: object) -> Goal:
    """A list's first price makes it an aim, and the aim goes with its last."""
    prices = {key: each for key, each in (goal.prices.get(name, {}) | {input: price}).items() if each is not None}
    if not prices:
        return goal.with_aim(name, None).with_entry("require", name, None).with_entry("prices", name, None)
    return (goal if name in goal.prices else goal.with_aim(name, "minimize")).with_entry("prices", name, prices)
