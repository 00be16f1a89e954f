"""A study's settings as a list of tasks."""

from collections.abc import Iterable
from itertools import product

from swarmfit.fitted.roles import DataSettings
from swarmfit.study.source import Source
from swarmfit.study.spec import Study
from swarmfit.study.tasks import JOINT, FoldTask, ModelTask, Task
from swarmfit.tuning.baselines import BASELINES, PLAIN, QUICK
from swarmfit.tuning.dataset import OUTER_FOLDS
from swarmfit.tuning.problem import FEW_GROUPS

SMALL_TABLE = 150
# A table of few groups is small too, as long as fitting it many times is quick.
QUICK_ROWS = 400
OUTER_REPEATS = 3


def plan(source: Source, study: Study, baselines: Iterable[str] = BASELINES) -> list[Task]:
    """The quick baselines first and the slow ones last, so that a cancel leaves something to compare."""
    names = [name for name in baselines if name != "last" or study.data.validation == "time"]
    quick, tuned, folds, joint, slow = (list[Task]() for _ in range(5))
    for target in study.data.targets:
        data = (own := study.for_target(target)).data
        plain = PLAIN.changed(scaling=own.gpr.scaling, limits=own.gpr.limits)
        simple = [ModelTask(name, data, plain, study.seed) for name in names if name in QUICK]
        models = [ModelTask(name, data, own.settings(name), study.seed) for name in study.models]
        quick, tuned = [*quick, *simple], [*tuned, *models]
        slow += [ModelTask(name, data, plain, study.seed) for name in names if name not in QUICK]
        if data.other_targets and study.gpr.joint and "gpr" in study.models:
            joint.append(ModelTask(JOINT, data, own.settings("gpr").changed(start={}), study.seed))
        # One split of a small table is luck, so every row takes its turn as a test row.
        if _is_small(source, data):
            turns = product(range(OUTER_REPEATS), range(OUTER_FOLDS), models + simple)
            folds += [FoldTask(task, shuffle, fold) for shuffle, fold, task in turns]
    return quick + tuned + folds + joint + slow


def _is_small(source: Source, data: DataSettings) -> bool:
    rows = source.frame[data.target].count()
    if source.has_one_split(data) or rows > QUICK_ROWS:
        return False
    columns = [name for name in data.group_by if name in source.frame]
    groups = len(source.frame[columns].drop_duplicates()) if columns else len(data.blocks) + 1
    return rows < SMALL_TABLE or (data.validation == "groups" and groups < FEW_GROUPS)
