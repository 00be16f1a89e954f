"""Models and settings of format version 1, as those of version 2. Nothing here may follow changes to the engine."""

import re
from typing import Any

import numpy as np

from swarmfit.formats.container import Fetch

Json = dict[str, Any]

_KERNELS = {"RBF": "rbf", "Matern 3/2": "matern32", "Matern 5/2": "matern52"}
_KERNELS |= {"Rational quadratic": "rational_quadratic", "Periodic": "periodic"}
_LABEL = re.compile(rf"(length scale|\w+)(?: of (.*?))?(?: \(({'|'.join(_KERNELS)})\))?", re.DOTALL)
_CYCLES = {"time of day": "day", "day of week": "week", "time of year": "year"}


def models(content: Json, fetch: Fetch) -> Json:
    return {
        "models": [model(each, fetch) for each in content["models"]],
        "named": content.get("named", True),
        "parameters": {},
    }


def model(old: Json, fetch: Fetch) -> Json:
    """It kept neither its seed nor the rows that it saw, and its validation shows only in its notes."""
    pairs, notes = old["lags"]["pairs"], old["notes"]
    own = old["encoding"]["columns"][: len(old["encoding"]["columns"]) - len(pairs)]
    places = [(column["name"], 0) for column in own] + pairs
    columns = [
        column | {"source": source, "back": back, "cycles": [_CYCLES[name] for name in column["cycles"]]}
        for column, (source, back) in zip(old["encoding"]["columns"], places, strict=True)
    ]
    of_target, of_inputs = ([back for name, back in pairs if (name == old["target"]) == it] for it in (True, False))
    is_series = pairs or any(re.search("taken to be in time order|tested in time order", note) for note in notes)
    data = {
        "target": old["target"],
        "inputs": [column["name"] for column in own],
        "categories": [column["name"] for column in own if column["kind"] == "category"],
    }
    if is_series:
        data |= {"validation": "time", "time_column": old["time_column"]}
        data |= {"delay": min(of_target, default=None), "history": max(of_inputs, default=0) if pairs else None}
    if old["target"] in data["inputs"]:  # an unnamed target is "y", which an input may be too
        data["target"] += " (target)"
    return fitted(old["predictor"], columns, old["time_column"], fetch) | {
        "target": old["target"],
        "baseline": None,
        "data": data,
        "settings": settings(old["settings"]),
        "seed": 0,
        "seen": np.arange(0),
        "finished": not any("The run was cancelled." in note for note in notes),
        "hyperparameters": by_ids(old["hyperparameters"]),
        "evaluations": old["evaluations"],
        "notes": as_notes(notes),
    }


def fitted(old: Json, columns: list[Json], time_column: str | None, fetch: Fetch) -> Json:
    """The preparation and the predictor, cut down to the columns in use."""
    used, x = fetch(old["columns"]), fetch(old["rows"]["x"])
    owners = np.repeat(np.arange(len(columns)), [len(column["fill"]) for column in columns])
    rows = old["rows"] | {"weights": np.broadcast_to(1.0, len(x))}
    predictor = old | {
        "scaling": {name: fetch(array)[used] for name, array in old["scaling"].items()},
        "response": old | {"rows": rows},
        "known": x[:, : len(used)],
        "time": old["members"][0]["form"]["time"],
    }
    preparation = {"columns": [columns[owner] for owner in np.unique(owners[used])], "time_column": time_column}
    return {"preparation": preparation, "predictor": predictor}


def as_notes(sentences: list[str]) -> list[Json]:
    return [{"kind": "text", "values": {"text": sentence}, "weight": 1} for sentence in sentences]


def kernel_id(label: str | None) -> str | None:
    return label and _KERNELS[label]


def by_ids(by_label: Json) -> Json:
    """Hyperparameters were keyed by their labels."""
    found = {}
    for label, value in by_label.items():
        name, column, kernel = match.groups() if (match := _LABEL.fullmatch(label)) else (label, None, None)
        head = "/".join(filter(None, [kernel_id(kernel), name.replace(" ", "_")]))
        found[f"{head}:{column}" if column else head] = value
    return found


def settings(old: Json) -> Json:
    return old | {"start": by_ids(old["start"])} if isinstance(old.get("start"), dict) else old


def data_settings(old: Json) -> Json:
    return {name: value for name, value in old.items() if name != "part"}


def study_settings(old: Json) -> Json:
    parts = {"data": data_settings, "gpr": settings, "lssvm": settings}
    return old | {name: new(old[name]) for name, new in parts.items() if isinstance(old.get(name), dict)}
