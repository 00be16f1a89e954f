"""What each column of a table is for, and how its rows are held out."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from swarmfit.errors import InputError
from swarmfit.settings import Seed, Settings
from swarmfit.words import listing

INPUT_LAGS = 4
TARGET_LAGS = 3


class DataSettings(Settings):
    target: str
    other_targets: tuple[str, ...] = ()
    inputs: tuple[str, ...]
    categories: tuple[str, ...] = ()  # columns whose numbers are only codes
    weight_by: str | None = None  # a row's noise variance is inversely proportional to this column
    errors: tuple[tuple[str, str], ...] = ()  # a target, and the column that states its measurement errors
    keep_codes: bool = False  # take numbers such as -999 as they are
    blank_is_zero: tuple[str, ...] | None = None  # None leaves it to the training rows
    # What will be predicted: rows like these, later rows, or new groups.
    validation: Literal["random", "time", "groups"] = "random"
    group_by: tuple[str, ...] = ()
    blocks: tuple[int, ...] = ()  # where no column makes the groups: the rows at which a new one starts
    time_column: str | None = None  # without one, the table's own order is the time order
    delay: Annotated[int, Field(ge=1, le=1000)] | None = None  # rows until the target is known
    history: Annotated[int, Field(ge=0, le=2000)] | None = None  # of the inputs; twice the delay unless given
    gap: Annotated[int, Field(ge=0)] = 0  # rows left out before each held-out block
    test_share: Annotated[float, Field(ge=0.05, le=0.5)] = 0.2
    split_seed: Seed = 42

    @model_validator(mode="after")
    def _check(self) -> Self:
        if both := set(self.targets) & set(self.inputs):
            raise InputError(f"{listing(both)} is a target, so it cannot also be an input.")
        if len({*self.inputs, *self.targets}) < len(self.inputs) + len(self.targets):
            raise InputError("A column is named twice.")
        return self

    @property
    def targets(self) -> tuple[str, ...]:
        return (self.target, *self.other_targets)

    @property
    def error_column(self) -> str | None:
        return dict(self.errors).get(self.target)

    def stating_errors(self, columns: Mapping[str, str | None]) -> dict[str, Any]:
        """The changes that take these targets' errors from these columns, or from none. Such a column is no input."""
        errors = [(target, column) for target, column in (dict(self.errors) | dict(columns)).items() if column]
        return {"errors": errors, "inputs": [name for name in self.inputs if name not in columns.values()]}

    def with_error_columns(self, columns: Sequence[str]) -> Self:
        """One for each target, in their order. An empty name stands for none."""
        if len(columns) != len(self.targets):
            raise InputError(f"Name one column of errors for each of {listing(self.targets)}, or '' for none.")
        return self.changed(**self.stating_errors(dict(zip(self.targets, columns, strict=True))))

    def for_target(self, name: str) -> Self:
        """The same rows and split, with another of the targets in front."""
        return self.changed(target=name, other_targets=sorted(set(self.targets) - {name}))

    def told(self, validation: str | None, **given: object) -> Self:
        """With what a user gave. A setting implies its kind of validation, and is refused beside another."""
        given = {name: value for name, value in given.items() if value is not None}
        needs = {name: "time" for name in ("time_column", "delay", "history", "gap") if given.get(name)}
        needs |= {"groups": "groups"} if given.get("group_by") else {}
        validation = validation or next(iter(needs.values()), self.validation)
        if clashes := [name for name, needed in needs.items() if needed != validation]:
            raise InputError(f"{listing(clashes)} cannot be used when validation is {validation!r}.")
        return self.changed(validation=validation, **given)

    @property
    def rows_of_history(self) -> int:
        return 2 * (self.delay or 0) if self.history is None else self.history

    @property
    def lags(self) -> tuple[list[int], list[int]]:
        """How many rows back the target is read, and the inputs: at up to four even steps through their history."""
        if self.validation != "time":
            return [], []
        steps = {-(-step * self.rows_of_history // INPUT_LAGS) for step in range(1, INPUT_LAGS + 1)}
        return list(range(self.delay, self.delay + TARGET_LAGS)) if self.delay else [], sorted(steps - {0})

    @property
    def rows_apart(self) -> int:
        """The gap, or the rows that still wait for their target when a row is predicted, if they are more."""
        return max(self.gap, (self.delay or 1) - 1) if self.validation == "time" else 0
