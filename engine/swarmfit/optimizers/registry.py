"""Every optimiser by name. Pages and the command learn of them here."""

from swarmfit.optimizers.base import Optimizer
from swarmfit.optimizers.bsa import Backtracking
from swarmfit.optimizers.ibsa import ImprovedBacktracking
from swarmfit.optimizers.pso import ParticleSwarm

OPTIMIZERS: dict[str, type[Optimizer]] = {"pso": ParticleSwarm, "bsa": Backtracking, "ibsa": ImprovedBacktracking}
