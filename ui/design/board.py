"""The goal as the Design screen shows it, and the one way to change it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import streamlit as st

from swarmfit.use.design.goal import Goal, Limit
from swarmfit.use.design.space.levers import Lever
from ui.state.records import Designing


@dataclass(frozen=True)
class Board:
    designing: Designing
    levers: tuple[Lever, ...]
    targets: tuple[str, ...]
    mixtures: tuple[Limit, ...] = ()

    @property
    def inputs(self) -> list[str]:
        return [lever.name for lever in self.levers]

    @property
    def goal(self) -> Goal:
        return self.designing.goal_for(self.inputs, self.targets)

    def change(self, how: Callable[[Goal], Goal]) -> None:
        self.designing.goal, self.designing.is_stated = how(self.designing.goal), True

    def set(self, part: str, value: Any) -> None:
        self.change(lambda goal: goal.changed(**{part: value}))

    def aim(self, name: str, way: str | None, value: float = 0.0) -> None:
        """Once one aim is chosen, those that were suggested beside it stay."""
        for suggested in set(self.goal.aims) - set(self.designing.goal.aims):
            self.designing.goal = self.designing.goal.with_aim(*suggested)
        self.designing.aims_are_chosen = True
        self.change(lambda goal: goal.with_aim(name, way, value))

    def replace(self, goal: Goal) -> None:
        """A goal from a file is taken as it stands, so that it gives what the command gives."""
        self.designing.goal, self.designing.is_stated = goal, goal != Goal()
        self.designing.aims_are_chosen = goal.wants_something
        forget_edits()


def edition() -> int:
    """Part of each editor's key. An editor lays its edits over whatever it is given, until its key changes."""
    return int(st.session_state.get("design_edition", 0))


def forget_edits() -> None:
    st.session_state["design_edition"] = edition() + 1
