"""How a kind of note becomes a sentence."""

from collections.abc import Callable, Mapping
from enum import IntEnum
from string import Formatter
from typing import Any, NamedTuple

from swarmfit.words import count, figure, listed, listing, odds


class Weight(IntEnum):
    DETAIL = 0  # how something was done
    CHANGE = 1  # rows, columns or cells were dropped, filled or guessed
    GRAVE = 2  # a result may mislead


class Wording(NamedTuple):
    weight: Weight
    one: str
    several: str = ""  # for several notes of the kind at once; each value is then a list


# In a template, {rows:count cell} calls "count" with the value and the words after it.
FORMS: dict[str, Callable[[Any, str], str]] = {
    "count": lambda value, noun: count(sum(value) if isinstance(value, list) else value, noun),
    "figure": lambda value, digits: figure(value, int(digits or 3)),
    "figures": lambda values, _: listed(map(figure, values)),
    "list": lambda values, most: listed(dict.fromkeys(map(str, values)), int(most or 5)),
    "name": lambda value, _: listing([value]),
    "names": lambda values, most: listing(values, int(most or 5)),
    "odds": lambda chance, _: odds(chance),
    "percent": lambda share, _: f"{100 * share:g}%",
    "they": lambda number, _: "They are" if number > 1 else "It is",
}


class _Filler(Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        form, _, detail = format_spec.partition(" ")
        return FORMS[form](value, detail) if form in FORMS else format(value, format_spec)


def fill(template: str, values: Mapping[str, Any]) -> str:
    return _Filler().vformat(template, (), values)
