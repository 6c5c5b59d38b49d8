"""Refuse an algorithm whose parts do not fit each other or the study."""

from app.domain.algorithm import (
    Ehvi,
    Ei,
    Evolution,
    Gp,
    Mace,
    Mean,
    Modelled,
    Pi,
    Probability,
    Sigma,
    Thompson,
)
from app.domain.errors import invalid, within
from app.domain.knowledge import check_knowledge
from app.domain.parameters import RangeParameter
from app.domain.rig import check_rig
from app.domain.study import Study, measured


def check_pairings(study: Study, has_candidates: bool) -> None:
    algorithm, stop = study.definition.algorithm, study.definition.stop
    if stop.polish and stop.polish > (stop.max_trials or 0):
        raise invalid(
            'polish is the last of "max_trials", so it needs at least as many', "stop", "polish"
        )
    check_knowledge(study)
    check_rig(study)
    if isinstance(algorithm, Modelled):
        with within("algorithm"):
            _check_acquisition(algorithm, len(study.goals))
            _check_gradients(study, algorithm, has_candidates)
            if isinstance(algorithm, Evolution) and algorithm.initial.strategy != "sobol":
                raise invalid("only bayes can descend from a start", "initial", "strategy")
            if (
                not isinstance(algorithm.feasibility, Probability)
                and not measured(study.constraints).parts
            ):
                raise invalid("the study has no constraint on a measured outcome", "feasibility")
    elif stop.polish:
        raise invalid("sobol has no model to polish with", "stop", "polish")


def check_explore(study: Study, explore: float) -> None:
    algorithm = study.definition.algorithm
    if explore == 1:
        return
    if not isinstance(algorithm, Modelled):
        raise invalid("sobol has no model to exploit", "explore")
    if explore and isinstance(
        chosen := algorithm.acquisition_for(len(study.goals)), Mean | Sigma | Pi
    ):
        raise invalid(
            f"{chosen.type} does not weigh the mean against the doubt; give 0 or 1", "explore"
        )


def _check_acquisition(algorithm: Modelled, goals: int) -> None:
    acquisition = algorithm.acquisition_for(goals)
    if not isinstance(algorithm.surrogate, Gp) and not isinstance(acquisition, Thompson):
        why = f"a network gives draws, not the exact uncertainty that {acquisition.type} needs"
        raise invalid(f"{why}; use thompson", "acquisition")
    if goals > 1 and isinstance(acquisition, Ei | Pi | Mace):
        raise invalid(
            f"{acquisition.type} needs a single goal; for {goals}, use ehvi", "acquisition"
        )
    if goals == 1 and isinstance(acquisition, Ehvi):
        raise invalid("a hypervolume needs several goals; for one, use ei", "acquisition")
    objectives = (
        3 if isinstance(acquisition, Mace) else 1 if isinstance(acquisition, Ehvi) else goals
    )
    if isinstance(algorithm, Evolution) and algorithm.method == "ga" and objectives > 1:
        why = f"ga minimises one objective, but {acquisition.type} has {objectives} here"
        raise invalid(f"{why}; use nsga2, or an acquisition such as ei or ehvi", "method")


def _check_gradients(study: Study, algorithm: Modelled, has_candidates: bool) -> None:
    surrogate, parameters = algorithm.surrogate, study.parameters.values()
    if not isinstance(surrogate, Gp):
        return
    if all(study.outcomes[name].binary for name in study.measured) and (
        surrogate.gradients == "separate" or surrogate.gradient_source == "finite"
    ):
        raise invalid("every measured outcome is binary, and so has no gradient", "surrogate")
    if surrogate.gradients == "separate" and (isinstance(algorithm, Evolution) or has_candidates):
        why = "separate models guide a local search, which evolution and candidates do not have"
        raise invalid(f"{why}; use joint", "surrogate", "gradients")
    if surrogate.gradient_source == "finite":
        obstacles = {
            "probes would not be among the candidates": has_candidates,
            "probes would run under another context than their point": study.has_context,
            "there is no float or int to probe": not any(
                isinstance(p, RangeParameter) for p in parameters
            ),
        }
        for why in filter(obstacles.get, obstacles):
            raise invalid(why, "surrogate", "gradient_source")
