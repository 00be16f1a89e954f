"""The sentence that opens each screen."""

import numpy as np

from swarmfit.analysis.bins import by_bin, cut
from swarmfit.analysis.metrics import binomial_range, covered
from swarmfit.data.units import unit_of
from swarmfit.estimators.calibration import level_statement
from swarmfit.estimators.notes import learned
from swarmfit.study.baselines import BASELINES
from swarmfit.study.results import Results
from swarmfit.study.runs import Part, Predicted
from swarmfit.words import count, figure, listing

# Errors closer than this share are called the same.
SAME = 0.02

TERMS = {
    "RMSE": "The root of the mean squared error, in the target's units. Large misses weigh heavily.",
    "MAE": "The mean size of an error, in the target's units.",
    "MAPE": "The mean size of an error, as a share of the actual value. It has no value where a row is zero.",
    "R²": "1 is perfect, and 0 is no better than the mean.",
    "95% coverage": "The share of rows inside their 95% interval. Validation rows set the widths; test rows check.",
}
UNITS = {
    "gpr": "Length scales are in scaled units. Only the ratios of signal, trend and noise matter: their common "
    "scale is fitted to held-out errors. A bend above 1 stretches an input's low end, as a logarithm does.",
    "lssvm": "As in LS-SVMlab: the kernel is exp(-|x - x'|² / (2 sig2)) on scaled inputs, and the ridge is 1 / gam.",
}
BIAS_AT_THE_ENDS = (
    "Binning by the actual value always shows bias at the ends, even for a perfect model: the highest rows are "
    "partly high by luck. Bin by the predicted value to judge bias and coverage."
)


def amount(value: float, column: str, digits: int = 2) -> str:
    return f"{figure(value, digits)} {unit_of(column)}".rstrip()


def headline(results: Results) -> str:
    task, run = results.best(tuned_only=True)
    target, test = task.key.target, run.parts["test"]
    baselines = {other.key.model: its for other, its in results.finished if other.is_baseline}
    error = test.scores["rmse"]
    if not any(learned(part.actual, part.distribution.mean) for part in (run.parts["validation"], test)):
        return f"There is nothing to learn here: {task.label} does not predict {target} clearly better than its mean."

    line, spread = baselines["linear"].parts["test"].scores["rmse"], ""
    rows = {"random": "test row", "time": "later row", "groups": "row"}[task.data.validation]
    where = f"On {count(len(test.rows), rows)}{' of new groups' * (task.data.validation == 'groups')}"
    if (repeated := results.cross_validation) is not None and task.label in set(repeated["model"]):
        ours, theirs = (
            repeated.loc[repeated["model"] == label, "rmse"] for label in (task.label, BASELINES["linear"].label)
        )
        error, line, where = ours.mean(), theirs.mean(), "In repeated cross-validation"
        spread = f" ({figure(ours.min(), 2)} to {figure(ours.max(), 2)} over {len(ours)} shuffles)"
    if abs(error - line) <= max(SAME * line, 1e-6 * np.std(test.actual)):
        verdict = "no better than a straight line"
    else:
        verdict = (
            f"{min(1 - error / line, 0.99):.0%} better than a straight line"
            if error < line
            else "worse than a straight line"
        )
    within = f"typically within {amount(error, target)}"
    sentence = f"{where}, {task.label} is {within} of the measured value{spread}, {verdict}."
    if "last" in baselines:
        last = baselines["last"].parts["test"].scores["rmse"]
        sentence += f" Repeating the last known value is within {amount(last, target)}."
    winner, best = results.best()
    if best.parts["validation"].scores["rmse"] < (1 - SAME) * run.parts["validation"].scores["rmse"]:
        sentence += f" A baseline did best on validation: {winner.label}."
    return sentence


def split(results: Results) -> str:
    data, dataset = results.study.data, results.dataset
    how = {
        "random": "drawn at random, with rows of identical inputs kept on one side",
        "time": "the last in time",
        "groups": f"whole groups by {listing(data.group_by or [''])}",
    }[data.validation]
    return (
        f"{data.target!r} is predicted from {listing(dataset.inputs.columns, most=30)}. "
        f"{count(len(dataset.train), 'row')} trained the models. The {count(len(dataset.test), 'test row')} were "
        f"{'from a file of their own' if results.source.test_rows else how}, and played no part in scaling, tuning, "
        "the width of intervals or the choice of model."
    )


def trust(predicted: Predicted, part: Part, calibration_rows: int, level: float, target: str) -> str:
    """Whether the intervals hold on these rows, and where the model is weakest."""
    intervals, mean = predicted.distribution.interval(level), predicted.distribution.mean
    hits, rows = int(covered(predicted.actual, intervals).sum()), len(predicted.rows)
    low, high = binomial_range(hits, rows)
    held = f"they held {hits:,} of {count(rows, 'row')} ({hits / rows:.0%})"
    if part == "validation":
        verdict = f"were sized on these rows, so only the test rows can confirm them: {held}"
    elif high < level:
        verdict = f"are too narrow: {held}"
    elif level_statement(calibration_rows, level):
        verdict = f"rest on too few rows to be trusted, though {held}"
    elif low > level:
        verdict = f"are on the safe side: {held}"
    else:
        verdict = f"can be trusted: {held}" if high - low < 0.25 else f"have too few rows here to be judged: {held}"
    sentence = f"The {100 * level:g}% intervals {verdict}"

    table = by_bin(cut(mean, 3), predicted.actual, mean, intervals)
    if len(table) < 2 or table["count"].min() < 5:
        return f"{sentence}."
    worst = table.iloc[int(table["rmse"].argmax())]
    if worst["rmse"] < 1.25 * table["rmse"].min():
        return f"{sentence}, and errors are similar across the range."
    size = amount(worst["rmse"], target)
    return f"{sentence}, and errors are largest where it predicts {worst['bin']} (typically {size})."
