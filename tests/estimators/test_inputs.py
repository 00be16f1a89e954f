"""The same values give the same predictions, however a program holds them."""

import datetime

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import swarmfit
from swarmfit import BSALSSVM

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

RANDOM = np.random.default_rng(0)
HOURS = RANDOM.uniform(0, 200, 90).round()
TABLE = pd.DataFrame(
    {
        "when": pd.Timestamp("2024-03-25", tz="Europe/Berlin") + pd.to_timedelta(HOURS, "h"),
        "day": pd.Timestamp("2024-01-01") + pd.to_timedelta(RANDOM.integers(40, size=90), "D"),
        "cure": pd.to_timedelta(RANDOM.integers(1, 50, 90), "h").as_unit("s"),
        "dried": RANDOM.random(90) > 0.5,
        "site": RANDOM.choice(["a", "b", "c"], 90),
    }
)
Y = np.sin(HOURS * np.pi / 12) + TABLE["day"].dt.dayofyear / 20 + TABLE["cure"] / pd.Timedelta("20h") + TABLE["dried"]
HELD_AS = {
    "another zone": lambda rows: rows.assign(when=rows["when"].dt.tz_convert("Asia/Tokyo")),
    "zoned objects": lambda rows: rows.assign(when=rows["when"].dt.tz_convert("UTC").astype(object)),
    "nanoseconds": lambda rows: rows.assign(cure=rows["cure"].dt.as_unit("ns"), day=rows["day"].dt.as_unit("ns")),
    "timedelta objects": lambda rows: rows.assign(cure=rows["cure"].astype(object)),
    "date objects": lambda rows: rows.assign(day=rows["day"].dt.date),
    "periods": lambda rows: rows.assign(day=rows["day"].dt.to_period("D")),
    "truth objects": lambda rows: rows.assign(dried=rows["dried"].astype(object)),
    "truths as text": lambda rows: rows.assign(dried=rows["dried"].map({True: "TRUE", False: "FALSE"})),
    "truths as numbers": lambda rows: rows.assign(dried=1.0 * rows["dried"]),
    "pandas on Arrow": lambda rows: (
        rows.assign(day=rows["day"].dt.date).astype({"day": "date32[pyarrow]"}).convert_dtypes(dtype_backend="pyarrow")
    ),
    "Arrow": pa.Table.from_pandas,
    "Polars": pl.from_pandas,
}


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    BSALSSVM("fast").fit(TABLE, Y).save(path := tmp_path_factory.mktemp("inputs") / "model")
    return swarmfit.load(path)


@pytest.mark.parametrize("way", HELD_AS)
def test_new_rows_and_training_rows_may_be_held_differently(model, way):
    other, expected = HELD_AS[way](TABLE), model.predict(TABLE)
    assert np.std(expected - Y) < 0.05
    assert model.predict(other) == pytest.approx(expected, abs=1e-6)
    assert BSALSSVM("fast").fit(other, Y).predict(TABLE) == pytest.approx(expected, abs=1e-4)


def test_a_time_with_no_zone_is_on_the_training_clock(model):
    assert model.predict(TABLE.assign(when=TABLE["when"].dt.tz_localize(None))) == pytest.approx(model.predict(TABLE))


def test_a_zone_that_training_lacked_is_pointed_out(model):
    with pytest.warns(UserWarning, match="'day' had no time zone"):
        model.predict(TABLE.assign(day=TABLE["day"].dt.tz_localize(datetime.UTC)))


def test_a_number_is_not_taken_for_a_duration(model):
    with pytest.raises(ValueError, match="'cure' held durations"):
        model.predict(TABLE.assign(cure=24))


def test_columns_named_by_numbers_are_matched_by_them():
    x = RANDOM.normal(size=(60, 3))
    frame, y = pd.DataFrame(x), x @ [1, 2, 3]
    for given in (frame, frame[[1, 2, 0]], x):
        assert BSALSSVM("fast").fit(given, y).predict(frame[[2, 0, 1]]) == pytest.approx(y, abs=0.01)


def test_an_input_may_be_called_y_and_a_target_keeps_its_name():
    frame = pd.DataFrame(RANDOM.normal(size=(60, 2)), columns=["x", "y"])
    for y, name in ((frame.sum(axis=1).to_numpy(), "y"), (pl.Series("depth", frame.sum(axis=1)), "depth")):
        model = BSALSSVM("fast").fit(frame, y)
        assert list(model.permutation_importance(frame, y)) == [name]
        assert model.score(frame, y) > 0.999
