"""The next experiments."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist, pdist
from scipy.stats import qmc

from swarmfit import BSALSSVM, PSOGPR, InputError
from swarmfit.use.design.runs.choosing import most_telling
from tests.design.problems import INPUTS, PRICES, fitted, flow, quick, strength, table

pytestmark = pytest.mark.filterwarnings("ignore:.*(fill the allowed region|Left out of the candidates)")


def hills(rows):
    """A low broad hill, and a high narrow one."""
    x = np.asarray(rows[["a", "b"]])
    return np.exp(-np.sum((x - 0.25) ** 2, axis=1) / 0.1) + 1.6 * np.exp(-np.sum((x - 0.8) ** 2, axis=1) / 0.04)


def scattered(count, seed):
    return pd.DataFrame(np.random.default_rng(seed).uniform(size=(count, 2)), columns=["a", "b"])


MISSES = pytest.mark.xfail(strict=True, reason="in two campaigns of three, 16 runs do not reach the narrow hill's top")


@pytest.mark.parametrize("kind", [pytest.param(PSOGPR, marks=MISSES), BSALSSVM])
def test_a_campaign_finds_more_than_chance_does(kind):
    ours, theirs = [], []
    for seed in range(3):
        rows = scattered(10, seed)
        for _ in range(4):
            batch = (
                kind("fast", n_jobs=1)
                .fit(rows, hills(rows))
                .suggest(4, maximize="y", bounds={"a": (0, 1), "b": (0, 1)})
            )
            rows = pd.concat([rows, batch[["a", "b"]]], ignore_index=True)
        ours.append(hills(rows).max())
        theirs.append(hills(scattered(26, seed)).max())
    assert np.median(ours) > 1.55 > np.median(theirs)


def test_a_batch_is_chosen_together_and_keeps_away_from_runs_under_way():
    model, grid = quick(rows := scattered(14, 1), hills(rows)), scattered(4000, 9)
    first = model.suggest(4, candidates=grid, maximize="y")[["a", "b"]]
    mean, std = model.predict(grid, return_std=True)
    assert pdist(first).min() > 0.04 > pdist(grid.iloc[np.argsort(-mean - std)[:4]]).min()
    second = model.suggest(4, candidates=grid, maximize="y", pending=first)[["a", "b"]]
    assert cdist(first, second).min() > 0.03


def test_candidates_keep_their_index_and_cells_and_the_goals_limits():
    listed = table(200, seed=5)[INPUTS].set_axis([f"run {i}" for i in range(200)]).assign(shelf=np.arange(200))
    listed.iloc[:5, 0] = np.nan
    with pytest.warns(UserWarning, match="Left out") as said:
        batch = fitted().suggest(6, candidates=listed, maximize="strength", bounds={"heat": (None, 150)})
    assert ["5 rows with a gap" in str(each.message) for each in said] == [True, False]
    pd.testing.assert_frame_equal(batch[listed.columns], listed.loc[batch.index])
    assert (batch["heat"] <= 150).all()
    assert strength(listed.query("heat <= 150")).idxmax() in batch.index
    assert batch["Reason"].iloc[0].startswith("Promising")


def test_an_untried_level_among_the_candidates_is_explored():
    rows = table(25)
    listed = pd.concat([rows.nsmallest(20, "strength"), rows.nlargest(1, "strength").assign(agent="new")])[INPUTS]
    (chosen,) = fitted(count=25).suggest(1, candidates=listed, maximize="strength").to_dict("records")
    assert chosen["agent"] == "new"
    assert "new category" in chosen["Caution"]


def test_several_targets_and_prices_steer_the_batch():
    model = fitted(targets=("strength", "flow"))
    batch = model.suggest(4, minimize=PRICES, require={"strength": (22, None), "flow": (8, None)}, steps={"heat": 10})
    assert ((strength(batch) > 20.5) & (flow(batch) > 6.5) & (batch["heat"] % 10 == 0)).all()
    assert batch["Cost"].min() < 11
    assert batch.attrs["to_gain"] > 0
    front = model.suggest(6, maximize=["strength", "flow"])
    assert strength(front).max() > 29
    assert flow(front).max() > 22


def test_with_no_aim_the_batch_goes_where_nothing_was_measured():
    rows = scattered(60, 2).query("a < 0.5 or b < 0.5")
    model = quick(rows, np.sin(7 * rows["a"]) * np.cos(6 * rows["b"]))
    batch = model.suggest(3)
    assert batch.loc[0, ["a", "b"]].min() > 0.6
    assert pdist(batch[["a", "b"]]).min() > 0.1
    assert batch["Reason"].str.startswith("Unexplored").all()


def test_the_most_telling_runs_are_those_of_refitting_by_brute_force():
    x, noise = np.random.default_rng(0).uniform(size=(25, 2)), np.full(25, 0.05)
    prior, chosen = np.exp(-cdist(x, x, "sqeuclidean") / 0.1), [0, 1]

    def left(runs):
        return np.trace(
            (
                prior
                - prior[:, runs] @ np.linalg.solve(prior[np.ix_(runs, runs)] + 0.05 * np.eye(len(runs)), prior[runs])
            )[2:, 2:]
        )

    for _ in range(4):
        chosen.append(min(set(range(25)) - set(chosen), key=lambda run: left([*chosen, run])))
    assert most_telling([prior], [noise], np.ones((25, 25)), 2, 4) == chosen[2:]


def test_a_large_batch_is_all_different():
    assert not fitted().suggest(150, maximize="strength")[INPUTS].duplicated().any()


def test_before_any_fit_the_runs_fill_the_space_better_than_a_latin_hypercube():
    runs = PSOGPR().suggest(
        12, bounds=dict.fromkeys("abc", (0, 1)), allowed={"agent": ["A", "B", "C"]}, fixed={"age": 28}
    )
    x = runs[list("abc")].to_numpy()
    theirs = [pdist(qmc.LatinHypercube(3, rng=seed).random(12)).min() for seed in range(20)]
    assert pdist(x).min() > np.median(theirs)
    assert np.diff(np.sort(np.vstack([x, [0] * 3, [1] * 3]), axis=0), axis=0).max() < 0.3
    assert runs["agent"].value_counts().min() >= 3
    assert (runs["age"] == 28).all()


def test_too_few_rows_give_runs_far_from_them():
    rows = scattered(4, 0) / 3
    with pytest.warns(UserWarning, match="too little to learn from"):
        batch = quick(rows, hills(rows)).suggest(3, maximize="y", bounds={"a": (0, 1), "b": (0, 1)})
    assert cdist(batch[["a", "b"]], rows).min() > 0.25


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        ({"candidates": table(9)[["binder", "water"]]}, "no values of 'heat' and 'agent'"),
        ({"candidates": table(3)}, "Only 3 of the candidates"),
        ({"candidates": table(9), "fixed": {"heat": 1}}, "9 rows outside the goal's limits"),
        ({"fixed": {"heat": 150, "water": 1, "binder": 2}}, "only 3 different runs"),
    ],
)
def test_a_batch_that_cannot_be_chosen_is_refused_with_its_cause(asked, cause):
    with pytest.raises(InputError, match=cause):
        fitted().suggest(4, maximize="strength", **asked)


def test_a_start_needs_every_inputs_range():
    with pytest.raises(InputError, match="'b' needs both bounds"):
        PSOGPR().suggest(4, bounds={"a": (0, 1), "b": (0, None)})


def test_an_allowed_level_that_was_never_measured_is_for_experiments_and_not_for_recipes():
    goal = {"maximize": "strength", "allowed": {"agent": ["A", "new"]}}
    with pytest.warns(UserWarning, match="though never measured: 'new'"):
        assert "new" in set(fitted().suggest(3, **goal)["agent"])
    with pytest.warns(UserWarning, match="Left out of the recipes"):
        assert set(fitted().design(**goal)["agent"]) == {"A"}
    with pytest.raises(InputError, match="No allowed level of 'agent' was measured"):
        fitted().design(maximize="strength", allowed={"agent": ["new"]})


def test_results_taken_in_by_an_update_count_as_measured():
    rows = scattered(30, 0) / 2
    new = pd.DataFrame({"a": [0.8], "b": [0.75]})
    model = quick(rows, hills(rows)).update(new, hills(new))
    best = model.design(1, maximize="y")
    assert best.attrs["best_measured"] == pytest.approx({"a": 0.8, "b": 0.75, "y": hills(new)[0]})
    assert best.loc[0, "a"] > 0.5
