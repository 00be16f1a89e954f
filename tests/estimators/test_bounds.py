"""Whatever bounds the user sets hold for every model that predicts, and are the bounds that are reported."""

import numpy as np
import pandas as pd
import pytest

from swarmfit import BSALSSVM, PSOGPR
from swarmfit.data.examples import reference_problem
from swarmfit.errors import InputError
from swarmfit.jobs.tracker import Tracker
from swarmfit.study.checks.suggest import suggest
from swarmfit.study.planning import plan
from swarmfit.study.running import execute
from swarmfit.study.source import Source
from swarmfit.study.spec import Study

RANDOM = np.random.default_rng(0)
X = pd.DataFrame(RANDOM.uniform(-1, 1, (160, 4)), columns=list("abcd"))
# Smooth, and alike in all inputs: one long length scale suits it best.
Y = X.sum(axis=1) + 0.2 * (X**2).sum(axis=1) + RANDOM.normal(0, 0.1, 160)
CAP = (-2.0, float(np.log10(0.5)))
SHORT = {"population": 6, "generations": 3, "n_jobs": 1}


def log_lengths(model):
    """One row for each kernel of each member, and a column for each input that the kernels read."""
    members = model.predictor.response.members
    return np.log10(
        [each.form.lengths(each.vector, term) for each in members for term in range(len(each.form.kernels))]
    )


def within(values, bounds):
    return bool(np.all((np.asarray(values) >= bounds[0] - 1e-9) & (np.asarray(values) <= bounds[1] + 1e-9)))


def reported(model, name):
    return [found for found in model.report_.found if found.dimension.name == name]


@pytest.mark.parametrize(
    "settings",
    [
        {"preset": "accurate"},
        {"preset": "fast"},
        {"preset": "classic"},
        {"preset": "fast", "per_input": False},
        {"preset": "fast", "fitness": "mae"},
    ],
    ids=str,
)
def test_a_cap_on_each_length_scale_holds_in_every_member(settings):
    model = PSOGPR(bounds={f"length_scale:{name}": CAP for name in X}, **settings, **SHORT).fit(X, Y)
    assert within(log_lengths(model.models_[0]), CAP)
    assert {(each.dimension.low, each.dimension.high) for each in reported(model, "length_scale")} == {CAP}


@pytest.mark.parametrize("preset", ["accurate", "fast", "classic"])
@pytest.mark.parametrize("per_input", [None, True])
@pytest.mark.parametrize("keys", [["sig2"], [f"sig2:{name}" for name in X]], ids=["all", "each"])
def test_a_cap_on_sig2_holds_for_every_width(preset, per_input, keys):
    model = BSALSSVM(preset, per_input=per_input, bounds=dict.fromkeys(keys, CAP), **SHORT).fit(X, np.sin(3 * X.a))
    widths = 2 * log_lengths(model.models_[0])
    assert within(widths, CAP)
    for dimension, value in reported(model, "sig2"):
        assert (dimension.low, dimension.high) == CAP
        used = widths[0, X.columns.get_loc(dimension.column)] if dimension.column else widths.mean()
        assert value == pytest.approx(used)


@pytest.mark.parametrize("kind", [PSOGPR, BSALSSVM])
def test_the_other_parameters_keep_to_their_bounds(kind):
    bounds = {"trend": (-4, -3), "alpha": (-1.5, -1), "bend:a": (1, 1.5), "power": (0.2, 0.3)}
    bounds |= {"gam": (0, 0.5)} if kind is BSALSSVM else {"noise": (-0.5, 0), "signal": (0, 0)}
    form = {"kernel": "rational_quadratic", "trend": True, "warp_inputs": True, "target_transform": "boxcox"}
    model = kind("fast", bounds=bounds, **form, **SHORT).fit(X, Y + 9)
    found = {dimension.key: (dimension, value) for dimension, value in model.report_.found}
    for key, ends in bounds.items():
        dimension, value = found[key]
        assert (dimension.low, dimension.high) == ends
        assert within(value, ends), key


@pytest.mark.parametrize(("kind", "name", "power"), [(PSOGPR, "length_scale", 1), (BSALSSVM, "sig2", 2)])
def test_bounds_that_no_shared_scale_can_meet_rule_it_out(kind, name, power):
    bounds = {f"{name}:a": (-1, -0.5), f"{name}:b": (1, 2)}
    lengths = power * log_lengths(kind("fast", bounds=bounds, **SHORT).fit(X, Y).models_[0])
    assert within(lengths[:, 0], (-1, -0.5))
    assert within(lengths[:, 1], (1, 2))
    with pytest.raises(InputError, match="do not overlap"):
        kind("fast", per_input=False, bounds=bounds, **SHORT).fit(X, Y)


def test_an_input_with_a_capped_length_scale_is_not_sifted_out():
    x = np.random.default_rng(1).uniform(-1, 1, (120, 18))
    model = PSOGPR("fast", bounds={"length_scale:x9": (0, 1)}, **SHORT).fit(x, np.sin(3 * x[:, 0]) + 0.05 * Y[:120])
    for member in model.report_.members:
        assert {0, 9} <= set(member.form.columns) < set(range(18))


def test_bounds_hold_once_the_test_rows_are_taken_in():
    source = Source("reference", reference_problem(160))
    study = Study(data=suggest(source)).with_both_models(preset="fast", per_input=True)
    study = study.with_model("gpr", bounds={f"length_scale:{name}": CAP for name in study.data.inputs})
    study = study.with_model("lssvm", preset="accurate", bounds={"sig2": (2 * CAP[0], 2 * CAP[1])})
    tracker = Tracker(source, study, plan(source, study, []), 1)
    execute(source, tracker.missing, 1, tracker.hear)
    for method in study.models:
        model = tracker.results.model(method)
        assert len(model.seen) == 160
        assert within(log_lengths(model), CAP)


def test_a_bound_that_could_reach_nothing_is_refused():
    with pytest.raises(InputError, match="All inputs share 'gam'"):
        BSALSSVM(bounds={"gam:a": (0, 1)}).fit(X, Y)
