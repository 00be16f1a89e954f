import numpy as np
import pandas as pd
import pytest
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from swarmfit.data.cells import as_dates
from swarmfit.data.scaling import Scaling
from swarmfit.errors import InputError
from swarmfit.fitted.roles import DataSettings
from swarmfit.notes import sentences
from swarmfit.tuning.dataset import prepare

TRAINING = pd.DataFrame({"size": [1.0, 2.0, 9.0, np.nan], "site": ["a", "b", "c", "a"], "code": [4, 6, 4, 4]})


def learned(frame, **settings):
    return prepare(frame.assign(y=1), DataSettings(target="y", inputs=list(frame), **settings), "nothing").preparation


def test_gaps_and_unseen_categories_are_filled_from_the_training_rows_and_named():
    encoding = learned(TRAINING, categories=["code"])
    new = pd.DataFrame({"code": [6.0, 4.0], "site": ["b", "z"], "size": [np.nan, "broken"]})
    assert encoding.labels == ["size", "site = a", "site = b", "site = c", "code = 4"]
    assert encoding.encode(new).x.tolist() == [[2, 0, 1, 0, 0], [2, 0.5, 0.25, 0.25, 1]]
    assert (encoding.encode(new).doubt > 0).tolist() == [[1, 0, 0, 0, 0], [1, 1, 1, 1, 0]]
    notes = " ".join(sentences(encoding.notes(new, new)))
    assert "'size' is empty in 1 row" in notes
    assert "'broken' in 1 row, first in row 2" in notes
    assert "'site' holds 'z'" in notes


def test_an_infinite_value_is_named_with_its_row():
    with pytest.raises(InputError, match="'size' is infinite in row 2"):
        learned(TRAINING).encode(TRAINING.replace(2.0, np.inf))


def test_dates_become_elapsed_time_and_the_cycles_that_they_cover():
    frame = pd.DataFrame({"day": pd.date_range("2020-01-01", periods=100)})
    encoding = learned(frame)
    assert encoding.labels == ["day", "day, day of week (sin)", "day, day of week (cos)"]
    x = encoding.encode(frame).x
    assert x[7] - x[0] == pytest.approx([7, 0, 0], abs=1e-8)


@pytest.mark.parametrize(("kind", "theirs"), [("standard", StandardScaler()), ("minmax", MinMaxScaler((-1, 1)))])
def test_scaling_matches_scikit_learn(kind, theirs):
    x = np.random.default_rng(0).lognormal(size=(50, 3))
    assert Scaling.fit(x, kind).apply(2 * x) == pytest.approx(theirs.fit(x).transform(2 * x))


def test_dates_of_any_century_become_days_and_back():
    frame = pd.DataFrame({"due": pd.to_datetime(["1182-03-01", "1970-01-03", "9999-12-31"])})
    days = learned(frame).encode(frame).x[:, 0]
    assert days.tolist() == [-287752, 2, 2932896]
    assert as_dates(days) == frame["due"].tolist()
