"""Inputs that give the target away: by restating it, by adding up to it, or by being measured along with it."""

import re
from collections.abc import Iterator

import numpy as np

from swarmfit.analysis import leaks
from swarmfit.notes import Note, note
from swarmfit.study.checks.check import Check, Kind
from swarmfit.study.checks.evidence import Evidence

PREDICTION = re.compile(r"(?<![a-z])(pred(ict(ed|ion)?)?|fitted|estimated?|hat)(?![a-z])|预测", re.IGNORECASE)
MOST_FELLOWS = 4
# Held-out R2 at which a column follows from the earlier inputs at all, and at which it plainly does.
SOMEWHAT, PLAINLY = 0.15, 0.75
# The rank correlation with the target at which a column may stand in for it.
CLOSE = 0.8
# Nothing is asked about a column unless it cuts the quick model's RMSE to this share.
WORTH_ASKING = 0.8


def leak_checks(evidence: Evidence, inputs: list[str], is_series: bool) -> list[Check]:
    """Each look is taken without the columns that an earlier one switched off."""
    found: list[Check] = []
    for look in (_restated, _formulas, _predictions, _near_copies, _fellows):
        off = {name for check in found if check.starts_heeded for name in check.columns}
        left = [name for name in inputs if name not in off]
        for kind, columns, reason in look(evidence, left):
            # In a series every column drifts with the others, so none can be called an outcome from that alone.
            kind = "doubt" if is_series and reason.kind in ("follows_inputs", "near_copy") else kind
            errors = evidence.both_ways(columns, left)
            earlier = [check for check in found if set(check.columns) & set(columns)]
            if kind != "doubt" or (not earlier and errors[0] < WORTH_ASKING * errors[1]):
                found = [*(check for check in found if check not in earlier), Check(kind, columns, reason, errors)]
    return found


Findings = Iterator[tuple[Kind, tuple[str, ...], Note]]


def _numbers(evidence: Evidence, inputs: list[str]) -> list[str]:
    return [name for name in inputs if evidence.columns.kinds[name] == "number"]


def _restated(evidence: Evidence, inputs: list[str]) -> Findings:
    for name in inputs:
        kind = evidence.columns.kinds[name]
        if kind != "date" and leaks.restates(evidence[name], evidence.y, is_category=kind == "category"):
            # The first column, with nothing else to explain the target, is likelier the cause in an exact law.
            is_law = name == inputs[0] and evidence.explained(evidence.target, inputs[1:]) < SOMEWHAT
            yield "doubt" if is_law else "leak", (name,), note("restated", column=name, target=evidence.target)


def _formulas(evidence: Evidence, inputs: list[str]) -> Findings:
    # Columns with many gaps would leave too few whole rows to judge by.
    names = [name for name in _numbers(evidence, inputs) if np.mean(np.isnan(evidence[name])) < 0.2]
    while names and (whole := ~np.isnan(x := evidence.x(names)).any(axis=1)).any():
        places, factors = leaks.exact_parts(x[whole], evidence.y[whole])
        if not (parts := tuple(names[place] for place in places)):
            return
        # A sum, a difference, a mean or a change of units is bookkeeping. Any other formula may be the law sought.
        if np.ptp(np.abs(factors)) >= 0.01 * np.abs(factors).max():
            yield "formula", parts, note("exact_line", target=evidence.target, columns=parts)
            return
        is_sum = np.allclose(factors, 1, atol=0.01) and len(parts) > 1
        yield "leak", parts, note("exact_sum" if is_sum else "exactly_given", target=evidence.target, columns=parts)
        names = [name for name in names if name not in parts]  # a table can give its target away twice over


def _predictions(evidence: Evidence, inputs: list[str]) -> Findings:
    for name in filter(PREDICTION.search, _numbers(evidence, inputs)):
        if (score := leaks.score_as_prediction(evidence[name], evidence.y)) > 0:
            yield "leak", (name,), note("named_prediction", column=name, target=evidence.target, score=score)


def _near_copies(evidence: Evidence, inputs: list[str]) -> Findings:
    """An inlet temperature resembles the outlet's too. But it owes nothing to the other inputs, and a copy does."""
    scores = {name: leaks.score_as_prediction(evidence[name], evidence.y) for name in _numbers(evidence, inputs)}
    near = CLOSE if len(evidence.y) >= 20 else 0.98  # over a few rows, two rising columns can agree by luck
    others = [name for name in inputs if scores.get(name, 0) <= near]
    for name in (name for name in inputs if name not in others):
        reason = note("near_copy", column=name, target=evidence.target, score=scores[name])
        if _follows(evidence, name, others) >= 2 * SOMEWHAT:
            yield "target" if evidence.is_beside(name) else "leak", (name,), reason
        elif others and _stands_alone(evidence, name, others):
            yield "doubt", (name,), reason


def _stands_alone(evidence: Evidence, name: str, others: list[str]) -> bool:
    """Whether the other inputs add nothing to it."""
    together, alone = evidence.both_ways(others, [name])
    return together > 0.95 * alone


def _fellows(evidence: Evidence, inputs: list[str]) -> Findings:
    """A fellow outcome stands beside the target, and is itself explained by the inputs that come before."""
    order = [name for name in evidence.columns.kinds if name in inputs or name == evidence.target]
    place, target = order.index(evidence.target), evidence.target
    before, after = order[:place], order[place + 1 :]
    if twins := _with_the_same_gaps(evidence, order):
        yield "target", twins, note("same_gaps", columns=twins, target=target)
        return
    earlier, shares = before, {}
    for size in range(min(MOST_FELLOWS, len(before) - 1), 0, -1):
        found = {}
        for name in before[-size:]:
            if not (share := _follows(evidence, name, before[:-size])):
                break
            found[name] = share
        if len(found) == size and not any(_is_derived(evidence, name, before[: before.index(name)]) for name in found):
            earlier, shares = before[:-size], found
            break
    later = {name: share for name in after[:MOST_FELLOWS] if (share := _follows(evidence, name, earlier))}

    sure = [*(name for name, share in shares.items() if _is_outcome(evidence, name, share, earlier)), *later]
    # A target that nothing explains has no fellows.
    if sure and (len(after) <= len(before) or not later) and evidence.explained(target, inputs) > 0.05:
        columns = (*shares, *later) if len(sure) > len(later) else tuple(later)
        yield "target", columns, note("follows_inputs", columns=columns, target=target)
    beside = [*before[-1:], *after[:1]] if len(before) > 1 else []
    doubted = [name for name in beside if evidence.is_measured(name) and evidence.agreement(name) >= CLOSE]
    causes = [name for name in earlier if name not in doubted]
    doubted = [
        name for name in doubted if evidence.explained(name, causes) > 0.05 or _stands_alone(evidence, name, causes)
    ]
    for name in dict.fromkeys([*shares, *doubted]):
        yield "doubt", (name,), note("beside_target", column=name, target=target)


def _follows(evidence: Evidence, name: str, earlier: list[str]) -> float:
    """The share of it that the earlier inputs explain; 0 if that is chance, arithmetic, or just their way."""
    if not earlier or not evidence.is_measured(name):
        return 0.0
    share, values = evidence.explained(name, earlier), evidence[name]
    if share < max(SOMEWHAT, 7 / len(values)):
        return 0.0
    return (
        0.0
        if _is_derived(evidence, name, earlier) or share < evidence.usual_dependence(tuple(earlier)) + 0.2
        else share
    )


def _is_derived(evidence: Evidence, name: str, earlier: list[str]) -> bool:
    """With blanks as unknown, or as none."""
    x, values = evidence.x(_numbers(evidence, earlier)), evidence[name]
    whole = ~np.isnan(x).any(axis=1) & ~np.isnan(values)
    return leaks.is_derived(x[whole], values[whole]) or (
        not whole.all() and leaks.is_derived(np.nan_to_num(x), np.nan_to_num(values))
    )


def _is_outcome(evidence: Evidence, name: str, share: float, earlier: list[str]) -> bool:
    """An input may follow one other, as two temperatures do. An outcome answers to several, or as the target does."""
    singly = max((evidence.explained(name, [other]) for other in earlier[:12]), default=0.0)
    if _stem(name) == _stem(evidence.target) or (
        singly < 0.8 * share and share >= (PLAINLY if evidence.agreement(name) < 0.5 else 2 * SOMEWHAT)
    ):
        return True
    like_target = abs(evidence.explained(evidence.target, earlier) - share) < 0.25
    return len(earlier) > 1 and like_target and (evidence.agreement(name) >= CLOSE or share >= PLAINLY)


def _stem(name: str) -> str:
    return re.split(r"[_ ]", re.sub(r"\W*\d+$|\s*[(\[].*", "", name).lower())[-1]


def _with_the_same_gaps(evidence: Evidence, order: list[str]) -> tuple[str, ...]:
    """Rows still to be measured lack every outcome."""
    values, numbers = evidence.columns.values, _numbers(evidence, order)
    gaps = np.isnan(values[evidence.target])
    group = [name for name in numbers if np.array_equal(np.isnan(values[name]), gaps)] if gaps.any() else []
    is_last = 1 < len(group) <= min(MOST_FELLOWS, len(numbers) / 2) and group == numbers[-len(group) :]
    return tuple(name for name in group if is_last and name != evidence.target)
