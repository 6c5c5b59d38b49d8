"""A whole campaign on a simulated reactor."""

import itertools
import sys
import time
from contextlib import ExitStack, suppress
from typing import Annotated, Any

import typer

from app.cli import reactor
from app.cli.address import Url, connect
from app.cli.terminal import one_line_errors, say
lazy import asktell
lazy from app.cli.temporary import temporary_service

commands = typer.Typer()


@commands.command()
def demo(
    trials: Annotated[int, typer.Option(min=6, max=1000, help="Experiments to run.")] = 25,
    wait: Annotated[
        bool | None,
        typer.Option(
            help="Keep a temporary service up afterwards, for its dashboard.",
            show_default="in a terminal",
        ),
    ] = None,
    url: Url = None,
) -> None:
    """Optimise a simulated reactor under drifting humidity. Starts a service if none is running."""
    with one_line_errors(), ExitStack() as stack:
        client = stack.enter_context(connect(url))
        temporary = not url and not _answers()
        if temporary:
            say(f"No service answers at {client.url}, so the demo starts a temporary one.")
            address = stack.enter_context(temporary_service())
            client = stack.enter_context(asktell.Client(address, api_key=""))
        _campaign(client, trials)
        if not temporary:
            say(f"See it on the dashboard: {client.url}/")
        elif sys.stdout.isatty() if wait is None else wait:
            with suppress(KeyboardInterrupt):
                say(f"See it on the dashboard: {client.url}/")
                say("Ctrl-C stops the temporary service, and discards the study.")
                while True:
                    time.sleep(1)
        else:
            say("The temporary service ends here. To see its dashboard, add --wait.")


def _answers() -> bool:
    try:
        with connect(None, retry_for=0) as client:
            client.studies()
    except asktell.Unavailable:
        return False
    return True


def _campaign(client: asktell.Client, trials: int) -> None:
    taken = {study.name for study in client.studies()}
    name = next(name for n in itertools.count(1) if (name := f"demo-{n}") not in taken)
    study = client.create_study(name, reactor.PARAMETERS, reactor.OUTCOMES, seed=1)
    rig = reactor.Reactor()

    def experiment(point: dict[str, Any]) -> float:
        result = rig.run(point)
        bar = "#" * round(result / 4)
        say(
            f"{rig.runs:3}  {point['humidity']:6.1f} %  {point['temperature']:8.1f} °C  "
            f"{point['minutes']:7.1f}  {point['catalyst']:8}  {result:4.1f} %  {bar}"
        )
        return result

    say(f"Study {name}: the most yield from a simulated reactor, whatever the humidity.")
    say(f"Watch it at {client.url}/")
    say()
    say("run  humidity  temperature  minutes  catalyst  yield")
    study.optimize(experiment, trials, context=rig.conditions, progress=False)
    say()
    say(f"Recommended after {trials} experiments:")
    for humidity in (30, 70):
        point = study.recommend(context={"humidity": humidity})[0].parameters
        say(
            f"  at {humidity} % humidity: {point['catalyst']}, {point['temperature']:g} °C, "
            f"{point['minutes']:g} min. That yields {reactor.true_yield(point):.1f} %, "
            f"of a possible {reactor.best_possible(humidity):.1f} %."
        )
    say()
