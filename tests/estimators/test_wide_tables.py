"""Tables with many inputs, of which few may matter."""

import numpy as np
import pytest
from sklearn.neighbors import NearestNeighbors

import swarmfit
from swarmfit import BSALSSVM, PSOGPR
from swarmfit.analysis.effects import main_effects
from swarmfit.models.form import Form, Rows
from swarmfit.models.neighbours import NEIGHBOURS, NeighbourPosterior
from swarmfit.models.solver import condition


def wavy(rows, inputs, seed=0):
    random = np.random.default_rng(seed)
    x = random.uniform(0, 10, (rows, inputs))
    return x, 5 * np.sin(x[:, 0]) + 0.3 * x[:, 1] * x[:, 2] + random.normal(0, 0.5, rows)


def test_main_effects_tell_a_wavy_input_from_a_smooth_one_and_from_noise():
    waves = main_effects(*wavy(400, 40))
    assert waves[0] >= 4
    assert waves[1:3].all()
    assert not waves[3:].any()
    assert not main_effects(np.ones((30, 2)), np.ones(30)).any()


@pytest.mark.parametrize("kind", [PSOGPR, BSALSSVM])
def test_three_inputs_are_found_among_sixty_and_the_model_saves(kind, tmp_path):
    new, actual = wavy(1000, 60, seed=1)
    model = kind("fast").fit(*wavy(400, 60))
    predicted, (low, high) = model.predict(new), model.predict_interval(new).T
    assert np.sqrt(np.mean((predicted - actual) ** 2)) < 0.65
    assert 0.9 < np.mean((low <= actual) & (actual <= high)) < 0.99
    assert any("curved effect is fitted to 'x0', 'x1'" in note for note in model.notes_)
    model.save(tmp_path / "wide.swarmfit")
    assert np.array_equal(swarmfit.load(tmp_path / "wide.swarmfit").predict(new), predicted)


def test_many_small_effects_are_all_kept():
    random = np.random.default_rng(0)
    x = random.normal(size=(1400, 30))
    y = x @ random.choice([-1, 1], 30) + random.normal(size=1400)
    assert np.std(PSOGPR("fast").fit(x[:400], y[:400]).predict(x[400:]) - y[400:]) < 1.1


def test_neighbours_in_many_dimensions_are_scikit_learns():
    x, y = wavy(600, 30)
    form, vector, rows = Form(30, per_input=False, bias=True), np.array([1.2, 0.0, -1.0]), Rows(x[5:], y[5:])
    nearest = NearestNeighbors(n_neighbors=NEIGHBOURS).fit(rows.x).kneighbors(x[:5], return_distance=False)
    expected = [condition(form, vector, rows.take(near)).mean(x[[row]])[0] for row, near in enumerate(nearest)]
    assert NeighbourPosterior(form, vector, rows).mean(x[:5]) == pytest.approx(expected)
