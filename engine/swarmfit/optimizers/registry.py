"""Every optimiser by name. Pages and the command learn of them here."""

from swarmfit.optimizers.base import Optimizer
from swarmfit.optimizers.bayes import Bayesian
from swarmfit.optimizers.bsa import Backtracking
from swarmfit.optimizers.de import DifferentialEvolution
from swarmfit.optimizers.ga import Genetic
from swarmfit.optimizers.grid import Grid
from swarmfit.optimizers.gwo import GreyWolf
from swarmfit.optimizers.ibsa import ImprovedBacktracking
from swarmfit.optimizers.pso import ParticleSwarm
from swarmfit.optimizers.random import RandomSearch
from swarmfit.optimizers.woa import Whale

OPTIMIZERS: dict[str, type[Optimizer]] = {
    "pso": ParticleSwarm,
    "bsa": Backtracking,
    "ibsa": ImprovedBacktracking,
    "ga": Genetic,
    "de": DifferentialEvolution,
    "gwo": GreyWolf,
    "woa": Whale,
    "grid": Grid,
    "random": RandomSearch,
    "bayes": Bayesian,
}
