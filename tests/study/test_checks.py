from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.ndimage import gaussian_filter1d

from swarmfit import read_table
from swarmfit.data.examples import reference_problem
from swarmfit.study.checks.suggest import suggest
from swarmfit.study.source import Source
from tests.study.tables import INNOCENT, LEAKING

TABLE = reference_problem(200)
RANDOM = np.random.default_rng(0)


def start(frame, target=None):
    source = Source("table", frame)
    data = suggest(source, target)
    return data, " ".join(str(check.note(data)) for check in source.checks[data.target])


def test_a_clean_table_has_no_findings():
    data, notes = start(TABLE)
    assert (data.target, data.inputs, data.validation, notes) == ("y", ("x1", "x2", "x3"), "random", "")


def test_identifiers_counters_and_constants_start_off():
    idle = {
        "n": range(1, 201),
        "Sample ID": RANDOM.permutation(900)[:200],
        "tag": [f"s{i}" for i in range(200)],
        "rig": 4,
    }
    data, _ = start(TABLE.assign(**idle, site=["a", "b"] * 100))
    assert (data.target, data.inputs) == ("y", ("x1", "x2", "x3", "site"))


def test_every_part_of_a_rounded_sum_starts_off_together():
    parts = pd.DataFrame(RANDOM.uniform(10, 90, (200, 3)), columns=["a", "b", "c"])
    data, notes = start(TABLE.join(parts.round(2)).assign(total=parts.sum(axis=1).round(2)))
    assert data.inputs == ("x1", "x2", "x3", "y")
    assert "exactly the sum of 'a', 'b' and 'c'. They are switched off." in notes


def test_a_near_copy_starts_off_and_a_cause_that_resembles_the_target_stays():
    data, notes = start(TABLE.assign(model_2=TABLE["y"] + 0.25 * RANDOM.normal(size=200)), "y")
    assert data.inputs == ("x1", "x2", "x3")
    assert "'model_2' is a near copy" in notes
    inlet = RANDOM.uniform(60, 120, 200)
    data, notes = start(TABLE.drop(columns="y").assign(inlet=inlet, outlet=inlet - TABLE["y"]))
    assert (data.inputs, notes) == (("x1", "x2", "x3", "inlet"), "")


def test_an_exact_law_stays_on_with_a_note_and_the_last_input_is_never_removed():
    data, notes = start(TABLE.assign(y=3 * TABLE["x1"] - 2 * TABLE["x2"]))
    assert data.inputs == ("x1", "x2", "x3")
    assert "exact linear function" in notes
    assert start(pd.DataFrame({"day": range(1, 31), "mass": RANDOM.random(30)}))[0].inputs == ("day",)


def test_each_remedy_can_be_undone():
    source = Source("table", TABLE.assign(copy=TABLE["y"], when=pd.date_range("2020-01-01", periods=200)))
    data = suggest(source, "y")
    assert [check.kind for check in source.checks["y"]] == ["time", "leak"]
    for check in source.checks["y"]:
        overruled = data.changed(**check.toggle(data))
        assert check.is_heeded(data)
        assert not check.is_heeded(overruled)
        assert overruled.changed(**check.toggle(overruled)) == data


def test_a_drifting_series_is_found_without_dates_and_a_sorted_design_is_not():
    drift = np.convolve(RANDOM.normal(size=229), np.ones(30) / 3, "valid")
    data, notes = start(TABLE.assign(y=TABLE["y"] + drift))
    assert data.validation == "time"
    assert "time order" in notes
    assert (
        start(TABLE.assign(y=TABLE["y"] + 3 * TABLE["x3"]).sort_values("x3", ignore_index=True))[0].validation
        == "random"
    )


def test_a_noise_free_curve_or_grid_is_no_time_series():
    a, b = (axis.ravel() for axis in np.meshgrid(np.linspace(0, 3, 15), np.linspace(0, 3, 15)))
    line = np.linspace(0, 9, 200)
    for columns in ({"a": a, "b": b, "y": np.sin(a) * np.exp(b / 3)}, {"a": line, "y": np.sin(line)}):
        assert start(pd.DataFrame(columns))[0].validation == "random"


@pytest.mark.parametrize(
    ("file", "given", "target", "off", "validation"),
    [
        ("data/bike_day.csv", None, "count", {"casual", "registered"}, "time"),
        ("files/fold_1.xlsx", None, "ks", {"ks_predict"}, "random"),
        ("data/power_plant.csv", None, "power_mw", set(), "random"),
        ("data/debutanizer.csv", None, "butane_content", set(), "time"),
        ("data/concrete.csv", None, "strength_mpa", set(), "groups"),
        ("data/energy.csv", "heating_load", "heating_load", {"cooling_load"}, "random"),
        ("files/ENB2012_data.xlsx", "Y1", "Y1", {"Y2"}, "random"),
        ("files/freight_gbk_train.csv", None, "公路货运量", {"铁路货运量", "货运量"}, "random"),
        ("data/yacht.csv", None, "residuary_resistance", set(), "groups"),
        ("files/two_header_rows.xlsx", None, "青霉素浓度", set(), "time"),
        ("files/auto-mpg.data", None, "column_1", {"column_9"}, "random"),
        ("lab/agnp.csv", None, "spectrum_score", set(), "random"),
        ("data/auto_mpg.csv", None, "mpg", {"car_name"}, "random"),
        ("data/mauna_loa_co2.csv", None, "co2_ppm", {"decimal_year"}, "time"),
        ("files/freight_gbk_train.csv", "货运量", "货运量", {"铁路货运量", "公路货运量"}, "random"),
    ],
)
def test_published_tables(shared, file, given, target, off, validation):
    frame = read_table(shared / file).frame
    data, _ = start(frame, given)
    assert (data.target, set(frame) - {target, *data.inputs}, data.validation) == (target, off, validation)


def test_a_table_sorted_by_its_target_is_no_series_but_a_growing_one_is():
    random = np.random.default_rng(1)
    noisy = TABLE.assign(y=TABLE["y"] + 2 * TABLE["y"].std() * random.normal(size=200))
    assert start(noisy.sort_values("y", ignore_index=True))[0].validation == "random"
    wear = TABLE.assign(x1=np.sin(np.arange(200) / 8), y=np.cumsum(random.exponential(size=200)))
    assert start(wear)[0].validation == "time"


@pytest.mark.parametrize(("other", "target"), [("winter_load", "summer_load"), ("Y1", "Y2")])
def test_a_fellow_target_starts_off(other, target):
    frame = TABLE.drop(columns="y").assign(**{other: 5 * TABLE["y"] ** 2 + RANDOM.normal(size=200), target: TABLE["y"]})
    assert start(frame)[0].inputs == ("x1", "x2", "x3")


def test_a_column_with_the_targets_gaps_starts_off():
    unknown = TABLE.index > 196
    frame = TABLE.drop(columns="y").assign(haul=(3 * TABLE["y"] ** 2).mask(unknown), y=TABLE["y"].mask(unknown))
    assert start(frame)[0].inputs == ("x1", "x2", "x3")


def test_a_copy_of_the_clock_and_names_that_seldom_repeat_start_off():
    names = [f"make {number}" for number in RANDOM.integers(150, size=200)]
    frame = TABLE.assign(day=pd.date_range("2020-01-01", periods=200), age=7.5 + np.arange(200) / 365, make=names)
    assert start(frame, "y")[0].inputs == ("x1", "x2", "x3", "day")


def switched_off(generators, draws):
    for generator, seed in product(generators, range(1000, 1000 + draws)):
        frame, leaks = generator(np.random.default_rng(seed))
        data, _ = start(frame.reset_index(drop=True), frame.columns[-1])
        yield set(frame) - {data.target, *data.inputs}, set(leaks)


def test_an_innocent_table_seldom_loses_an_input():
    assert np.mean([bool(off) for off, _ in switched_off(INNOCENT, 60)]) < 0.02


def test_a_leak_is_nearly_always_caught_and_nothing_goes_with_it():
    assert np.mean([off == leaks for off, leaks in switched_off(LEAKING, 60)]) > 0.95


def test_where_the_table_cannot_tell_the_user_is_asked_with_both_scores():
    specimen = RANDOM.normal(size=200)
    source = Source(
        "table", TABLE.drop(columns="y").assign(slump=specimen, flow=40 + 3 * specimen + RANDOM.normal(size=200))
    )
    data = suggest(source)
    (check,) = source.checks["flow"]
    assert "slump" in data.inputs
    assert str(check.question(data)).startswith("Will you know 'slump' before you measure 'flow'?")
    assert check.errors == pytest.approx((1, 10**0.5), rel=0.15)


def test_a_test_file_has_no_say_in_the_checks():
    leaky = TABLE.assign(w=np.r_[np.exp(TABLE["y"][:120]), RANDOM.normal(size=80)])
    assert "w" not in suggest(Source("two files", leaky, test_rows=80), "y").inputs


@pytest.mark.parametrize(
    "arrange",
    [
        lambda rows: rows.assign(y_sd=RANDOM.uniform(0.1, 0.3, 200)),
        lambda rows: rows.assign(fold=RANDOM.integers(2, size=200), Year=2000 + rows.index // 20),
        lambda rows: rows.assign(Quelle=1 + rows.index // 25),
        lambda rows: rows[["y", "x1", "x2", "x3"]],
    ],
    ids=["a spread", "a flag and a year", "a source's number", "the target first"],
)
def test_the_guess_at_the_target_passes_over_bookkeeping(arrange):
    assert start(arrange(TABLE))[0].target == "y"


def smooth_log(seed, rows=400):
    x = gaussian_filter1d(np.random.default_rng(seed).normal(size=(rows, 3)), 12, axis=0)
    return pd.DataFrame(x, columns=list("abc")).assign(y=np.sin(5 * x[:, 0]) + x[:, 1])


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("every", [1, 11])
def test_a_smooth_log_is_in_time_order_however_seldom_its_target_is_measured(seed, every):
    log = smooth_log(seed)
    assert start(log.assign(y=log["y"][::every]))[0].validation == "time"


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("told_by", ["nothing", "a reference", "a year and a rig"])
def test_stacked_studies_are_groups(seed, told_by):
    random = np.random.default_rng(seed)
    study = np.repeat(np.arange(12), random.integers(8, 40, 12))
    frame = reference_problem(len(study), seed)
    frame["y"] += random.normal(0, 3, 12)[study]
    if told_by == "a reference":
        frame.insert(0, "ref", random.permutation(12)[study])
    elif told_by != "nothing":
        frame = pd.DataFrame({"year": 1990 + 2 * study, "rig": random.random(12)[study]}).join(frame)
    source = Source("stack", frame)
    data = suggest(source, "y")
    dataset = source.dataset(data)
    assert data.validation == "groups"
    assert np.isin(study[dataset.test], study[dataset.train]).mean() <= (0.35 if told_by == "nothing" else 0)


@pytest.mark.parametrize("seed", range(3))
def test_a_design_listed_in_order_with_its_replicates_is_no_series(seed):
    random = np.random.default_rng(seed)
    grid = pd.MultiIndex.from_product([[1, 2, 4], [0.5, 1, 5, 10], [2, 4, 6], [6, 7, 8]], names=list("abcd")).to_frame()
    grid["y"] = 3 * grid["a"] + grid["b"] + random.normal(0, 2, len(grid))
    twice = grid.iloc[np.repeat(np.arange(len(grid)), 3)].reset_index(drop=True)
    twice["y"] += random.normal(0, 0.05, len(twice))
    assert suggest(Source("design", twice), "y").validation == "random"


@pytest.mark.parametrize("name", ["y_sd", "SD", "y std (MPa)", "Uncertainty of y"])
def test_the_targets_measurement_error_weighs_the_rows_and_is_no_input(name):
    data, notes = start(TABLE.assign(**{name: np.resize([0.1, 0.3, 0.2], 200)}))
    assert (data.target, data.inputs, data.error_column) == ("y", ("x1", "x2", "x3"), name)
    assert "sets each row's noise" in notes


@pytest.mark.parametrize("name", ["x1_sd", "Se", "grain size std"])
def test_another_spread_is_not_the_targets(name):
    assert start(TABLE.assign(**{name: np.resize([0.1, 0.3, 0.2], 200)}), "y")[0].error_column is None
