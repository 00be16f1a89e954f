"""Notes on a fit."""

from swarmfit.notes.wording import Weight, Wording

DETAIL, CHANGE, GRAVE = Weight
_LONG = "Of {rows:,} training rows, up to {tuned:,} tuned the model. The final fit is "
_FAR = (
    "On later training rows the intervals did not hold as far ahead as a quarter of the series, so they were widened "
)
_THERE = "to {factor:.1f} times there. Further ahead than that, they are untested."
_STOPS = ", so predictions stop there. If it can be, state the real limit."

WORDINGS = {
    "copies": Wording(CHANGE, "{rows:count training row} only repeated an earlier row, and counted once."),
    "outliers": Wording(
        CHANGE,
        "The target looks grossly wrong in {count:count training row} (row {rows:list 10}). The rest are predicted "
        "better without them, so they were set aside. The intervals describe rows without such errors.",
    ),
    "constant_inputs": Wording(CHANGE, "Constant in the training rows, and so ignored: {inputs:names}."),
    "wild_inputs": Wording(CHANGE, "Values far beyond the rest were drawn in, in {inputs:names}. Check them."),
    "floor_named": Wording(CHANGE, "By its name, {target:name} cannot be below {value:g}" + _STOPS),
    "ceiling_named": Wording(CHANGE, "By its name, {target:name} cannot be above {value:g}" + _STOPS),
    "floor_piled": Wording(CHANGE, "{target:name} piles up at or near {value:g}, and is never below it" + _STOPS),
    "ceiling_piled": Wording(CHANGE, "{target:name} piles up at {value:g}, and is never above it" + _STOPS),
    "in_decades": Wording(DETAIL, "{target:name} spans several decades, so tuning measured its errors in decades."),
    "period": Wording(DETAIL, "The target repeats every {size:figure 4} along {input:name} (in days, for a date)."),
    "no_period": Wording(CHANGE, "The target shows no clear cycle, so the model has no periodic term."),
    "sifted": Wording(
        DETAIL,
        "Of {inputs:,} inputs, a curved effect is fitted to {kept:names 8}. The rest showed none, and count in a "
        "straight line at most.",
    ),
    "inputs_chosen": Wording(
        CHANGE, "Inputs chosen: {inputs:names 30}. The validation rows had a say in that, so judge by the test rows."
    ),
    "race": Wording(DETAIL, "The kernels ranked {kernels:list}, with validation RMSEs of {errors:figures}."),
    "rough_kernel": Wording(
        DETAIL, "Validation preferred a Matern 3/2 kernel. For LS-SVMlab's gam and sig2, choose the RBF."
    ),
    "bounds_widened": Wording(
        DETAIL, "The best {parameter} lay at or beyond its usual bounds, so they were widened to {low:g} to {high:g}."
    ),
    "solver_subsets": Wording(DETAIL, _LONG + "exact, on all of them (solver 'subsets')."),
    "solver_neighbours": Wording(DETAIL, _LONG + "on the rows nearest to each prediction (solver 'neighbours')."),
    "stand_ins": Wording(GRAVE, "To stop quickly, it was fitted on only {kept:,} of the {rows:,} training rows."),
    "cancelled": Wording(
        GRAVE, "The run was cancelled. This is the best model so far, and its intervals may be too narrow."
    ),
    "warm_start": Wording(
        CHANGE,
        "The search began from an earlier optimum. If rows that tuned it are now test rows, the test scores are "
        "slightly flattered.",
    ),
    "widened": Wording(CHANGE, _FAR + _THERE),
    "widened_ahead": Wording(CHANGE, _FAR + "with the distance ahead, " + _THERE),
    "constant_target": Wording(GRAVE, "The target is the same in every training row, so there is nothing to learn."),
    "nothing_learned": Wording(
        GRAVE, "There is nothing to learn here: on held-out rows, the model is not clearly better than the mean."
    ),
    "level_unsupported": Wording(
        GRAVE,
        "Too few rows to support {percent:g}% intervals: that takes {needed:,}, and there are {rows:,}. Their width "
        "is an extrapolation.",
    ),
    "on_a_bound": Wording(
        CHANGE,
        "On a bound: {parameters:names}. A better value may lie beyond, so widen the bounds and run again. A length "
        "scale on its upper bound means that its input matters little.",
    ),
    "collapsed": Wording(
        DETAIL,
        "The population collapsed onto one point after {share:.0%} of the budget, at a fitness of {fitness:figure}. "
        "Fewer generations would do as well. To rule out a better optimum elsewhere, try a larger population or "
        "another seed.",
    ),
    "grid_too_coarse": Wording(
        GRAVE,
        "Even two points on each of {axes} axes would need {needed:,} evaluations, and the budget is {budget:,}. The "
        "grid is only the centre of the bounds.",
    ),
    "contest_on_a_bound": Wording(
        GRAVE,
        "The best {model} found lies on a bound of {parameters:names}. A better one may lie beyond, and the ranking "
        "may differ there.",
    ),
    "outside": Wording(
        GRAVE, "Outside the training data or incomplete, and marked so under Caution: {rows:count row}."
    ),
    "of_model": Wording(DETAIL, "{model}: {note}"),
    "refitted": Wording(DETAIL, "With the test rows taken in: {note}"),
    "text": Wording(CHANGE, "{text}"),  # all that a file of version 1 kept of a note
}
