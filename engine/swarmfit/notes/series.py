"""Notes on forecasts, checks against measurements, and updates."""

from swarmfit.notes.wording import Weight, Wording

DETAIL, CHANGE, GRAVE = Weight
_RECORD = (
    "typically missed by {error:figure 2} where {promised:figure 2} was promised, and the {percent:g}% intervals held "
    "{held:.0%}"
)
_SINCE = "The model has drifted since {since}: {target} "
_HELD = ", the {percent:g}% intervals held {held:.0%}, and {note}."

WORDINGS = {
    "time_repeats": Wording(
        GRAVE,
        "The time repeats in {count:count row} (row {rows:list}). Earlier values are counted in rows, so each "
        "counts as a step.",
    ),
    "time_holes": Wording(
        CHANGE,
        "Time skips a step or more before {count:count row} (row {rows:list}). Earlier values are counted in rows, so "
        "there they are older than usual.",
    ),
    "follows_on": Wording(
        CHANGE, "The rows have no times, so they were taken to follow straight on from the model's last."
    ),
    "stale": Wording(
        GRAVE,
        "The last known {target:name} is older than usual in {rows:count row}, and up to {oldest:count row} old. "
        "The model's own predictions stand in for it, and those intervals are wider.",
    ),
    "inputs_held": Wording(
        CHANGE,
        "No future values of {inputs:names 8} were given, so they stay as they last were. The intervals "
        "allow for that.",
    ),
    "inputs_unknown": Wording(
        CHANGE,
        "No future values of {inputs:names 8} were given, so likely ones were assumed. The intervals allow for "
        "their usual scatter.",
    ),
    "uneven_steps": Wording(CHANGE, "The rows are unevenly spaced in time, so the forecast takes their median step."),
    "already_known": Wording(
        DETAIL, "Left out, since the model has had them or they are older than it: {rows:count measurement}."
    ),
    "too_few_to_check": Wording(
        DETAIL, "Too few measurements to judge drift by: on {rows:count row}, {target} was " + _RECORD + "."
    ),
    "no_drift": Wording(DETAIL, "No sign of drift: on {rows:count new row}, {target} was " + _RECORD + "."),
    "drift_high": Wording(GRAVE, _SINCE + "runs {bias:figure 2} above the predictions" + _HELD),
    "drift_low": Wording(GRAVE, _SINCE + "runs {bias:figure 2} below the predictions" + _HELD),
    "drift_scatter": Wording(
        GRAVE, _SINCE + "is typically missed by {error:figure 2} where {promised:figure 2} was promised" + _HELD
    ),
    "inputs_moved": Wording(DETAIL, "{inputs:names} moved"),
    "no_input_moved": Wording(DETAIL, "no input moved"),
    "updated": Wording(DETAIL, "The model took in {rows:count new measurement} of {target:name}."),
    "nothing_new": Wording(DETAIL, "The rows hold no measurement of {target:name} that is new to the model."),
    "gross_news": Wording(
        GRAVE,
        "The target is far beyond all known values in {count:count row} (row {rows:list}), so it was not taken in.",
    ),
    "rows_let_go": Wording(CHANGE, "To stay quick, the model let its oldest rows go, and keeps {rows:,}."),
    "tuning_due_errors": Wording(
        GRAVE,
        "A full re-tune is due: before correction, the last {rows:,} errors are {factor:.1f} times what the fit "
        "promised. Fit the whole table again.",
    ),
    "tuning_due_rows": Wording(
        GRAVE,
        "A full re-tune is due: the model has taken in {rows:,} rows, more than it was tuned on. Fit the "
        "whole table again.",
    ),
}
