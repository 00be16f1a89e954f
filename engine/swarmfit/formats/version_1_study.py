"""A study of format version 1, as one of version 2. Nothing here may follow changes to the engine.

It stored neither its split nor its encoding. The split is read off its runs, and the encoding is made as it was then.
"""

import math
from typing import Any

import numpy as np
import pandas as pd

from swarmfit.formats import study_schema
from swarmfit.formats.container import Fetch
from swarmfit.formats.tables import frame_of
from swarmfit.formats.version_1 import Json, as_notes, data_settings, fitted, kernel_id, settings, study_settings
from swarmfit.words import count, listing

_STAGES = {"First population": "first_population", "After the search": "searched", "After refinement": "refined"}
_SOLVERS = {"Exact": "exact", "Exact, tuned on subsets": "subsets", "Nearest neighbours": "neighbours"}
_CYCLES = {"day": ("time of day", 1.0), "week": ("day of week", 7.0), "year": ("time of year", 365.2425)}


def study(content: Json, fetch: Fetch) -> Json:
    tables = [
        table | {"notes": as_notes(table["notes"]), "checks": {name: _checks(each) for name, each in checks.items()}}
        for table in content["tables"]
        for checks in [table["checks"]]
    ]
    refit = content["results"].get("refit")
    results = {
        kind: _results(kind, old, tables[old["table"]], refit, fetch)
        for kind, old in content["results"].items()
        if kind in ("tuning", "comparison")
    }
    return {"tables": tables, "study": study_settings(content["study"]), "results": results}


def _checks(old: list[Json]) -> list[Json]:
    return [check | {"reason": as_notes([check["reason"]])[0]} for check in old]


def _results(kind: str, old: Json, table: Json, refit: Json | None, fetch: Fetch) -> Json:
    frame = frame_of(study_schema.Table.model_validate(table, context=fetch))
    data, pairs = old["study"]["data"], list(zip(old["tasks"], old["runs"], strict=True))
    scored = [
        (task, run)
        for task, run in pairs
        if run and run["parts"] and (task["data"]["part"], task["data"]["split_seed"]) == ("test", data["split_seed"])
    ]
    held = np.concatenate(
        [np.arange(0), *(fetch(name) for name in {run["parts"]["test"]["rows"] for _, run in scored})]
    )
    targets = {task["key"][0] for task, _ in scored}
    splits = {name: _split(frame, data, name, held, table["test_rows"]) for name in targets}
    new: Json = {"table": old["table"], "study": study_settings(old["study"]), "made_by": "0.1.0", "splits": splits}
    new |= {"models": [], "folds": [], "data_trials": [], "function_trials": []}

    for task, run in pairs:
        target, method, entrant, repeat = task["key"]
        common = task | {"data": data_settings(task["data"]), "settings": settings(task["settings"])}
        if method not in ("gpr", "lssvm", "joint") and target == data["target"]:  # baselines now take the limits too
            common["settings"] = common["settings"] | {"limits": old["study"]["gpr"]["limits"]}
        if kind == "comparison":
            trial = common | {"entrant": entrant, "repeat": repeat, "function": target}
            new["function_trials" if task["dimensions"] else "data_trials"].append(
                {"task": trial, "run": run and _trial_run(run)}
            )
        elif task["data"]["part"] == "test":
            common |= {"method": method}
            if run:
                run = run | {"notes": as_notes(run["notes"]), "report": _report(task, run, splits[target], fetch)}
                again = _refitted(task, refit) if refit and refit["table"] == old["table"] else None
                split = _split(frame, data, target, held[:0], table["test_rows"]) if again else splits[target]
                run["model"] = _model(common, again or run, split, fetch) if run["predictor"] else None
            new["models"].append({"task": common, "run": run})
        else:
            common["data"]["split_seed"] = data["split_seed"]
            place = {"shuffle": task["data"]["split_seed"] - data["split_seed"], "fold": task["data"]["part"]}
            fold = {"model": common | {"method": method}} | place
            new["folds"].append({"task": fold, "run": run and {"test": run["parts"]["test"]}})
    return new


def _refitted(task: Json, refit: Json) -> Json | None:
    """The run that tuned this model again on every row, if there was one."""
    wanted = task | {"data": task["data"] | {"part": "all"}, "spread": False}
    runs = (run for other, run in zip(refit["tasks"], refit["runs"], strict=True) if other == wanted)
    run: Json | None = next((run for run in runs if run and not run["cancelled"]), None)
    return (
        None
        if run is None
        else run | {"notes": as_notes(run["notes"]), "report": run["report"] | _searched(run["report"])}
    )


def _model(task: Json, run: Json, split: Json, fetch: Fetch) -> Json:
    preparation, report = split["preparation"], run["report"]
    return (
        task
        | fitted(run["predictor"], preparation["columns"], preparation["time_column"], fetch)
        | {"target": task["key"][0], "baseline": None, "seen": np.sort(split["train"])}
        | {"finished": not run["cancelled"], "notes": split["notes"] + run["notes"]}
        | {"hyperparameters": _hyperparameters(report["found"]), "evaluations": report["evaluations"]}
    )


def _hyperparameters(found: list[Json]) -> Json:
    values = {}
    for each in found:
        dimension = each["dimension"]
        head = "/".join(filter(None, [dimension["kernel"], dimension["name"]]))
        values[":".join(filter(None, [head, dimension["column"]]))] = (
            10.0 ** each["value"] if dimension["log"] else each["value"]
        )
    return values


def _searched(report: Json) -> Json:
    def dimension(old: list[Any]) -> Json:
        fields = dict(zip(("name", "low", "high", "column", "kernel", "log"), old, strict=True))
        return fields | {"kernel": kernel_id(fields["kernel"])}

    return {
        "search": report["search"] | {"notes": as_notes(report["search"]["notes"])},
        "searched": list(map(dimension, report["searched"])),
        "found": [{"dimension": dimension(old), "value": value} for old, value in report["found"]],
    }


def _trial_run(run: Json) -> Json:
    new = run | _searched(run["report"]) | {"notes": as_notes(run["notes"])}
    if parts := run["parts"]:
        new |= {"test": parts["test"], "validation_rmse": parts["validation"]["scores"]["rmse"]}
    return new | {"hyperparameters": _hyperparameters(new["found"])}


def _report(task: Json, run: Json, split: Json, fetch: Fetch) -> Json | None:
    if not (old := run["report"]):
        return None
    chosen, predictor = {feature: value for feature, value, _ in old["choices"]}, run["predictor"]
    labels = [label for column in split["preparation"]["columns"] for label in _labels(column)]
    targets = sorted([task["data"]["target"], *task["data"]["other_targets"]])
    new: Json = {
        "members": predictor["members"] if predictor else [],
        "inputs": [labels[place] for place in fetch(predictor["columns"])] if predictor else [],
        "outliers": int(chosen["Gross outliers"].split()[0].replace("None", "0")),
        "solver": _SOLVERS[chosen["Solver"]],
        "gains": [{"stage": _STAGES[name], "log_likelihood": gain, "rmse": rmse} for name, gain, rmse in old["gains"]],
        "advice": as_notes(old["advice"]),
        "front": [{"inputs": inputs, "rmse": rmse} for inputs, rmse in old["front"]],
        "correlations": dict(zip(targets, old["correlations"], strict=False)),
    }
    return {**old, **_searched(old), **new}


def _split(frame: pd.DataFrame, data: Json, target: str, held: np.ndarray, test_rows: int) -> Json:
    """`held` has the test rows of every target."""
    in_time, order = data["validation"] == "time", np.arange(len(frame))
    if in_time and data["time_column"]:
        times = _numbers(frame[str(data["time_column"])]).ffill().bfill().to_numpy()
        order = order[::-1] if np.sum(np.sign(np.diff(times))) < 0 else order
        order = order[np.argsort(times[order], kind="stable")]
    order = order[np.argsort(order >= len(order) - test_rows, kind="stable")]

    kinds = {name: "category" if name in data["categories"] else _kind(frame[name]) for name in data["inputs"]}
    delay = data["delay"] if in_time else None
    history = (2 * (delay or 0) if data["history"] is None else data["history"]) * in_time
    steps = sorted({math.ceil(step * history / 4) for step in range(1, 5)} - {0})
    lagged = [name for name, kind in kinds.items() if kind == "number" and name != data["time_column"]]
    lags = [(target, delay + step) for step in range(3)] if delay else []
    lags += [(name, step) for name in lagged for step in steps]
    reach = max((back for _, back in lags), default=0)

    measured = np.any([_numbers(frame[name]).notna() for name in [data["target"], *data["other_targets"]]], axis=0)
    usable = order[reach:][measured[order[reach:]]]
    is_test = usable >= len(frame) - test_rows if test_rows and len(held) else np.isin(usable, held)
    train = usable[~is_test]
    if in_time and len(held) and not test_rows:
        train = usable[: len(usable) - math.ceil(data["test_share"] * len(usable)) - (delay or 1) + 1]

    columns = [_column(name, 0, kind, frame[name].iloc[train]) for name, kind in kinds.items()]
    for name, back in lags:
        columns.append(_column(name, back, "number", _numbers(frame[name]).iloc[order].ffill().shift(back)[train]))
    known = _numbers(frame[target]).notna().to_numpy()
    notes = [note for column in columns[: len(kinds)] for note in _filled(column, frame[str(column["source"])])]
    if not known.all():
        notes.append(f"{target!r} has no value in {count(int(np.sum(~known)), 'row')}, set aside to be predicted.")
    if reach:
        first = f"The first {count(reach, 'row')} lack that history, and are not used."
        notes.append(f"Earlier rows add {count(len(lags), 'input')}. {first}")
    return {
        "preparation": {"columns": columns, "time_column": data["time_column"] if in_time else None},
        "order": order,
        "train": train[known[train]],
        "test": usable[is_test & known[usable]],
        "groups": np.arange(known[train].sum()),
        "notes": as_notes(notes),
    }


def _kind(values: pd.Series) -> str:
    if values.dtype.kind == "M":
        return "date"
    return "number" if _numbers(values).count() >= 0.8 * values.count() else "category"


def _numbers(values: pd.Series) -> pd.Series:
    if values.dtype.kind == "M":
        values = (values - pd.Timestamp("1970-01-01")) / pd.Timedelta(1, "D").as_unit("s")
    return pd.to_numeric(values, errors="coerce").astype(float)


def _texts(values: pd.Series) -> pd.Series:
    return values.astype("str").str.strip().str.replace(r"^(-?\d+)\.0$", r"\1", regex=True)


def _column(source: str, back: int, kind: str, values: pd.Series) -> Json:
    levels, cycles = [], []
    if kind == "category":
        counts = _texts(values).value_counts().sort_index().nlargest(30)
        levels, fill = list(counts.index), (counts / counts.sum()).tolist()[: 1 if len(counts) == 2 else None]
    else:
        numbers = _numbers(values).dropna().to_numpy()
        if kind == "date" and len(days := np.unique(numbers)) > 1:
            step, span = np.median(np.diff(days)), np.ptp(days)
            cycles = [name for name, (_, size) in _CYCLES.items() if 3 * step <= size <= span / 1.5]
        waves = [wave(2 * np.pi * numbers / _CYCLES[name][1]) for name in cycles for wave in (np.sin, np.cos)]
        fill = [float(np.median(each)) for each in (numbers, *waves) if len(each)]
    return {"source": source, "back": back, "kind": kind, "fill": fill or [0.0], "levels": levels, "cycles": cycles}


def _labels(column: Json) -> list[str]:
    name = f"{column['source']}, {count(column['back'], 'row')} back" if column["back"] else column["source"]
    waves = [f"{name}, {_CYCLES[cycle][0]} ({wave})" for cycle in column["cycles"] for wave in ("sin", "cos")]
    return [f"{name} = {level}" for level in column["levels"][: len(column["fill"])]] or [name, *waves]


def _filled(column: Json, values: pd.Series) -> list[str]:
    name, is_category = column["source"], column["kind"] == "category"
    filling, notes = "an average of the known categories" if is_category else "the training rows' median", []
    if missing := values.isna().sum():
        notes.append(f"{name!r} is empty in {count(missing, 'row')}, filled with {filling}.")
    unusable = values.notna() & (~_texts(values).isin(column["levels"]) if is_category else _numbers(values).isna())
    if unusable.any():
        what = "a category that is unseen or rare in the training rows" if is_category else f"not a {column['kind']}"
        held = f"{listing(_texts(values[unusable]).unique())} in {count(unusable.sum(), 'row')}"
        first = f"first in row {unusable.argmax() + 1}"
        notes.append(f"{name!r} holds {held}, {first}. That is {what}, so it is treated as {filling}.")
    return notes
