"""The settings that a new table starts with."""

from swarmfit.data.encoding import kind_of
from swarmfit.errors import InputError
from swarmfit.study.dataset import require_columns
from swarmfit.study.source import Source
from swarmfit.study.spec import DataSettings


def number_columns(source: Source) -> list[str]:
    return [name for name in source.frame.columns if kind_of(source.frame[name]) == "number"]


def suggest(source: Source, target: str | None = None) -> DataSettings:
    """The last column of numbers as the target, and the rest as inputs."""
    if target is None:
        if not (numbers := number_columns(source)):
            raise InputError("The table has no column of numbers to predict.")
        target = numbers[-1]
    require_columns(source, [target])
    return DataSettings(target=target, inputs=tuple(name for name in source.frame.columns if name != target))
