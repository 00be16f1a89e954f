"""Notes on a table's columns and rows."""

from swarmfit.notes.wording import Weight, Wording

DETAIL, CHANGE, GRAVE = Weight
_HOLDS = "{column:name} holds {values:names} in {rows:count row}, first in row {first}. That is "
_UNKNOWN = "The other inputs stand in for it there, and those rows' intervals are wider."

WORDINGS = {
    "gaps": Wording(
        CHANGE,
        "{column:name} is empty in {rows:count row}. " + _UNKNOWN,
        "{column:names} have {rows:count empty cell} between them. The other inputs stand in, and those rows' "
        "intervals are wider.",
    ),
    "telling_gaps": Wording(
        CHANGE,
        "{column:name} is empty in {rows:count row}, which says something of the target, so that is an input too.",
    ),
    "blank_as_zero": Wording(
        CHANGE,
        "A blank in {column:name} was taken for zero, in {rows:count row}.",
        "A blank in {column:names 8} was taken for zero, in {rows:count cell}.",
    ),
    "code_as_missing": Wording(
        CHANGE,
        "{code} in {column:name} was taken for a missing value, in {rows:count row}.",
        "{code:list} in {column:names} was taken for a missing value, in {rows:count cell}.",
    ),
    "unusable_value": Wording(CHANGE, _HOLDS + "not a {expected}. " + _UNKNOWN),
    "unseen_category": Wording(
        CHANGE, _HOLDS + "a category that is unseen or rare in the training rows, so those rows' intervals are wider."
    ),
    "test_copies": Wording(GRAVE, "The test file repeats {rows:count training row}, which were left out of the test."),
    "test_groups": Wording(
        GRAVE,
        "{rows:,} of the {of:,} test rows are of a group that is in training too, which flatters a score for new "
        "groups.",
    ),
    "test_inputs": Wording(CHANGE, "{rows:,} of the {of:,} test rows have the very inputs of a training row."),
    "zone_dropped": Wording(
        GRAVE, "{column:name} had no time zone in training, so these times were taken as their own clocks show them."
    ),
    "no_target": Wording(CHANGE, "{target:name} has no value in {rows:count row}, set aside to be predicted."),
    "no_weight": Wording(CHANGE, "Left out for a weight of zero: {rows:count row}."),
    "stated_errors": Wording(
        DETAIL,
        "A row counts for less, the larger its {column:name}. Intervals are for a {target:name} of the median error.",
    ),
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
    "states_errors": Wording(DETAIL, "{column:name} looks like the measurement error of {target:name}."),
    "constant": Wording(DETAIL, "{column:name} is constant.", "{column:names} are constant."),
    "row_names": Wording(DETAIL, "{column:name} names the rows, and does not describe them."),
    "counter": Wording(DETAIL, "{column:name} counts the rows, and is no cause of the target."),
    "identifier": Wording(DETAIL, "{column:name} is an identifier."),
    "restates_clock": Wording(DETAIL, "{column:name} only restates {clock:name}."),
    "smooth_inputs": Wording(DETAIL, "The rows seem to be a log: {columns:names} move smoothly from one to the next."),
    "families": Wording(
        DETAIL, "The rows come in {groups:,} groups, like specimens of one mix, that differ only in {varying:names}."
    ),
    "stacked": Wording(
        DETAIL, "The rows come in {groups:,} blocks, like one study after another, each with its own level."
    ),
    "counts_sorted_rows": Wording(DETAIL, "{column:name} only counts rows that are sorted by {target:name}."),
    "restated": Wording(DETAIL, "{column:name} restates {target:name}: one follows the other without a single miss."),
    "follows_inputs": Wording(
        DETAIL,
        "The earlier columns explain {columns:names} as they do {target:name}, so that looks like another outcome.",
    ),
    "same_gaps": Wording(
        DETAIL, "The rows that lack {target:name} also lack {columns:names}, as they would another outcome."
    ),
    "beside_target": Wording(DETAIL, "{column:name} stands beside {target:name}, and may be measured along with it."),
    "named_prediction": Wording(
        DETAIL, "{column:name} looks like a prediction of {target:name}, with an R² of {score:.2f}."
    ),
    "known_before": Wording(
        CHANGE,
        "Will you know {columns:names} before you measure {target:name}? A quick model is typically within "
        "{known:figure} if so, and {unknown:figure} if not.",
    ),
    "answer_by": Wording(CHANGE, "{note} If {answer}, add {options}."),
    "undo_code_as_missing": Wording(DETAIL, "--keep-codes takes such codes for real numbers."),
    "undo_blank_as_zero": Wording(
        DETAIL, "--blank-is-zero names the columns in which a blank means none; '' names no column."
    ),
    "target_guessed": Wording(CHANGE, "{target:name} is a guess at the column to predict. --target names another."),
    "near_copy": Wording(
        DETAIL, "{column:name} is a near copy of {target:name}: as it stands, it scores an R² of {score:.2f}."
    ),
    "exact_sum": Wording(DETAIL, "{target:name} is exactly the sum of {columns:names 12}."),
    "exactly_given": Wording(DETAIL, "{target:name} is exactly given by {columns:names 12}."),
    "exact_line": Wording(DETAIL, "{target:name} is an exact linear function of {columns:names 12}."),
    # What was done about it.
    "in_time_order": Wording(CHANGE, "{note} Models are tested in time order, on later rows."),
    "shuffled": Wording(GRAVE, "{note} Rows are shuffled all the same, which flatters the scores for later rows."),
    "by_groups": Wording(CHANGE, "{note} Models are tested on whole groups that they have not seen."),
    "groups_shuffled": Wording(
        GRAVE, "{note} Rows are shuffled all the same, which flatters the scores for new groups."
    ),
    "as_errors": Wording(CHANGE, "{note} It sets each row's noise, and is no input."),
    "not_as_errors": Wording(CHANGE, "{note} It is not used as that."),
    "switched_off": Wording(CHANGE, "{note} {columns:they} switched off."),
    "idle_on": Wording(CHANGE, "{note} {columns:they} switched on, which may add only noise."),
    "leak_on": Wording(
        GRAVE, "{note} {columns:they} switched on, so the scores hold only if that is known in advance."
    ),
}
