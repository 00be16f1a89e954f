"""Notes on recipes and experiments."""

from swarmfit.notes.wording import Weight, Wording

DETAIL, CHANGE, GRAVE = Weight
_BINDS = "What binds is {name:name}, which should be {wanted}: the nearest recipe "
_SURE = _BINDS + "has a {chance:percent} chance of "
_LEFT_OUT = "Left out of the candidates: {rows:count row} "

WORDINGS = {
    "no_aim": Wording(CHANGE, "The goal has no aim and no requirement, so {target:name} is raised."),
    "mixture": Wording(DETAIL, "{inputs:names 12} add up to {total:g} in the rows, and so in every recipe."),
    "tied": Wording(DETAIL, "Some inputs go together in the rows, and so they do in every recipe."),
    "untied": Wording(GRAVE, "Some inputs go together in the rows, and the goal's limits force them apart."),
    "whole_inputs": Wording(DETAIL, "Kept to whole numbers, as they were measured: {inputs:names}."),
    "held_inputs": Wording(CHANGE, "Not searched, being a date or unused by the model: {inputs:names}."),
    "bounds_narrowed": Wording(
        CHANGE,
        "The bounds of {inputs:names} go beyond the data. Recipes keep within it, unless you let them extrapolate.",
    ),
    "untried_levels": Wording(CHANGE, "Allowed for {input:name}, though never measured: {levels:names}."),
    "untried_left_out": Wording(
        CHANGE, "Left out of the recipes, since {input:name} was never measured at it: {levels:names}."
    ),
    "fewer_recipes": Wording(CHANGE, "The search found {found:count distinct recipe} for the goal, not {asked:,}."),
    "unsupported": Wording(
        GRAVE,
        "Nothing like the recipes that these limits allow was measured. Loosen the limits, run experiments there, or "
        "let recipes extrapolate.",
    ),
    "unreachable": Wording(GRAVE, "No recipe meets the goal with a {chance:percent} chance."),
    "binds_at_least": Wording(GRAVE, _SURE + "at least {low}."),
    "binds_at_most": Wording(GRAVE, _SURE + "at most {high}."),
    "binds_between": Wording(GRAVE, _SURE + "{low} to {high}."),
    "binds_price": Wording(GRAVE, _BINDS + "has {low}."),
    "binds_together": Wording(
        GRAVE,
        "Each requirement can be met, but all together only with a {reached:.0%} chance. {name:name} is the tightest.",
    ),
    "space_filling": Wording(
        CHANGE, "There is too little to learn from yet, so the runs fill the allowed region evenly."
    ),
    "pending_incomplete": Wording(CHANGE, "Not counted, for want of an input's value: {rows:count run} under way."),
    "candidates_incomplete": Wording(CHANGE, _LEFT_OUT + "with a gap or an unusable value."),
    "candidates_excluded": Wording(CHANGE, _LEFT_OUT + "outside the goal's limits."),
    "candidates_started": Wording(CHANGE, _LEFT_OUT + "already under way."),
    "runs_added": Wording(DETAIL, "The table has {rows:count row} more, from a run sheet."),
    "runs_known": Wording(CHANGE, "Left out of the run sheet, as the table had them already: {rows:count row}."),
    "of_run_sheet": Wording(DETAIL, "Run sheet: {note}"),
    "run_promising": Wording(DETAIL, "Promising: likely among the best. Its chance of a new best is {chance:odds}."),
    "run_unexplored": Wording(DETAIL, "Unexplored: little is known here. Its chance of a new best is {chance:odds}."),
    "run_telling": Wording(DETAIL, "Unexplored: it teaches the model most about the rest."),
    "run_spread": Wording(DETAIL, "Unexplored: it lies away from the other runs."),
}
