"""What the terms on screen mean, in a line each."""

from swarmfit.optimizers import registry

SCORES = {
    "RMSE": "The root of the mean squared error, in the target's units. Large misses weigh heavily.",
    "MAE": "The mean size of an error, in the target's units.",
    "MAPE": "The mean size of an error, as a share of the actual value. It has no value where a row is zero.",
    "R²": "1 is perfect, and 0 is no better than the mean.",
    "95% coverage": "The share of rows inside their 95% interval. Validation rows set the widths; test rows check.",
}
MODELS = {
    "gpr": (
        "Gaussian process regression: a smooth surface through the rows. A particle swarm (PSO) tunes it by default."
    ),
    "lssvm": (
        "A least-squares support vector machine, as in MATLAB's LS-SVMlab. Backtracking search (BSA) tunes it by "
        "default."
    ),
}
_SHARED_PARAMETERS = {
    "bend": "Above 1 it stretches an input's low end, as a logarithm does. 1 leaves the input as it is.",
    "amplitude": "Above 1, the other inputs have larger effects where this one is high. 1 changes nothing.",
    "scatter": "Above 1, the noise is larger where this input is high.",
    "likeness": "Above 1, this category behaves more like the others than is usual.",
    "trend, quadratic": "How much of the target follows a straight line, or a parabola in time.",
    "level, slope, swing, season": "In a series: how much each of these wanders. A swing is a short excursion.",
    "memory, smoothness": "In how many steps, or cycles, it is forgotten; and how near a season is to a sine.",
    "power": "The target is raised to this (Box-Cox). 1 leaves it as it is, and 0 takes its logarithm.",
    "alpha": "Of the rational quadratic kernel. When large, that is an RBF.",
}
PARAMETERS = {
    "gpr": {
        "length scale": (
            "How far an input must move, in scaled units, before the target changes. Long means unimportant."
        ),
        "signal, noise": "How much of the target a kernel explains, and how much is scatter. Only their ratio matters.",
        **_SHARED_PARAMETERS,
    },
    "lssvm": {
        "gam": "How closely the rows are followed. The ridge is 1 / gam.",
        "sig2": "The kernel's width, squared, in scaled units. The RBF is exp(-|x - x'|² / (2 sig2)), as in LS-SVMlab.",
        **_SHARED_PARAMETERS,
    },
}
FITNESS = "The fitness is the score that an optimiser lowers. Each candidate is one setting of the model's parameters."
SWARM = (
    "The search only supplies starting points. Newton steps and a blend of several forms do most of the work, and "
    "in our trials random choices of start or of form did at least as well as the swarm."
)
GAINS = (
    "Leave-one-out RMSE is the typical error when each training row is predicted from the others. Likelihood is how "
    "probable the model finds the rows."
)
BIAS_AT_THE_ENDS = (
    "Binning by the actual value always shows bias at the ends, even for a perfect model: the highest rows are "
    "partly high by luck. Bin by the predicted value to judge bias and coverage."
)
IMPORTANCE = (
    "How much the test RMSE rises when that input is shuffled. Inputs that move together share their importance."
)
BY_BIN = {
    "RMSE": SCORES["RMSE"],
    "MAE": SCORES["MAE"],
    "Bias": "How far predictions run high, on average.",
    "Coverage": "The share of rows inside their interval.",
    "Width": "From the lower end of an interval to its upper end.",
}
OPTIMIZERS = {kind.label: kind.about for kind in registry.OPTIMIZERS.values()}
STAGES = {
    "screening": "looking over the rows",
    "selecting": "choosing inputs",
    "tuning": "tuning",
    "sifting": "sifting the inputs",
    "shaping": "choosing the kernel's shape",
    "searching": "searching",
    "refining": "refining",
    "polishing": "polishing",
    "growing": "fitting more of the rows",
    "calibrating": "checking the intervals",
    "refitting": "taking in the test rows",
}
