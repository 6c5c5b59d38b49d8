"""The options of a study's `algorithm`: a surrogate, an acquisition over it, and a search."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from app.domain.values import WHOLE, Value


def _rising(pair: list[float]) -> list[float]:
    if pair[0] > pair[1]:
        raise ValueError("the lower bound comes first")
    return pair


def _typed(default: str) -> BeforeValidator:
    return BeforeValidator(lambda v: {"type": default} | v if isinstance(v, dict) else v)


MIN_DISTANCE = 1e-8

Count = Annotated[int, Field(ge=1, le=1_000_000), WHOLE]
Factor = Annotated[float, Field(ge=0, le=100)]
Deviation = Annotated[float, Field(ge=0, le=1e100)]
Interval = Annotated[
    list[Annotated[float, Field(ge=1e-6, le=1e3)]],
    Field(min_length=2, max_length=2),
    AfterValidator(_rising),
]


class HyperparameterBounds(Value):
    """Each is [least, greatest]."""

    lengthscale: Interval | None = None
    """As a share of a parameter's range."""
    amplitude: Interval | None = None
    """A standard deviation, as a share of that of the transformed results."""
    noise: Interval | None = None
    """Likewise."""


class Refit(Value):
    """When and how hyperparameters are fitted. The model itself always uses the newest results."""

    every: Count | None = None
    """Refit after so many new results. By default, once they have grown by 6 %."""
    skip: Annotated[int, Field(ge=0, le=1_000_000), WHOLE] = 0
    """Keep the prior's values up to so many results."""
    last: Count | None = None
    """Do not refit beyond so many results."""
    max_iterations: Annotated[int, Field(ge=1, le=1000), WHOLE] = 60
    bounds: HyperparameterBounds = HyperparameterBounds()


class Gp(Value):
    """A Gaussian process."""

    type: Literal["gp"] = "gp"
    kernel: Literal["matern52", "matern32", "rbf"] = "matern52"
    noise: Literal["learned"] | Deviation = "learned"
    """Or a standard deviation in the outcomes' units. Noise given with a result comes first."""
    refit: Refit | Literal["never"] = Refit()
    gradients: Literal["joint", "separate", "none"] = "joint"
    """One model of values and derivatives; one more model for each derivative; or ignore them."""
    gradient_noise: Literal["learned"] | Deviation = "learned"
    """Or a standard deviation, in outcome units for each unit of the parameter."""
    gradient_refit: bool = True
    """False gives the `separate` models the hyperparameters of the value's model."""
    gradient_source: Literal["reported", "finite"] = "reported"
    """`finite` follows each new point with two `probe` trials for every float and int."""
    gradient_step: Annotated[float, Field(ge=1e-5, le=0.25)] = 0.01
    """How far probes lie from their point, as a share of the range."""

    @model_validator(mode="after")
    def _check_gradients(self) -> Self:
        if self.gradients == "none" and (self.gradient_source, self.gradient_noise) != (
            "reported",
            "learned",
        ):
            raise ValueError('"gradients": "none" leaves no use for the other gradient options')
        if not self.gradient_refit and self.gradients != "separate":
            raise ValueError('"gradient_refit" is about the models of "gradients": "separate"')
        if (
            self.gradient_source != "finite"
            and self.gradient_step != Gp.model_fields["gradient_step"].default
        ):
            raise ValueError('"gradient_step" is about the probes of "gradient_source": "finite"')
        return self


class Neural(Value):
    """A small network whose weights are drawn by stochastic gradient Langevin dynamics (SGLD)."""

    type: Literal["neural"]
    hidden: Annotated[
        list[Annotated[int, Field(ge=1, le=256), WHOLE]], Field(min_length=1, max_length=4)
    ] = [32, 32]
    """The width of each hidden layer."""
    preconditioned: bool = True
    """Scale each weight's steps and noise as RMSProp does."""
    learning_rate: Annotated[float, Field(gt=0, le=1)] | None = None
    """By default 0.02 with preconditioning, and 0.01 without."""
    temperature: Factor = 0.3
    """1 samples the posterior and 0 finds its mode; somewhat colder than 1 optimises better."""
    prior_precision: Annotated[float, Field(ge=0, le=1e4)] = 1
    burn_in: Annotated[int, Field(ge=0, le=100_000), WHOLE] = 1000
    """Steps before a study's first draw."""
    steps: Annotated[int, Field(ge=8, le=100_000), WHOLE] = 200
    """Steps from one draw to the next."""


class Mean(Value):
    """The best predicted value: exploitation alone."""

    type: Literal["mean"]


class Sigma(Value):
    """The greatest uncertainty: maps the space, and does not optimise."""

    type: Literal["sigma"]


class Lcb(Value):
    """An optimistic bound: the mean, bettered by `kappa` standard deviations."""

    type: Literal["lcb"]
    kappa: Factor = 2


class GpUcb(Value):
    """The same with a weight `beta`, which may grow with the number t of results."""

    type: Literal["gp_ucb"]
    beta: Factor = 1
    schedule: Literal["constant", "log"] = "log"
    """`log` multiplies beta by sqrt(2 log t)."""


class Margin(Value):
    xi: Factor = 0
    """The least improvement that counts, in standard deviations of the transformed results."""


class Ei(Margin):
    """Log expected improvement."""

    type: Literal["ei"]


class Pi(Margin):
    """Log probability of improvement."""

    type: Literal["pi"]
    xi: Factor = 0.01


class Mace(Margin):
    """The Pareto front of LCB, EI and PI (Lyu et al., 2018)."""

    type: Literal["mace"]
    kappa: Factor = 2


class Thompson(Value):
    """The optimum of a posterior draw, a new one for each member of a batch."""

    type: Literal["thompson"]


class Ehvi(Value):
    """Log expected hypervolume improvement; Chebyshev scalarisations above four goals."""

    type: Literal["ehvi"]


class Probability(Value):
    """Weigh points by their probability of meeting the measured constraints."""

    type: Literal["probability"] = "probability"


class Optimistic(Value):
    """Allow any point that is within `k` standard deviations of meeting them."""

    type: Literal["optimistic"]
    k: Factor = 2


Surrogate = Annotated[Gp | Neural, Field(discriminator="type"), _typed("gp")]
Acquisition = Annotated[
    Mean | Sigma | Lcb | GpUcb | Ei | Pi | Mace | Thompson | Ehvi, Field(discriminator="type")
]
Feasibility = Annotated[Probability | Optimistic, Field(discriminator="type")]


class Initial(Value):
    """The trials that come before the model takes over."""

    count: Count = 3
    """Results that exist already count towards it."""
    strategy: Literal["sobol", "acquisition"] = "sobol"
    """Run the Sobol points, or, once results differ, descend the acquisition from each."""


class TrustRegion(Value):
    """Search a box around the incumbent that grows and shrinks (TuRBO, Eriksson et al., 2019)."""

    length: Annotated[float, Field(ge=0.001, le=2)] = 0.8
    """The first side length, as a share of the ranges. Lengthscales stretch it."""
    successes: Count = 3
    """Double it after so many improvements in a row."""
    failures: Count | None = None
    """Halve it after so many results without one. By default the number of parameters, or 4."""
    min_factor: Annotated[float, Field(ge=1e-4, lt=1)] = 1 / 32
    """Start again elsewhere below this share of the first length."""
    moves: Count = 10
    """Each point differs from the incumbent in at most so many parameters, drawn at random."""


class Sobol(Value):
    """Space filling alone: a baseline, or a first survey."""

    type: Literal["sobol"]


class Modelled(Value):
    surrogate: Surrogate = Gp()
    acquisition: Acquisition | None = None
    """By default `thompson` for a network, `ehvi` for several goals, `mace` under `evolution`, and
    otherwise `ei`."""
    feasibility: Feasibility = Probability()
    initial: Initial = Initial()
    trust_region: bool | TrustRegion = False
    min_distance: Annotated[float, Field(ge=1e-12, le=0.5)] = MIN_DISTANCE
    """A point this close to another in every continuous parameter, as a share of its range, is a
    repeat."""

    def acquisition_for(self, goals: int) -> Acquisition:
        if self.acquisition:
            return self.acquisition
        if isinstance(self.surrogate, Neural):
            return Thompson(type="thompson")
        if goals > 1:
            return Ehvi(type="ehvi")
        return Mace(type="mace") if isinstance(self, Evolution) else Ei(type="ei")


class Bayes(Modelled):
    """Minimise the acquisition by local search from many starts."""

    type: Literal["bayes"] = "bayes"
    multistart: Annotated[int, Field(ge=1, le=256), WHOLE] = 8
    """How many starts are followed."""


class Evolution(Modelled):
    """Minimise the acquisition with an evolutionary algorithm."""

    type: Literal["evolution"]
    method: Literal["unsga3", "nsga3", "nsga2", "ga"] | None = None
    """By default `unsga3` for one or two objectives, and `nsga3` for more."""
    population: Annotated[int, Field(ge=8, le=1000), WHOLE] = 48
    generations: Annotated[int, Field(ge=1, le=5000), WHOLE] = 20
    """At most; the search also ends when it stops improving."""


Algorithm = Annotated[Bayes | Evolution | Sobol, Field(discriminator="type"), _typed("bayes")]
