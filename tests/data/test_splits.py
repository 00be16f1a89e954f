import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.model_selection import KFold, train_test_split

from swarmfit.data.splits import Scheme, number_rows


def test_distinct_rows_split_as_in_scikit_learn():
    scheme = Scheme.of_settings(number_rows(np.random.default_rng(0).normal(size=(403, 2))))
    train, test = train_test_split(np.arange(403), test_size=0.2, random_state=42)
    assert [part.tolist() for part in scheme.split(0.2, 42)] == [sorted(train), sorted(test)]
    theirs = KFold(5, shuffle=True, random_state=0).split(np.arange(403))
    assert [held.tolist() for _, held in scheme.folds(5, 0)] == [held.tolist() for _, held in theirs]


@given(
    st.lists(st.integers(0, 15), min_size=4, max_size=80).filter(lambda groups: len(set(groups)) > 1), st.integers(0, 9)
)
def test_a_group_never_lies_on_both_sides(groups, seed):
    scheme = Scheme(np.array(groups))
    folds = scheme.folds(5, seed)
    for training, held in [scheme.split(0.2, seed), *folds]:
        assert len(training)
        assert len(held)
        assert not set(scheme.groups[training]) & set(scheme.groups[held])
    assert sorted(np.concatenate([held for _, held in folds])) == list(range(len(groups)))


@pytest.mark.parametrize("gap", [0, 3])
def test_in_time_order_only_the_past_predicts(gap):
    scheme = Scheme(np.arange(60), ordered=True, gap=gap)
    for training, held in [scheme.split(0.2, 0), *scheme.folds(5, 0)]:
        assert training.max() + gap + 1 == held.min()
