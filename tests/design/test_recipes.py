"""The best recipes, against the truth that made the rows."""

import warnings
from datetime import timedelta

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import linprog
from scipy.spatial.distance import pdist
from scipy.special import ndtr, ndtri

from swarmfit import InputError, load
from swarmfit.estimators.regressors import Baseline
from tests.design.problems import INPUTS, NOISE, PRICES, fitted, flow, quick, strength, table

CHEAPEST = {"minimize": PRICES, "require": {"strength": (22, None)}}
BOTH = ("strength", "flow")


@pytest.mark.parametrize("kind", ["gpr", "lssvm"])
def test_the_cheapest_recipes_keep_their_promise_and_cost_little_more_than_the_truths(kind):
    recipes = (model := fitted(kind)).design(**CHEAPEST)
    predictions = ["Predicted strength", "Lower 95%", "Upper 95%", "Chance of at least 22", "Caution", "Cost"]
    assert list(recipes) == [*INPUTS, *predictions]
    assert recipes["Predicted strength"].to_numpy() == pytest.approx(model.predict(recipes))
    assert recipes[["Lower 95%", "Upper 95%"]].to_numpy() == pytest.approx(model.predict_interval(recipes))
    assert (recipes["Chance of at least 22"] >= 0.9).all()
    assert ndtr((strength(recipes) - 22) / NOISE).mean() > 0.85

    grid = pd.DataFrame({"heat": np.arange(100, 201), "water": 0.4, "agent": "B", "binder": 0.0})
    least = (3 * (22 + ndtri(0.9) * NOISE - strength(grid)) / 10 + 0.02 * grid["heat"] + 1).min()
    assert recipes["Cost"].is_monotonic_increasing
    assert recipes["Cost"].iloc[0] < 1.1 * least
    assert recipes["Cost"].iloc[0] < recipes.attrs["best_measured"]["Cost"]
    assert (
        pdist(pd.get_dummies(recipes[INPUTS]).astype(float) / [2, 1.2, 100, *[1] * recipes["agent"].nunique()]).min()
        > 0.15
    )


def test_the_best_measured_row_is_the_tables_own_and_a_saved_model_gives_the_same(tmp_path):
    rows, goal = table(), {"maximize": "flow", "require": {"strength": (20, None)}, "allowed": {"agent": ["A", "B"]}}
    recipes = fitted(targets=BOTH).design(2, **goal)
    best = rows[(rows["strength"] >= 20) & (rows["agent"] != "C")].nlargest(1, "flow").iloc[0].to_dict()
    assert recipes.attrs["best_measured"] == pytest.approx(best)
    fitted(targets=BOTH).save(tmp_path / "model")
    pd.testing.assert_frame_equal(load(tmp_path / "model").design(2, **goal), recipes)


def test_the_chance_is_of_meeting_every_requirement_at_once():
    recipes = fitted(targets=BOTH).design(
        3, minimize=PRICES, require={"strength": (22, None), "flow": (8, 11)}, chance=0.8
    )
    each = recipes[["Chance of at least 22", "Chance of 8 to 11 (flow)"]]
    assert (recipes["Chance of all"] >= 0.8).all()
    assert (recipes["Chance of all"] <= each.min(axis=1) + 1e-3).all()
    assert flow(recipes).between(8, 11).all()


@pytest.mark.parametrize(
    ("goal", "holds"),
    [
        ({"maximize": "strength"}, lambda best: strength(best) > 32),
        ({"minimize": "strength"}, lambda best: strength(best) < 2),
        ({"hit": {"strength": 17}}, lambda best: abs(strength(best) - 17) < 0.7),
        ({"require": {"strength": (15, 19)}}, lambda best: abs(strength(best) - 17) < 0.7),
        ({"minimize": "binder", "require": {"strength": (22, None)}}, lambda best: best["binder"] < 2.05),
        (
            {"maximize": "strength", "prices": {"Cost": PRICES}, "require": {"Cost": (None, 10)}},
            lambda best: best["Cost"].between(9.9, 10),
        ),
    ],
)
def test_each_kind_of_aim(goal, holds):
    assert holds(fitted().design(1, **goal)).all()


def test_no_goal_raises_the_target_and_says_so():
    with pytest.warns(UserWarning, match="'strength' is raised"):
        assert strength(fitted().design(1)).iloc[0] > 32


def test_two_aims_give_a_front_near_the_true_one():
    front = fitted().design(9, minimize=PRICES, maximize="strength", fixed={"agent": "B", "water": 0.5})
    front = front.sort_values("Cost")
    assert len(front) == 9
    assert front["Predicted strength"].is_monotonic_increasing
    assert np.ptp(front["Cost"]) > 5
    heat = np.arange(100, 201)
    for cost, reached in zip(front["Cost"], strength(front), strict=True):
        binder = np.minimum((cost - 1 - 0.02 * heat) / 3, 3)
        possible = strength(pd.DataFrame({"binder": binder, "heat": heat, "agent": "B", "water": 0.5}))[binder >= 1]
        assert reached > possible.max() - 1


def test_three_aims_give_recipes_that_none_of_the_others_beats():
    found = fitted(targets=BOTH).design(6, minimize=PRICES, maximize=["strength", "flow"])
    losses = found[["Cost", "Predicted strength", "Predicted flow"]].to_numpy() * [1, -1, -1]
    assert len(found) == 6
    assert not (losses[:, None] < losses).all(axis=2).any()


def test_limits_hold_exactly_after_rounding():
    limits = [({"water": 1, "binder": -0.45}, 0, None), ({"binder": 1, "heat": 0.01}, None, 3.9)]
    recipes = fitted().design(
        8,
        maximize="strength",
        steps={"binder": 0.15, "heat": 5},
        bounds={"heat": (112, 147)},
        constraints=limits,
        allowed={"agent": ["A", "B"]},
    )
    assert len(recipes) == 8
    assert set(recipes["binder"]) <= {round(0.15 * k, 2) for k in range(30)}
    assert set(recipes["heat"]) <= set(range(115, 146, 5))
    assert (recipes["water"] - 0.45 * recipes["binder"] >= -1e-12).all()
    assert (recipes["binder"] + 0.01 * recipes["heat"] <= 3.9 + 1e-12).all()
    assert set(recipes["agent"]) <= {"A", "B"}


@pytest.mark.parametrize("steps", [{}, {"binder": 0.25}])
def test_an_equality_that_round_values_cannot_meet_still_holds(steps):
    volume = {"binder": 1 / 3.15, "water": 1 / 0.997}
    recipes = fitted().design(maximize="strength", steps=steps, constraints=[(volume, 1.7, 1.7)])
    assert recipes[list(volume)].to_numpy() @ list(volume.values()) == pytest.approx(np.full(5, 1.7), abs=1e-11)


def test_steps_that_leave_few_recipes_are_all_found():
    with pytest.warns(UserWarning, match="found 3 distinct recipes"):
        recipes = fitted().design(
            maximize="strength",
            steps={"binder": 0.01},
            fixed={"agent": "A", "water": 1},
            constraints=[({"binder": 3700, "heat": -47}, 0, 0)],
            extrapolate=True,
        )
    assert sorted(recipes["heat"]) == [111, 148, 185]


@pytest.fixture(scope="module")
def mixture():
    random = np.random.default_rng(1)
    rows = pd.DataFrame(100 * random.dirichlet([2, 2, 2, 2], 90), columns=list("abcd")).round(1)
    rows["time"] = random.uniform(1, 9, 90)
    return rows, quick(rows, rows[list("abcd")] @ [0.9, 0.5, 0.3, 0.1] + random.normal(0, 0.3, 90))


def test_a_mixture_is_found_and_kept_and_the_optimum_is_the_linear_programs(mixture):
    (rows, model), prices = mixture, {"a": 5, "b": 2, "c": 1.5, "d": 0.3}
    recipes = model.design(minimize=prices, require={"y": (55, None)}, steps={"a": 1, "b": 0.5})
    assert recipes[list("abcd")].sum(axis=1).to_numpy() == pytest.approx(np.full(5, 100), abs=1e-10)
    assert "add up to 100" in recipes.attrs["notes"][0]
    bounds = [(rows[name].min(), rows[name].max()) for name in "abcd"]
    least = linprog(list(prices.values()), [[-0.9, -0.5, -0.3, -0.1]], [-55.4], [[1] * 4], [100], bounds).fun
    assert recipes["Cost"].iloc[0] == pytest.approx(least, rel=0.03)


def test_a_mixture_can_be_let_go_and_is_named_when_it_is_in_the_way(mixture):
    _, model = mixture
    assert model.design(1, minimize={"a": 1, "b": 1, "c": 1, "d": 1}, mixture=False)["Cost"].iloc[0] < 95
    with pytest.raises(InputError, match=r"a \+ b \+ c \+ d is 100.*mixture to false"):
        model.design(maximize="y", fixed={"a": 60, "b": 50})


def test_recipes_keep_to_combinations_that_were_measured_unless_let_go():
    random = np.random.default_rng(2)
    rows = pd.DataFrame({"a": (a := random.uniform(0, 1, 80)), "b": a + random.normal(0, 0.03, 80)})
    model = quick(rows, a + random.normal(0, 0.02, 80))
    goal = {"minimize": {"b": 1}, "require": {"y": (0.7, None)}, "bounds": {"b": (-1, 2)}}
    with pytest.warns(UserWarning, match="go beyond the data"):
        kept = model.design(**goal)
    assert (kept["a"] - kept["b"]).abs().max() < 0.12
    assert (kept["Caution"] == "").all()
    with pytest.warns(UserWarning, match="Outside the training data"):
        assert model.design(1, extrapolate=True, **goal)["b"].iloc[0] < 0.5


def test_recipes_stay_out_of_a_hole_in_the_data():
    random = np.random.default_rng(3)
    rows = pd.DataFrame(random.uniform(-1, 1, (400, 2)), columns=["a", "b"]).query("a**2 + b**2 > 0.5")
    model = quick(rows, -(rows**2).sum(axis=1) + random.normal(0, 0.02, len(rows)))
    assert np.hypot(*model.design(1, maximize="y")[["a", "b"]].iloc[0]) > 0.35
    with pytest.raises(InputError, match="Nothing like the recipes"):
        model.design(maximize="y", bounds={"a": (-0.1, 0.1), "b": (-0.1, 0.1)})


def test_an_impossible_goal_says_which_requirement_binds_and_how_near_one_can_get():
    with pytest.raises(InputError, match=r"binds is 'strength'.*at least 60.*90% chance of at least 3\d\.\d") as raised:
        fitted(targets=BOTH).design(require={"flow": (None, 30), "strength": (60, None)}, minimize=PRICES)
    assert "'flow'" not in str(raised.value)
    assert strength(raised.value.nearest).iloc[0] > 32
    with pytest.raises(InputError, match=r"should be 20 to 20.1: .* chance of 1\d\.\d+ to 2\d"):
        fitted().design(require={"strength": (20, 20.1)})


@pytest.mark.parametrize(
    ("goal", "cause"),
    [
        ({"maximise": "strength"}, "no part 'maximise'"),
        ({"maximize": "strenght"}, "'strenght', but the model predicts 'strength'"),
        ({"minimize": {"sand": 1}}, "'sand' for an input"),
        ({"minimize": {"agent": 1}}, "a price for each level"),
        ({"maximize": "strength", "minimize": "strength"}, "two aims"),
        ({"require": {"strength": 50}}, "A range is"),
        ({"require": {"strength": (50, 40)}}, "range of 'strength' is empty"),
        ({"chance": 90}, "chance cannot be 90"),
        ({"fixed": {"agent": "D"}}, "one of '.', '.' and '.'"),
        ({"fixed": {"heat": "hot"}}, "'heat' cannot be 'hot'"),
        ({"fixed": {"heat": 120}, "bounds": {"heat": (130, 140)}}, "fixed at 120, but its bounds are 130 to 140"),
        ({"bounds": {"agent": (0, 1)}}, "is a category"),
        ({"allowed": {"heat": [120]}}, "is no category"),
        ({"bounds": {"heat": (121, 124)}, "steps": {"heat": 5}}, "No multiple of 5"),
        ({"constraints": [({"binder": 1}, None, None)]}, "a low end or a high one"),
        (
            {"constraints": [({"heat": 1}, 0, None), ({"water": 1, "binder": -0.1}, None, 0)]},
            "this: water ÷ binder is at most 0.1,",
        ),
        ({"n": 0}, "from 1 to 200"),
    ],
)
def test_a_goal_that_cannot_be_used_is_refused_with_its_cause(goal, cause):
    with pytest.raises(InputError, match=cause):
        fitted().design(**goal)


def test_every_kind_of_column_comes_back_as_the_model_takes_it():
    random = np.random.default_rng(4)
    rows = pd.DataFrame(
        {"x": random.uniform(size=70), "on": random.random(70) < 0.5, "code": random.choice([2, 7, 9], 70)}
    )
    rows["wait"] = pd.to_timedelta(random.uniform(1, 5, 70), unit="h")
    rows["day"] = pd.Timestamp("2024-01-01", tz="Europe/Berlin") + pd.to_timedelta(random.permutation(70), unit="D")
    y = rows["x"] + rows["on"] + (rows["code"] == 7) + rows["wait"] / pd.Timedelta("2h") + random.normal(0, 0.05, 70)
    rows = rows.assign(same=3.5, x=rows["x"].mask(rows.index < 4))
    model = quick(rows, y, categories=["code"], validation="random")
    with warnings.catch_warnings(record=True) as said:
        warnings.simplefilter("always")
        best = model.design(1, maximize="y", bounds={"wait": (None, timedelta(hours=4))})
    assert any("Not searched" in str(each.message) and "'day' and 'same'" in str(each.message) for each in said)
    assert best.loc[0, ["on", "code", "same", "day"]].tolist() == [True, 7, 3.5, rows["day"].max()]
    assert timedelta(hours=3.8) < best.loc[0, "wait"] <= timedelta(hours=4)
    assert model.predict(best) == pytest.approx(best["Predicted y"])


def test_models_that_cannot_design_say_why():
    rows = table(60)
    with pytest.raises(InputError, match="baseline"):
        Baseline().fit(rows[INPUTS], rows["strength"]).design()
    with pytest.raises(InputError, match="earlier rows"):
        quick(rows[["binder"]], rows["strength"], delay=1).design()
