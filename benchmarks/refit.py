"""What taking in the test rows costs, as a share of the scored run, with warm workers."""

from common import show, table, timed

from swarmfit.cli.output import carry_out
from swarmfit.data.examples import EXAMPLES
from swarmfit.study.checks.suggest import suggest
from swarmfit.study.planning import plan
from swarmfit.study.source import Source
from swarmfit.study.spec import Study

REPEATS = 3


def main() -> None:
    frames = {
        name: table(name)
        for name in (
            "yacht",
            "energy",
            "concrete",
            "wine_quality_red",
        )
    }
    results = []
    for name, frame in (frames | {"co2": EXAMPLES["co2"].load()}).items():
        source, row = Source(name, frame), {"Table": name}
        for model, preset in (("gpr", "accurate"), ("gpr", "fast"), ("lssvm", "accurate"), ("lssvm", "fast")):
            study = Study(data=suggest(source), models=[model]).with_both_models(preset=preset)
            work = source, study, plan(source, study, []), -1, None
            times = [[timed(carry_out, *work, refits)[1] for refits in (False, True)] for _ in range(REPEATS)]
            without, with_refit = map(min, zip(*times, strict=True))
            row[f"{model}, {preset}"] = f"{without:.2f} s, {with_refit / without - 1:+.0%}"
        results.append(row)
    show(results)


if __name__ == "__main__":
    main()
