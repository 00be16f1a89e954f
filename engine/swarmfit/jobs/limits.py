"""What a shared server allows each visitor."""

import math
from dataclasses import dataclass

from swarmfit.errors import InputError
from swarmfit.words import duration

ELSEWHERE = "On your own machine, Swarmfit has no such limit."


@dataclass(frozen=True)
class Limits:
    """What one visitor of a shared server may use. The user's own machine has none."""

    seconds: float = math.inf
    upload_bytes: float = math.inf
    unwatched_seconds: float = math.inf

    def admit_upload(self, size: int) -> None:
        if size > self.upload_bytes:
            raise InputError(f"This server takes files of up to {self.upload_bytes / 1e6:g} MB. {ELSEWHERE}")

    def admit_work(self, seconds: float) -> None:
        if seconds > self.seconds:
            raise InputError(
                f"That would take about {duration(seconds)}, and this server allows {duration(self.seconds)}. Lower "
                f"the budget. {ELSEWHERE}"
            )
