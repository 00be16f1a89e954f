"""How long work tells its caller where it stands, and learns that it should stop."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeVar

Item = TypeVar("Item")


class Progress(NamedTuple):
    stage: str  # an id
    fraction: float  # of the whole fit
    # While a search runs: the candidates proposed so far, and the best fitness among them.
    best: tuple[int, float] | None = None


@dataclass(frozen=True)
class Monitor:
    listener: Callable[[Progress], None] = lambda progress: None
    cancelled: Callable[[], bool] = lambda: False
    name: str = ""
    start: float = 0.0
    end: float = 1.0
    draws_curve: bool = False

    def stage(self, name: str, start: float, end: float, *, draws_curve: bool = False) -> "Monitor":
        """Announce a part of the work, and return a monitor whose 0 to 1 covers that part."""
        part = replace(self, name=name, start=self._overall(start), end=self._overall(end), draws_curve=draws_curve)
        part.advance(0.0)
        return part

    def part(self, start: float, end: float) -> "Monitor":
        return self.stage(self.name, start, end)

    def each(self, items: Sequence[Item]) -> Iterator[tuple[Item, "Monitor"]]:
        """Each item with an equal part of the work. A cancel lets the first be done, so that there is a result."""
        for place, item in enumerate(items):
            if place and self.cancelled():
                return
            yield item, self.part(place / len(items), (place + 1) / len(items))

    def advance(self, fraction: float, best: tuple[int, float] | None = None) -> None:
        self.listener(Progress(self.name, self._overall(fraction), best if self.draws_curve else None))

    def silent(self) -> "Monitor":
        """For inner work, which should stop with the rest but report nothing."""
        return Monitor(cancelled=self.cancelled)

    def _overall(self, fraction: float) -> float:
        return self.start + fraction * (self.end - self.start)
