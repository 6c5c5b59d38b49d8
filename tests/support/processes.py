"""Gaussian processes with given hyperparameters, for the tests of the numerics."""

import numpy as np

from app.domain.algorithm import Gp
from app.domain.definition import Definition
from app.domain.study import Study
from app.engine.models.gp.process import GaussianProcess
from app.engine.models.gp.setting import Setting
from app.engine.space.encoding import Encoding
from app.engine.space.space import Space
from tests.support.lab import definition


def setting_of(parameters, options=None, **more):
    space = Space.of(Study(Definition.model_validate(definition(parameters))))
    return Setting(Encoding(space), options or Gp(), **{"curvatures": (-7, 7)} | more)


def process_of(setting, data, lengthscales, amplitude, **likelihood):
    return GaussianProcess(setting, data).load(
        {
            "kernel.stationary.log_lengthscale": np.log(lengthscales).tolist(),
            "kernel.stationary.log_amplitude": [np.log(amplitude)],
        }
        | {f"likelihood.{name}": [value] for name, value in likelihood.items()}
    )
