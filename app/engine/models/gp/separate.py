"""One more Gaussian process for each derivative, to guide the local search."""

from dataclasses import dataclass, replace

import numpy as np

from app.domain.values import Array
from app.engine.jobs import State
from app.engine.models.data import Data
from app.engine.models.gp.conditioned import GaussianProcess
from app.engine.models.gp.training import CAPACITY, Trainer
from app.engine.models.subset import reduced
from app.engine.models.warp import Warp

# Gauss-Legendre nodes on 0..1, which have equal weights and are exact for cubics.
NODES = 0.5 + np.array([-0.5, 0.5]) / np.sqrt(3)

Derivatives = dict[int, GaussianProcess]  # by feature


def train_derivatives(
    trainer: Trainer, data: Data, value: GaussianProcess, state: State
) -> Derivatives:
    """Models of the latent value's derivatives. Updates `state`."""
    models = {}
    for axis in np.unique(data.sloped[1]).tolist():
        slopes, noise = (
            value.warp.width(data.values, given[:, axis])
            for given in (data.slopes, data.slope_noise)
        )
        own = Data.of(data.features, slopes, noise)
        if trainer.options.gradient_refit:
            models[axis] = trainer(own, (0, 0), state.setdefault(str(axis), {}))
        else:
            own = reduced(own, CAPACITY, trainer.focus, np.random.default_rng(trainer.seed))
            hyper = value.hyperparameters._replace(bend=0.0)
            models[axis] = GaussianProcess.of(own, value.correlation.family, hyper)
    return models


def without_slopes(data: Data) -> Data:
    return replace(data, slopes=data.slopes[:, :0], slope_noise=data.slopes[:, :0])


@dataclass(frozen=True)
class Integrated:
    """The value's model, with its mean replaced by the derivatives' integral from an anchor."""

    value: GaussianProcess
    derivatives: Derivatives
    anchor: Array

    @property
    def warp(self) -> Warp:
        return self.value.warp

    @property
    def noise_variance(self) -> float:
        return self.value.noise_variance

    def predict(self, features: Array) -> tuple[Array, Array]:
        # Along axes that have no derivative, the value's own model has to do.
        axes, start = list(self.derivatives), features.copy()
        start[:, axes] = self.anchor[axes]
        mean, path = self.value.predict(start)[0], features - start
        on_the_way = np.vstack([start + node * path for node in NODES])
        for axis, model in self.derivatives.items():
            slopes = model.warp.inverse(model.mean(on_the_way)).reshape(len(NODES), -1)
            mean = mean + slopes.mean(axis=0) * path[:, axis]
        return mean, self.value.predict(features)[1]
