"""The sentence that opens each screen."""

import numpy as np

from swarmfit.analysis.bins import by_bin, cut
from swarmfit.analysis.metrics import binomial_range, covered
from swarmfit.data.units import unit_of
from swarmfit.fitted.calibration import level_notes
from swarmfit.fitted.distribution import Distribution
from swarmfit.fitted.model import FittedModel
from swarmfit.jobs.tracker import Tracker
from swarmfit.present import terms
from swarmfit.present.digits import number_format, written
from swarmfit.present.interval_tables import BINS
from swarmfit.study.results import Results
from swarmfit.study.runs import ModelRun, Part, Predicted
from swarmfit.study.tasks import JOINT
from swarmfit.tuning.outcome import learned
from swarmfit.use.answers import Requirement
from swarmfit.words import count, figure, listing, odds

# Errors closer than this share are called the same.
SAME = 0.02
# Validation fits fewer rows, and so is a little worse as a rule. This much worse hints at a lucky split.
LUCKY = 1.2
WHERE = {
    "random": "On {rows:,} test row{s}",
    "time": "On {rows:,} later row{s}",
    "groups": "On {rows:,} row{s} of new groups",
}


def amount(value: float, column: str, digits: int = 2) -> str:
    return f"{figure(value, digits)} {unit_of(column)}".rstrip()


def headline(results: Results) -> str:
    task, run = results.best(tuned_only=True)
    target, test = task.target, run.parts["test"]
    if not any(learned(part.actual, part.distribution) for part in (run.parts["validation"], test)):
        if run.cancelled:
            return f"When it was stopped, {task.label} did not yet predict {target} clearly better than its mean."
        return f"There is nothing to learn here: {task.label} does not predict {target} clearly better than its mean."

    measure = "rmse_log10" if all("rmse_log10" in part.scores for part in run.parts.values()) else "rmse"

    def within(error: float) -> str:
        return (
            f"a factor of {figure(10**error, 3 if error < 0.1 else 2)}" if measure != "rmse" else amount(error, target)
        )

    baselines = {other.method: its.parts["test"].scores[measure] for other, its in results.finished if other.baseline}
    error, line, spread = test.scores[measure], baselines.get("linear"), ""
    kind = "random" if results.source.test_rows else task.data.validation
    where = WHERE[kind].format(rows=len(test.rows), s="s" if len(test.rows) > 1 else "")
    ours, theirs = results.repeated_scores(task.method), results.repeated_scores("linear")
    if ours is not None and measure in ours:
        error, line = ours[measure].mean(), None if theirs is None else theirs[measure].mean()
        where = "In repeated cross-validation" + (" on new groups" if kind == "groups" else "")
        ends = [
            figure(each if measure == "rmse" else 10**each, 2) for each in (ours[measure].min(), ours[measure].max())
        ]
        spread = f" ({ends[0]} to {ends[1]} over {len(ours)} shuffles)"

    against = _against_a_line(error, line, float(np.std(test.actual)) if measure == "rmse" else 1.0)
    said = [f"{where}, {task.label} is typically within {within(error)} of the measured value{spread}{against}."]
    if run.other_kind:
        rows = "another row of a group already measured" if task.data.validation == "groups" else "a new group"
        said.append(f"For {rows}, it is within {within(run.other_kind.scores[measure])}.")
    if "last" in baselines:
        said.append(f"Repeating the last known value is within {within(baselines['last'])}.")
    winner, best = results.best()
    if best.parts["validation"].error < (1 - SAME) * run.parts["validation"].error:
        said.append(f"A baseline did best on validation: {winner.label}.")
    return " ".join(said)


def _against_a_line(error: float, line: float | None, spread: float) -> str:
    if line is None:  # a cancel came first
        return ""
    if abs(error - line) <= max(SAME * line, 1e-6 * spread):
        return ", no better than a straight line"
    return (
        f", {min(1 - error / line, 0.99):.0%} better than a straight line"
        if error < line
        else ", worse than a straight line"
    )


def behind_the_headline(results: Results) -> str:
    """What "typically" means, and whether validation tells another story than the one split."""
    task, run = results.best(tuned_only=True)
    test, validation = run.parts["test"], run.parts["validation"]
    meaning = "“Typically” is the root mean squared error (RMSE)."
    if "rmse_log10" in validation.scores:
        return "“Typically” is the root mean squared error on the log scale, since the target spans several decades."
    if run.other_kind:
        shared = task.data.group_by if task.data.validation == "groups" else ()
        meaning += f" A group, such as a mix, is the rows that share {listing(shared, 3) if shared else 'most inputs'}."
    if results.cross_validation is not None or validation.scores["rmse"] <= LUCKY * test.scores["rmse"]:
        return meaning
    return (
        f"{meaning} On {count(len(validation.rows), 'validation row')} it was "
        f"{amount(validation.scores['rmse'], task.target)}, so these test rows may be kinder than most."
    )


def split(results: Results) -> str:
    data, dataset = results.study.data, results.dataset
    how = {
        "random": "drawn at random, with rows of identical inputs kept on one side",
        "time": "the last in time",
        "groups": f"whole groups by {listing(data.group_by)}" if data.group_by else "whole blocks of rows",
    }[data.validation]
    return (
        f"{data.target!r} is predicted from {listing(dict.fromkeys(dataset.preparation.owners), most=30)}. "
        f"{count(len(dataset.train), 'row')} trained the models. The {count(len(dataset.test), 'test row')} were "
        f"{'from a file of their own' if results.source.test_rows else how}, and played no part in scaling, tuning, "
        "the width of intervals or the choice of model."
    )


def trust(run: ModelRun, part: Part, level: float, target: str) -> str:
    """Whether the intervals hold on these rows, and where the model is weakest."""
    predicted = run.parts[part]
    intervals, mean = predicted.distribution.interval(level), predicted.distribution.mean
    hits, rows = int(covered(predicted.actual, intervals).sum()), len(predicted.rows)
    low, high = binomial_range(hits, rows)
    held = f"they held {hits:,} of {count(rows, 'row')} ({hits / rows:.0%})"
    if part == "validation":
        verdict = f"were sized on these rows, so only the test rows can confirm them: {held}"
    elif high < level:
        verdict = f"are too narrow: {held}"
    elif run.cancelled:
        verdict = f"are those of a half-tuned model: {held}"
    elif level_notes(run.calibration_rows, level):
        verdict = f"rest on too few rows to be trusted, though {held}"
    elif low > level:
        verdict = f"are on the safe side: {held}"
    else:
        verdict = f"can be trusted: {held}" if high - low < 0.25 else f"have too few rows here to be judged: {held}"
    sentence = f"The {100 * level:g}% intervals {verdict}"

    table = by_bin(cut(mean, BINS), predicted.actual, mean, intervals)
    if len(table) < 2 or table["count"].min() < 5:
        return f"{sentence}."
    worst = table.iloc[int(table["rmse"].argmax())]
    if worst["rmse"] < 1.25 * table["rmse"].min():
        return f"{sentence}. Errors are similar across the range."
    size = amount(worst["rmse"], target)
    return f"{sentence}. Errors are largest for predictions of {worst['bin']} (typically {size})."


def prediction(predicted: Distribution, target: str, level: float, requirement: Requirement | None) -> str:
    """For one row."""
    interval = predicted.interval(level)
    mean, low, high = (written(value, number_format(interval)) for value in (predicted.mean[0], *interval[0]))
    sentence = f"{target} is predicted at {mean}, {100 * level:g}% likely between {low} and {high}."
    if requirement is None:
        return sentence
    return f"{sentence} The chance of {requirement} is {odds(requirement.chance(predicted)[0])}."


def model_record(model: FittedModel, test: Predicted) -> str:
    """Which rows the model in use has seen, and how it did before it saw the test rows."""
    score = f"was typically within {amount(test.scores['rmse'], model.target)} on {count(len(test.rows), 'test row')}."
    if np.isin(test.rows, model.seen).all():
        return f"Fitted on all {len(model.seen):,} rows. Before it saw them all, it {score}"
    stopped = "" if model.finished else "Stopped before it was tuned in full. "
    return f"{stopped}Fitted on {len(model.seen):,} rows; run again to take in the rest. It {score}"


def track_record(test: Predicted, requirement: Requirement) -> str:
    """How calls at even odds turned out on rows that the model had not seen."""
    called, met = requirement.chance(test.distribution) >= 0.5, requirement.met(test.actual)
    if not called.any():
        return (
            f"None of the {len(met):,} test rows was called to meet it, and {met.sum():,} did. So no such call has "
            "been tested."
        )
    return (
        f"On test rows, {np.mean(called == met):.0%} of such calls were right: of {count(called.sum(), 'row')} called "
        f"to meet it, {met[called].sum():,} did; of {np.sum(~called):,} called to miss it, {np.sum(~met[~called]):,} "
        "did."
    )


def progress(tracker: Tracker) -> str:
    if task := tracker.in_hand:
        target = f" of {task.target}" if task.data.other_targets and task.method != JOINT else ""
        return f"{task.label}{target}: {terms.STAGES.get(tracker.stage, 'starting')}"
    return f"{len(tracker.results.runs)} of {len(tracker.tasks)} runs done"
