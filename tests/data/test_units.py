import pytest

from swarmfit.data.units import unit_of


@pytest.mark.parametrize(
    ("name", "unit"),
    [
        ("Strength (MPa)", "MPa"),
        ("strength(MPa, megapascals) ", "MPa"),
        ("Power [MW]", "MW"),
        ("Temperature (°C)", "°C"),
        ("货运量(万吨)", "万吨"),
        ("C6H6(GT)", ""),
        ("Strength (28 days)", ""),
        ("Sales (2024)", ""),
        ("Flow (measured)", ""),
        ("y", ""),
    ],
)
def test_brackets_hold_a_unit_or_only_a_label(name, unit):
    assert unit_of(name) == unit
