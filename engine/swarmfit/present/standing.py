"""Whether results are current and complete, in words for every place that shows them."""

from swarmfit.study.results import Results
from swarmfit.study.source import Source
from swarmfit.study.tasks import ModelTask, Task
from swarmfit.words import joined


def out_of_date(results: Results, source: Source, tasks: list[Task]) -> str:
    if results.answers(source, tasks):
        return ""
    what = "table" if results.source.digest != source.digest else "settings"
    return f"The {what} changed after this run on {results.source.name}."


def unfinished(results: Results) -> str:
    several = bool(results.study.data.other_targets)
    never = [
        f"{task.label} for {task.target}" if several else task.label
        for task in results.tasks
        if isinstance(task, ModelTask) and not task.baseline and task.key not in results.runs
    ]
    half = [task.label for task, run in results.tuned if run.cancelled]
    said = ["What follows is the best found so far."]
    said += [f"{joined(half)} is only half tuned."] if half else []
    return " ".join([*said, *([f"{joined(never)} never ran."] if never else [])])


def has_every_rival(results: Results) -> bool:
    """Only then can one model be recommended."""
    return {task.method for task, run in results.tuned if not run.cancelled} >= set(results.study.models)
