"""Fitted models as a file."""

import os

from swarmfit.errors import InputError
from swarmfit.fitted.model import FittedModel
from swarmfit.formats.container import Document, pack, unpack


class ModelFile(Document):
    models: tuple[FittedModel, ...]  # one for each target
    named: bool = True  # False if it was fitted on an array, whose columns have no names


def pack_models(*models: FittedModel, named: bool = True) -> bytes:
    return pack("model", ModelFile.model_construct(models=models, named=named))


def unpack_models(source: str | os.PathLike[str] | bytes) -> ModelFile:
    file = unpack(source, "model", ModelFile)
    if not file.models or not all(model.predictor.is_consistent(len(model.encoding.labels)) for model in file.models):
        raise InputError("The model file is damaged: its parts do not fit together.")
    return file
