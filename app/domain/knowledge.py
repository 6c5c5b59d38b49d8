"""Refuse a prior, a fidelity, a cost or a list of sources that could have no effect."""

from app.domain.algorithm import Ehvi, Ei, Mace, Modelled, Pi
from app.domain.errors import invalid, not_among, shown, within
from app.domain.parameters import Parameter, Prior
from app.domain.study import Study


def check_knowledge(study: Study) -> None:
    definition = study.definition
    for index, parameter in enumerate(definition.parameters):
        with within("parameters", index):
            _check_keys(study, parameter)
        if parameter.prior:
            with within("parameters", index, "prior"):
                _check_prior(parameter, parameter.prior)
                _need_weights(study)
        if parameter.fidelity:
            with within("parameters", index, "fidelity"):
                _check_fidelity(study, parameter)
    if definition.stop.max_cost and not study.cost:
        raise invalid('a budget needs the study to have a "cost"', "stop", "max_cost")
    if study.cost and not (study.target or definition.stop.max_cost):
        with within("cost"):
            _need_weights(study)
    for index, name in enumerate(definition.learn_from):
        with within("learn_from", index):
            _need_model(study)
            if name == study.name or name in definition.learn_from[:index]:
                raise invalid(f"{shown(name)} is this study itself, or is listed twice")


def _check_keys(study: Study, parameter: Parameter) -> None:
    """What is said of a value may stay after the value has been retired."""
    if not (keys := parameter.named_codes):
        return
    ever = {key for version in study.versions[parameter.name] for key in version.named_codes}
    for field in ("descriptors", "smiles"):
        for key in sorted(set(getattr(parameter, field, None) or ()) - ever):
            raise invalid(f"{field}: {not_among(key, 'one of the values', keys)}")
    for key in sorted(set(getattr(parameter.prior, "weights", None) or ()) - ever):
        raise invalid(not_among(key, "one of the values", keys), "prior", "weights", key)


def _check_prior(parameter: Parameter, prior: Prior) -> None:
    if parameter.context or parameter.fidelity:
        raise invalid("context and fidelity have no best value to expect")
    if prior.weights is not None:
        if not (keys := parameter.named_codes):
            raise invalid('a range takes "mean" and "std"', "weights")
        if not any(prior.weights.get(key, 1) for key in keys):
            raise invalid("at least one value needs a weight above 0", "weights")
    elif not parameter.limits:
        raise invalid('values that are no quantities take "weights"', "mean")
    elif getattr(parameter, "log", False) and (prior.mean or 0) <= 0:
        raise invalid("on a log scale it must be greater than 0", "mean")


def _check_fidelity(study: Study, parameter: Parameter) -> None:
    _need_model(study)
    if parameter.context:
        raise invalid("the optimiser picks the fidelity, so it cannot be context")
    if len(study.target) > 1:
        raise invalid(f"only one parameter can be the fidelity, not {shown(list(study.target))}")
    if not (study.cost and parameter.name in study.cost.names):
        raise invalid(f'the study needs a "cost" that depends on {shown(parameter.name)}')


def _need_model(study: Study) -> Modelled:
    if not isinstance(algorithm := study.definition.algorithm, Modelled):
        raise invalid("sobol has no model that could use this")
    return algorithm


def _need_weights(study: Study) -> None:
    acquisition = _need_model(study).acquisition_for(len(study.goals))
    if not isinstance(acquisition, Ei | Pi | Ehvi | Mace):
        raise invalid(f"{acquisition.type} cannot be weighted by this; use ei, pi, mace or ehvi")
