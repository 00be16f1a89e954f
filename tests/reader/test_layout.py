"""Statistics, headings, blocks and titles around the samples."""

import numpy as np
import pytest

from swarmfit.data.reader import read_table
from swarmfit.errors import InputError

STATISTICS = {
    "mean": np.mean,
    "sum": np.sum,
    "min": np.min,
    "max": np.max,
    "median": np.median,
    "sd": lambda values, axis: np.std(values, axis, ddof=1),
    "cv": lambda values, axis: 100 * np.std(values, axis, ddof=1) / np.mean(values, axis),
    "other": lambda values, axis: np.mean(values, axis) ** 1.5,
}
METALS = ["steel", "brass", "zinc", "tin", "lead", "gold", "iron", "bronze", "copper", "nickel"]


def samples(rows=10, columns=3, seed=0):
    return np.random.default_rng(seed).uniform(1, 90, (rows, columns)).round(2)


def read(*rows):
    return read_table("\n".join(";".join(map(str, row)) for row in rows).encode()).frame


def labelled(labels, values):
    return [[label, *row] for label, row in zip(labels, values, strict=True)]


def summary(name, values):
    return STATISTICS[name](values, axis=0).round(2)


@pytest.mark.parametrize(
    "foot",
    [
        {"Moyenne": "mean"},
        {"Итого": "sum"},
        {"Mittel": "mean", "Streuung": "sd", "VK": "cv"},
        {"kleinste": "min", "größte": "max"},
        {"Mediana": "median", "Media": "mean"},
        {"Mean": "mean", "Odd one": "other", "Max": "max"},
        {"σ": "sd"},
        {"Max": "max"},
        {"": "mean"},
    ],
)
@pytest.mark.parametrize("labels", [METALS, range(1, 11), [f"S{n}" for n in range(500)], list("ABAB") * 3])
def test_statistics_below_the_samples_are_skipped(foot, labels):
    values = samples(len(labels))
    below = [[label, *summary(name, values)] for label, name in foot.items()]
    frame = read(["id", "a", "b", "y"], *labelled(labels, values), *below)
    np.testing.assert_array_equal(frame[["a", "b", "y"]], values)


def test_a_rounded_mean_is_found_below_many_rows_that_share_its_value():
    values = samples(5000).round(1)
    assert len(read("iaby", *labelled(range(5000), values), ["Keskiarvo", *values.mean(axis=0).round(1)])) == 5000


def test_statistics_need_no_label_and_may_fill_one_column():
    values = samples()
    assert len(read("aby", *values, summary("mean", values), summary("sd", values))) == 10
    assert len(read("aby", *values, ["Snitt", "", summary("mean", values)[2]])) == 10


def test_statistics_with_decimal_commas_and_a_remark():
    values = samples()
    rows = [*labelled(METALS, values), ["Gemiddelde", *summary("mean", values)], ["gemeten in mei"]]
    assert len(read("iaby", *([str(cell).replace(".", ",") for cell in row] for row in rows))) == 10


@pytest.mark.parametrize("statistics", [["mean"], ["sum"], ["mean", "sd"]])
def test_statistics_after_each_group_are_skipped(statistics):
    groups = [samples(3 + seed % 2, seed=seed) for seed in range(4)]
    rows = []
    for number, values in enumerate(groups):
        rows += labelled([f"M{number}-{n}" for n in range(len(values))], values)
        rows += [[f"M{number} {name[::-1]}", *summary(name, values)] for name in statistics]
    np.testing.assert_array_equal(read("iaby", *rows).iloc[:, 1:], np.vstack(groups))


@pytest.mark.parametrize("name", ["mean", "max", "min", "median"])
def test_a_sample_that_equals_a_statistic_stays(name):
    values = samples()
    numbered = labelled([f"S{n}" for n in range(11)], [*values, summary(name, values)])
    assert len(read("iaby", *numbered)) == 11
    assert len(read("iaby", *labelled(METALS, values), ["silver", summary(name, values)[0], 5.5, 7.25])) == 11


def test_a_centre_point_a_repeat_and_a_man_called_max_stay():
    corners = [[a, b, a + 2 * b] for a in (100, 200) for b in (10, 30)] * 2
    assert len(read("aby", *corners, [150, 20, 190])) == 9
    rising = np.sort(samples(), axis=0)
    assert len(read("aby", *rising, rising[-1])) == 11
    assert len(read("iaby", *labelled(METALS, rising), ["silver", *rising[-1]])) == 11
    assert len(read("iaby", *labelled([*METALS[1:], "Max"], samples()))) == 10


def test_ordinary_tables_lose_no_rows():
    random = np.random.default_rng(1)
    for _ in range(150):
        values = random.integers(0, random.choice([3, 10, 100]), (random.integers(4, 11), random.integers(1, 4)))
        rows = labelled(METALS[: len(values)], values)
        assert len(read("iabc"[: len(rows[0])], *rows)) == len(rows), rows


@pytest.mark.parametrize(
    ("upper", "lower", "names"),
    [
        ("w;Slump;;", ";0;30;60", "w;Slump 0;Slump 30;Slump 60"),
        ("w;Slump;;", "w;0;30;60", "w;Slump 0;Slump 30;Slump 60"),
        ("w;Slump;;", "kg;0;30;60", "w;Slump 0;Slump 30;Slump 60"),
        ("w;f;f;y", ";1 d;7 d;", "w;f 1 d;f 7 d;y"),
        (";Slump;;", "w;0;30;60", "w;Slump 0;Slump 30;Slump 60"),
        ("Mix;;f;", "c;w;7;28", "c;w;f 7;f 28"),
        ("Dry;;Wet;", "7;28;7;28", "Dry 7;Dry 28;Wet 7;Wet 28"),
        ("E;;G;", "mean;sd;mean;sd", "E mean;E sd;G mean;G sd"),
        ("In;;Out;", "a;b;c;d", "a;b;c;d"),
    ],
)
@pytest.mark.parametrize("count", [1, 8])
def test_names_over_two_rows(upper, lower, names, count):
    values = samples(count, 4)
    data = "\n".join([upper, lower, *(";".join(map(str, row)) for row in values)]).encode()
    table = read_table(data)
    assert list(table.frame) == names.split(";")
    np.testing.assert_array_equal(table.frame, values)
    assert read_table(data, **table.reading.model_dump()).frame.equals(table.frame)


def test_two_rows_of_names_may_have_units_and_be_repeated():
    names = [["w", "f", ""], ["", 7, 28]]
    frame = read(*names, ["kg", "MPa", "MPa"], *samples(4), *names, *samples(4))
    assert (list(frame), len(frame)) == (["w", "f 7", "f 28"], 8)


def test_statistics_may_have_a_title_and_share_a_cell():
    values = samples()
    both = [f"{mean} ± {sd}" for mean, sd in zip(summary("mean", values), summary("sd", values), strict=True)]
    assert len(read("iaby", *labelled(METALS, values), ["Kennwerte", "", "", ""], ["MW ± s", *both])) == 10


def test_a_first_sample_under_unnamed_columns_is_no_heading():
    assert len(read(["id", "x", "", ""], *labelled(METALS, samples()))) == 10
    assert len(read(["a", "x", "x"], *samples())) == 10


def test_blocks_are_lined_up_by_name():
    frame = read("abc", [1, 2, 3], ["Second day"], "CAB", [6, 4, 5], "abc", [7, 8, 9], "dca", [0, 12, 10])
    expected = {"a": [1, 4, 7, 10], "b": [2, 5, 8, -1], "c": [3, 6, 9, 12], "d": [-1, -1, -1, 0]}
    assert frame.fillna(-1).to_dict("list") == expected


def test_blocks_may_repeat_their_units_but_not_overflow():
    frame = read("ab", ["mm", "kg"], [1, 2], [3, 4], "ba", ["kg", "mm"], [6, 5], [8, 7], [10, 9])
    assert frame.to_dict("list") == {"a": [1, 3, 5, 7, 9], "b": [2, 4, 6, 8, 10]}
    with pytest.raises(InputError, match="Line 4"):
        read("ab", [1, 2], "ba", [4, 3, 9])


@pytest.mark.parametrize(
    "title", ["Ofen 3", "Log of run 12, north furnace, spring 2024", "Plant data\nscaled to one", "Run 7 2024"]
)
@pytest.mark.parametrize("names", ["", "a b c d\n", "T (K) p [Pa] c d\n"])
def test_a_title_over_spaced_numbers(title, names):
    values = samples(columns=4)
    text = f"{title}\n{names}" + "".join("".join(f"{value:14.4e}" for value in row) + "\n" for row in values)
    frame = read_table(text.encode()).frame
    np.testing.assert_array_equal(frame, values)
    assert frame.columns[-1] == ("d" if names else "column_4")


def test_names_and_uneven_samples_are_not_taken_for_titles():
    assert read_table(b"x,y\n1,2,,,,\n3,4,,,,\n").frame.to_dict("list") == {"x": [1, 3], "y": [2, 4]}
    with pytest.raises(InputError, match="Line"):
        read_table(b"fly ash 1 2\nslag 3 4\nlime 5 6\nclay 7 8\n", header_row=0)


def test_limits_may_be_names_or_the_first_sample():
    assert list(read(["soil", "<2", ">5"], *labelled(METALS, samples(columns=2)))) == ["soil", "<2", ">5"]
    assert read("ab", ["<2", "<4"], [3, 5], [4, 6]).to_dict("list") == {"a": [1, 3, 4], "b": [2, 5, 6]}
