"""A goal as TOML."""

from pathlib import Path

import tomli_w

from swarmfit.settings import read_toml
from swarmfit.use.design.goal import Goal


def goal_to_toml(goal: Goal) -> bytes:
    content = goal.model_dump(mode="json", exclude_defaults=True) | {"chance": goal.chance}
    return f"# Use with: swarmfit design MODEL THIS_FILE\n{tomli_w.dumps(content)}".encode()


def read_goal(source: Path | bytes) -> Goal:
    """From a file of its own, or from a study's settings."""
    content = read_toml(source)
    return Goal.checked(content.get("goal", {} if "study" in content else content))
