"""Where the user expects the optimum: the product of the parameters' `prior`s."""

import numpy as np

from app.domain.parameters import Parameter, Prior
from app.domain.study import Study
from app.domain.values import Array
from app.engine.space.axes import Axis
from app.engine.space.space import Space

# No value of a parameter is less likely than this share of its likeliest, so that a wrong prior
# can be outgrown. Tuned.
FLOOR = 0.1


class Belief:
    def __init__(self, study: Study, space: Space) -> None:
        self._space = space
        self._priors = {
            index: (parameter, parameter.prior)
            for index, parameter in enumerate(study.parameters.values())
            if parameter.prior
        }

    def __bool__(self) -> bool:
        return bool(self._priors)

    def log_density(self, rows: Array) -> Array:
        """Up to a constant."""
        logs = np.zeros(len(rows))
        for index, (parameter, prior) in self._priors.items():
            logs += np.log(
                FLOOR + _density(parameter, prior, self._space.axes[index], rows[:, index])
            )
        return logs

    def mode(self) -> Array:
        """The likeliest row. A parameter without a prior is in the middle of its range."""
        positions = np.full((1, len(self._space.axes)), 0.5)
        for index, (parameter, prior) in self._priors.items():
            axis, codes = (
                self._space.axes[index],
                np.array(list(parameter.named_codes.values()), float),
            )
            if prior.mean is not None:
                codes = np.array([prior.mean])
            likeliest = codes[[_density(parameter, prior, axis, codes).argmax()]]
            positions[:, index] = axis.position(likeliest).clip(0, 1)
        return self._space.rows(positions)


def _density(parameter: Parameter, prior: Prior, axis: Axis, codes: Array) -> Array:
    """1 at its greatest. On a log scale it is log-normal, with `std` as its slope at the mean."""
    if prior.mean is not None and prior.std is not None:
        offsets = prior.mean * np.log(codes / prior.mean) if axis.log else codes - prior.mean
        return np.nan_to_num(np.exp(-((offsets / prior.std) ** 2) / 2))
    given, keys = prior.weights or {}, parameter.named_codes
    listed, weights = np.array(sorted((keys[key], given.get(key, 1)) for key in keys)).T
    return np.interp(codes, listed, weights / weights.max())
