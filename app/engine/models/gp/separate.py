"""One more Gaussian process for each derivative, to guide the local search."""

from dataclasses import dataclass, replace

import numpy as np

from app.domain.values import Array
from app.engine.jobs import State
from app.engine.models.data import Data
from app.engine.models.gp.conditioned import ConditionedGP
from app.engine.models.gp.process import GaussianProcess
from app.engine.models.gp.setting import Setting
from app.engine.models.gp.training import Trainer
from app.engine.models.surrogate import Surrogate
from app.engine.models.warp import Link

# Gauss-Legendre nodes on 0..1, which have equal weights and are exact for cubics.
NODES = 0.5 + np.array([-0.5, 0.5]) / np.sqrt(3)

Derivatives = dict[int, ConditionedGP]  # by feature


def train_derivatives(
    trainer: Trainer, data: Data, value: ConditionedGP, state: State
) -> Derivatives:
    """Models of the latent value's derivatives. Updates `state`."""
    setting = Setting(trainer.setting.encoding, trainer.setting.options)
    trainer, models = replace(trainer, setting=setting), {}
    for axis in np.unique(data.derivatives[1]).tolist():
        slopes, noise = (
            value.link.width(data.values, given[:, axis])
            for given in (data.gradients, data.gradient_noise)
        )
        own = Data.of(data.features, slopes, noise, trials=data.trials)
        if setting.options.gradient_refit:
            process = trainer.process(own, state.setdefault(str(axis), {}))
        else:
            process = GaussianProcess(setting, own).load(value.process.saved())
        models[axis] = trainer.conditioned(process, own)[0]
    return models


@dataclass(frozen=True)
class Integrated(Surrogate):
    """The value's model, with its mean replaced by the derivatives' integral from an anchor."""

    link: Link
    value: Surrogate
    derivatives: Derivatives
    anchor: Array

    @property
    def noise_std(self) -> float:
        return self.value.noise_std

    def predict(self, features: Array) -> tuple[Array, Array]:
        # Along axes that have no derivative, the value's own model has to do.
        axes, start = list(self.derivatives), features.copy()
        start[:, axes] = self.anchor[axes]
        mean, path = self.value.predict(start)[0], features - start
        on_the_way = np.vstack([start + node * path for node in NODES])
        for axis, model in self.derivatives.items():
            slopes = model.link.inverse(model.mean(on_the_way)).reshape(len(NODES), -1)
            mean = mean + slopes.mean(axis=0) * path[:, axis]
        return mean, self.value.predict(features)[1]

    def draw(self, support: Array, rng: np.random.Generator) -> Surrogate:
        return replace(self, value=self.value.draw(support, rng))
