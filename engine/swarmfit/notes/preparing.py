"""Notes on a table's columns and rows."""

from swarmfit.notes.wording import Weight, Wording

DETAIL, CHANGE, GRAVE = Weight
_EMPTY = "{column:name} is empty in {rows:count row}, filled with "
_EMPTIES = "{column:names} have {rows:count empty cell} between them, each filled with "
_HOLDS = "{column:name} holds {values:names} in {rows:count row}, first in row {first}. That is "
_MEDIAN, _AVERAGE = "the training rows' median.", "an average of the known categories."

WORDINGS = {
    "empty_numbers": Wording(CHANGE, _EMPTY + _MEDIAN, _EMPTIES + _MEDIAN),
    "empty_categories": Wording(CHANGE, _EMPTY + _AVERAGE, _EMPTIES + _AVERAGE),
    "unusable_value": Wording(CHANGE, _HOLDS + "not a {expected}, so it is treated as " + _MEDIAN),
    "unseen_category": Wording(
        CHANGE, _HOLDS + "a category that is unseen or rare in the training rows, so it is treated as " + _AVERAGE
    ),
    "zone_dropped": Wording(
        GRAVE, "{column:name} had no time zone in training, so these times were taken as their own clocks show them."
    ),
    "no_target": Wording(CHANGE, "{target:name} has no value in {rows:count row}, set aside to be predicted."),
    "no_weight": Wording(CHANGE, "Left out for a weight of zero: {rows:count row}."),
    "lags": Wording(
        CHANGE,
        "Earlier rows add {inputs:count input}. The first {rows:count row} lack that history, and are not used.",
    ),
    "looks_back": Wording(
        GRAVE, "The model looks back {rows:count row}, so do not rely on that many first predictions."
    ),
    "renamed": Wording(
        CHANGE, "{given:name} was taken for {column:name}.", "{given:names} were taken for {column:names}."
    ),
    "by_position": Wording(
        CHANGE, "The model was fitted on columns with no names, so these were taken in their order."
    ),
    "time_order": Wording(DETAIL, "The rows were taken to be in time order, so the intervals are for later rows."),
    "delay_helps": Wording(
        DETAIL, "If the target becomes known some rows later, say how many. Its past then helps to predict it."
    ),
    "own_rows": Wording(DETAIL, "These rows of your table have no target."),
    "test_file_rows": Wording(DETAIL, "The test file's {rows:count row} are numbered from {first:,}."),
    "of_test_file": Wording(DETAIL, "Test file: {note}"),
    "table_differs": Wording(GRAVE, "The table differs from the one that these settings were saved with."),
    # What a check found.
    "clock": Wording(DETAIL, "{column:name} shows that the rows are a series in time order."),
    "error_runs": Wording(
        DETAIL,
        "The rows seem to be in time order: a model's errors follow on from row to row (autocorrelation {runs:.2f}).",
    ),
    "constant": Wording(DETAIL, "{column:name} is constant.", "{column:names} are constant."),
    "row_names": Wording(DETAIL, "{column:name} names the rows, and does not describe them."),
    "counter": Wording(DETAIL, "{column:name} only counts the rows."),
    "identifier": Wording(DETAIL, "{column:name} is an identifier."),
    "restates_clock": Wording(DETAIL, "{column:name} only restates {clock:name}."),
    "fellow_targets": Wording(
        DETAIL, "{columns:names} may be measured along with {target:name}, and not set before it."
    ),
    "near_copy": Wording(
        DETAIL, "{column:name} is a near copy of {target:name}: as it stands, it scores an R² of {score:.2f}."
    ),
    "exact_sum": Wording(DETAIL, "{target:name} is exactly the sum of {columns:names 12}."),
    "exactly_given": Wording(DETAIL, "{target:name} is exactly given by {columns:names 12}."),
    "exact_line": Wording(DETAIL, "{target:name} is an exact linear function of {columns:names 12}."),
    # What was done about it.
    "in_time_order": Wording(CHANGE, "{note} Models are tested in time order, on later rows."),
    "shuffled": Wording(GRAVE, "{note} Rows are shuffled all the same, which flatters the scores for later rows."),
    "switched_off": Wording(CHANGE, "{note} {columns:they} switched off."),
    "idle_on": Wording(CHANGE, "{note} {columns:they} switched on, which may add only noise."),
    "leak_on": Wording(
        GRAVE, "{note} {columns:they} switched on, so the scores hold only if that is known in advance."
    ),
}
