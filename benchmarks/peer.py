"""Optuna, in process, behind the same face as the service."""

import warnings

import optuna

warnings.simplefilter("ignore", optuna.exceptions.ExperimentalWarning)
optuna.logging.set_verbosity(optuna.logging.ERROR)


class Optuna:
    """GPSampler with its defaults. An ordinal goes as its rank, which keeps its order."""

    def __init__(self, parameters, names, seed=0, **study_options):
        def distribution(p):
            kinds = optuna.distributions
            if p["type"] == "categorical":
                return kinds.CategoricalDistribution(p["values"])
            if p["type"] == "ordinal":
                return kinds.IntDistribution(0, len(p["values"]) - 1)
            kind = kinds.IntDistribution if p["type"] == "int" else kinds.FloatDistribution
            return kind(p["low"], p["high"])

        self.space = {parameter["name"]: distribution(parameter) for parameter in parameters}
        self.levels = {p["name"]: p["values"] for p in parameters if p["type"] == "ordinal"}
        self.sampler = optuna.samplers.GPSampler(seed=seed)
        directions = ["minimize" for name in names if name[0] == "y"]
        self.study = optuna.create_study(
            sampler=self.sampler, directions=directions, **study_options
        )

    def having(self, history, experiment):
        self.study.sampler = optuna.samplers.RandomSampler()
        for point in history:
            ranks = {name: values.index(point[name]) for name, values in self.levels.items()}
            self.study.enqueue_trial(point | ranks)
            self.tell([experiment(point) for point in self.ask(1)])
        self.study.sampler = self.sampler
        return self

    def ask(self, count, context=None):
        if context:
            self.study.sampler = optuna.samplers.PartialFixedSampler(context, self.sampler)
        self.open = [self.study.ask(self.space) for _ in range(count)]
        return [
            trial.params | {n: values[trial.params[n]] for n, values in self.levels.items()}
            for trial in self.open
        ]

    def tell(self, results):
        for trial, outcomes in zip(self.open, results, strict=True):
            for name in (name for name in outcomes if name.startswith("g")):
                trial.set_constraint(name, outcomes[name])
            self.study.tell(
                trial, [value for name, value in outcomes.items() if name.startswith("y")]
            )
