"""Open a saved model as an estimator."""

import os

from swarmfit.estimators.base import TunedRegressor
from swarmfit.estimators.gpr import PSOGPR
from swarmfit.estimators.lssvm import BSALSSVM
from swarmfit.formats.model_file import unpack_models


def load(path: str | os.PathLike[str]) -> TunedRegressor:
    """The model as it was saved, by the library, the command or the dashboard."""
    file = unpack_models(path)
    settings = file.models[0].settings
    estimator = PSOGPR() if settings.model == "gpr" else BSALSSVM()
    estimator.set_params(**{name: value for name, value in settings if name in estimator.get_params()})
    return estimator.adopt(file.models, file.named)  # type: ignore[no-any-return, unused-ignore]
