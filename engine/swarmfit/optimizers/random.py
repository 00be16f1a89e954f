"""Random search: the yardstick that every other optimiser should beat."""

from swarmfit.optimizers.base import Optimizer, Steps


class RandomSearch(Optimizer):
    label = "Random"
    about = "Points drawn at random."
    citation = (
        "Bergstra, J. and Bengio, Y. (2012). Random search for hyper-parameter optimization. Journal of Machine "
        "Learning Research, 13, 281-305."
    )

    def steps(self) -> Steps:
        while True:
            yield self.population
            self.population = self.uniform(len(self.population))
