"""Numeric matrices in MATLAB files."""

import io
import math
from typing import Any

import numpy as np
import pandas as pd
from scipy.io import loadmat, whosmat
from scipy.io.matlab import varmats_from_mat

from swarmfit.errors import InputError

from ..limits import check_shape
from ..reading import Reading

NUMERIC_CLASSES = ("double", "single", "int", "uint", "logical")


def read_matlab(data: bytes, reading: Reading) -> pd.DataFrame:
    if data.startswith(b"MATLAB 7.3"):
        raise InputError("MATLAB 7.3 files cannot be read. Save the matrix with save(..., '-v7').")
    file: Any = io.BytesIO(data)  # the stubs allow only paths
    variables = _variables(data)
    shapes = {
        name: shape
        for name, shape, kind in variables
        if kind.startswith(NUMERIC_CLASSES) and len(shape) == 2 and math.prod(shape) > 1
    }
    if not shapes:
        raise InputError("The file holds no numeric matrix. Export a MATLAB table or struct with writetable.")
    if unusable := [name for name, _, _ in variables if name not in shapes]:
        reading.tell("other_variables", variables=unusable)

    choices = _choices(shapes)
    largest = max(choices, key=lambda choice: sum(math.prod(shapes[name]) for name in choices[choice]))
    names = choices[reading.choose_sheet(list(choices), default=largest)]
    # A vector, which comes last, shows how many samples there are.
    samples = max(shapes[names[-1]])
    transpose = reading.asked.transpose
    if transpose is None:
        transpose = shapes[names[0]][0] != samples
        if transpose:
            reading.tell("matrix_transposed", variable=names[0])
    reading.used["transpose"] = transpose
    samples = shapes[names[0]][transpose]
    check_shape(samples, sum(math.prod(shapes[name]) for name in names) // samples)

    matrices = loadmat(file, variable_names=names)
    parts = []
    for name in names:
        matrix = matrices[name]
        if np.iscomplexobj(matrix):
            raise InputError(f"{name!r} is complex. Save its real and imaginary parts as columns.")
        matrix = matrix.T if transpose else matrix
        matrix = matrix if len(matrix) == samples else matrix.T
        if len(matrix) != samples:
            raise InputError(f"{name!r} and {names[0]!r} differ in length.")
        labels = [f"{name}_{number + 1}" for number in range(matrix.shape[1])]
        parts.append(pd.DataFrame(matrix.astype(float), columns=labels if len(labels) > 1 else [name]))
    return pd.concat(parts, axis=1).set_axis(range(1, samples + 1))


def _variables(data: bytes) -> list[tuple[str, Any, str]]:
    """The name, shape and class of each. They are listed one by one, since SciPy fails on an object."""
    file: Any = io.BytesIO(data)
    parts: Any = varmats_from_mat(file) if data.startswith(b"MATLAB") else [("", file)]
    variables: list[tuple[str, Any, str]] = []
    for name, part in parts:
        try:
            variables += whosmat(part)
        except TypeError:  # a table, string or datetime has no shape, and SciPy may not find its name
            variables.append(("(an object)" if name == "None" else name, (), "object"))
    # MATLAB keeps the contents of objects in a matrix of bytes.
    return [variable for variable in variables if variable[0] != "__function_workspace__"]


def _choices(shapes: dict[str, tuple[int, int]]) -> dict[str, list[str]]:
    """Each matrix alone, and those that share a vector's length: inputs and target are often apart."""
    choices = {name: [name] for name in shapes}
    vectors_last = sorted(shapes, key=lambda name: min(shapes[name]) == 1)
    for length in sorted({max(shape) for shape in shapes.values() if min(shape) == 1}):
        names = [name for name in vectors_last if length in shapes[name]]
        choices[" + ".join(names)] = names
    return choices
