"""Tuned Gaussian process and LS-SVM regression for small tables, with error bars that hold."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from swarmfit.data.reader import read_table
    from swarmfit.errors import InputError
    from swarmfit.estimators.regressors import BSALSSVM, PSOGPR, load

__all__ = ["BSALSSVM", "PSOGPR", "InputError", "load", "read_table"]

# Imported on first use, so that workers and `swarmfit --help` load neither pandas nor scikit-learn.
_HOMES = dict.fromkeys(__all__, "estimators.regressors") | {"InputError": "errors", "read_table": "data.reader"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'swarmfit' has no attribute {name!r}")
    return getattr(import_module(f"swarmfit.{_HOMES[name]}"), name)
