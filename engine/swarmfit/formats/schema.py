"""What a model file holds, in format version 2. docs/formats.md explains it.

These classes are the format. The engine's own can be renamed or reshaped, and only `MAKERS` follows them.
"""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, Field

from swarmfit.formats.container import Document, Numbers, Wholes

# Settings by their documented names, each one written out, so that a later default changes nothing.
Named = Annotated[dict[str, Any], BeforeValidator(lambda it: it.model_dump() if isinstance(it, BaseModel) else it)]
Place = Annotated[int, Field(ge=0)]


class Note(Document):
    kind: str
    values: dict[str, Any]
    weight: int


class Column(Document):
    source: str
    kind: Literal["number", "category", "date", "duration"]
    back: Annotated[int, Field(ge=0, le=10_000)] = 0
    fill: tuple[float, ...]
    levels: tuple[str, ...]
    cycles: tuple[Literal["day", "week", "year"], ...]
    zone: str | None = None
    flags_gaps: bool = False


class Preparation(Document):
    columns: Annotated[tuple[Column, ...], Field(min_length=1)]
    time_column: str | None
    codes: tuple[tuple[str, float], ...] = ()
    zeros: tuple[str, ...] = ()


class Scaling(Document):
    centre: Numbers
    unit: Numbers
    low: Numbers
    high: Numbers
    wild: Numbers


class BoxCox(Document):
    zero: float
    typical: float
    low: float
    high: float


class Target(Document):
    centre: float
    unit: float
    transform: BoxCox | None
    power: float
    limits: tuple[float | None, float | None]


class Shape(Document):
    scores: Numbers
    sizes: Numbers


class Calibration(Document):
    centres: Numbers
    log_spreads: Numbers
    coefficients: Numbers
    shape: Shape
    rows: Place
    widest: Annotated[float, Field(gt=0)] | None = None
    drift: float = 0.0


class Wander(Document):
    origin: float
    tick: Annotated[float, Field(gt=0)]
    parts: Annotated[tuple[Literal["level", "slope", "swing", "season", "long_season"], ...], Field(min_length=1)]
    periods: tuple[Annotated[float, Field(gt=0)], ...]


class Form(Document):
    inputs: Annotated[int, Field(ge=1, le=1_000_000)]
    kernels: Annotated[tuple[str, ...], Field(max_length=3)]
    per_input: bool
    bias: bool
    trend: bool
    bends: tuple[tuple[Place, float, float], ...]
    transform: BoxCox | None
    time: Place
    period: float | None
    quadratic: bool
    tasks: Annotated[int, Field(ge=0, le=200)]
    kernel_inputs: tuple[Place, ...] | None = None
    family: tuple[Place, ...] = ()
    wander: Wander | None = None
    categories: tuple[Annotated[tuple[Place, ...], Field(min_length=1)], ...] = ()
    levels: tuple[Place, ...] = ()
    amplifying: tuple[Place, ...] = ()
    uneven: bool = False
    turn: tuple[tuple[float, ...], ...] = ()


class Member(Document):
    form: Form
    vector: Numbers
    weight: float


Members = Annotated[tuple[Member, ...], Field(max_length=20)]


class Rows(Document):
    x: Numbers
    y: Numbers
    weights: Numbers


class Blend(Document):
    members: Members
    rows: Rows
    local: bool
    task: Place | None
    scales: tuple[Annotated[float, Field(gt=0)], ...] = ()


class Line(Document):
    intercept: float
    slopes: Numbers


class Trees(Document):
    intercept: float
    roots: Wholes
    inputs: Wholes
    thresholds: Numbers
    children: Wholes
    values: Numbers


class Families(Document):
    inputs: Wholes
    other: Calibration
    other_is_new: bool


class Tracking(Document):
    x: Numbers
    errors: Numbers
    reaches: Numbers
    widths: Numbers
    bias: float
    slopes: Numbers
    rows: Place


class Predictor(Document):
    scaling: Scaling
    response: Blend | Line | Trees
    calibration: Calibration
    target: Target
    known: Numbers
    time: Place
    horizon: float = 0.0
    families: Families | None = None
    observed: Numbers | None = None
    tracking: Tracking | None = None


class Habits(Document):
    durations: tuple[str, ...] = ()
    day_first: bool | None = None
    missing: tuple[str, ...] = ()


class Misses(Document):
    rows: Wholes
    scores: Numbers


class Log(Document):
    times: Numbers
    x: Numbers
    doubt: Numbers
    values: Numbers


class Ageing(Document):
    ages: Numbers
    factors: Numbers


class Past(Document):
    log: Log
    clock: Column | None
    spacing: Annotated[int, Field(ge=1)]
    ageing: Ageing | None
    blind_ageing: Ageing | None


class Model(Document):
    target: str
    baseline: str | None
    data: Named
    settings: Named
    seed: Place
    preparation: Preparation
    predictor: Predictor
    seen: Wholes
    finished: bool
    hyperparameters: dict[str, float]
    evaluations: int
    notes: tuple[Note, ...]
    habits: Habits = Habits()
    misses: Misses | None = None
    unused: tuple[Column, ...] = ()
    past: Past | None = None


class ModelFile(Document):
    models: Annotated[tuple[Model, ...], Field(min_length=1)]  # one for each target
    named: bool  # False if it was fitted on an array, whose columns have no names
    parameters: dict[str, Any]  # an estimator's own, as they were given; empty if no estimator made it
