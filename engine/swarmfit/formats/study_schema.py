"""What a study file holds, in format version 2. It builds on the model's schema."""

from typing import Annotated, Any, Generic, Literal, TypeVar

from pydantic import Field

from swarmfit.formats.container import Document, Numbers, Wholes
from swarmfit.formats.schema import Habits, Members, Model, Named, Note, Place, Preparation, Shape, Target

Task = TypeVar("Task")
Run = TypeVar("Run")


class Values(Document):
    """A column of a table. Text is its distinct values and, for each row, the place of one or -1."""

    name: str
    numbers: Numbers | None = None
    integers: Wholes | None = None
    microseconds: Wholes | None = None  # since 1970
    codes: Wholes | None = None
    texts: tuple[str, ...] = ()


class Check(Document):
    kind: Literal["idle", "leak", "target", "formula", "time", "groups", "doubt", "errors"]
    columns: tuple[str, ...]
    reason: Note
    errors: tuple[float, float] | None = None
    blocks: tuple[Place, ...] = ()


class Table(Document):
    name: str
    columns: list[Values]
    notes: tuple[Note, ...]
    test_rows: Place
    checks: dict[str, tuple[Check, ...]]
    habits: Habits = Habits()


class Split(Document):
    """One target's rows and inputs, as they were when its models were scored."""

    preparation: Preparation
    order: Wholes
    train: Wholes
    test: Wholes
    groups: Wholes
    notes: tuple[Note, ...]


class Distribution(Document):
    centre: Numbers
    spread: Numbers
    shape: Shape
    target: Target


class Predicted(Document):
    rows: Wholes
    actual: Numbers
    distribution: Distribution
    scores: dict[str, float]


class Horizons(Document):
    steps: Wholes
    actual: Numbers
    distribution: Distribution


class Dimension(Document):
    name: str
    low: float
    high: float
    column: str | None
    kernel: str | None
    log: bool


class Search(Document):
    points: Numbers
    fitness: Numbers
    spent: Wholes
    seconds: Numbers
    diversity: Numbers
    computed: int
    ending: Literal["budget", "stalled", "cancelled"]
    notes: tuple[Note, ...]


class Found(Document):
    dimension: Dimension
    value: float


class Gain(Document):
    stage: Literal["first_population", "searched", "refined"]
    log_likelihood: float
    rmse: float


class Subset(Document):
    inputs: tuple[str, ...]
    rmse: float


class Report(Document):
    search: Search
    searched: tuple[Dimension, ...]
    evaluations: int
    found: tuple[Found, ...]
    members: Members
    inputs: tuple[str, ...]
    outliers: Place
    solver: Literal["exact", "subsets", "neighbours"]
    gains: tuple[Gain, ...]
    relevance: dict[str, float]
    advice: tuple[Note, ...]
    front: tuple[Subset, ...]
    chosen_inputs: tuple[str, ...]
    race: dict[str, float]
    correlations: dict[str, float]


class ModelTask(Document):
    method: str
    data: Named
    settings: Named
    seed: Place


class ModelRun(Document):
    parts: dict[Literal["training", "validation", "test"], Predicted]
    seconds: float
    calibration_rows: Place
    notes: tuple[Note, ...]
    cancelled: bool
    importance: dict[str, float]
    report: Report | None
    model: Model | None
    other_kind: Predicted | None = None
    horizons: Horizons | None = None


class FoldTask(Document):
    model: ModelTask
    shuffle: Place
    fold: Place


class FoldRun(Document):
    test: Predicted


class Trial(Document):
    entrant: str
    repeat: Place
    settings: Named
    seed: Place
    search_seed: Place


class DataTrial(Trial):
    data: Named


class FunctionTrial(Trial):
    function: str
    dimensions: Annotated[int, Field(ge=2, le=50)]


class TrialRun(Document):
    search: Search
    searched: tuple[Dimension, ...]
    seconds: float
    notes: tuple[Note, ...]


class DataTrialRun(TrialRun):
    hyperparameters: dict[str, float]
    validation_rmse: float
    test: Predicted


class Work(Document, Generic[Task, Run]):
    task: Task
    run: Run | None  # none if a cancel came first


class Results(Document):
    table: Place  # results that are out of date keep the table that made them
    study: Named
    made_by: str  # a version of Swarmfit
    splits: dict[str, Split]  # by target
    models: list[Work[ModelTask, ModelRun]]
    folds: list[Work[FoldTask, FoldRun]]
    data_trials: list[Work[DataTrial, DataTrialRun]]
    function_trials: list[Work[FunctionTrial, TrialRun]]

    @property
    def work(self) -> list[Work[Any, Any]]:
        return [*self.models, *self.folds, *self.data_trials, *self.function_trials]


class StudyFile(Document):
    tables: Annotated[list[Table], Field(min_length=1, max_length=4)]  # the current one first
    study: Named
    results: dict[Literal["tuning", "comparison"], Results]
    origin: Named | None = None  # where the table came from, as in the settings' file
    goal: Named | None = None
