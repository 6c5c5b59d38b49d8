"""Keep a beamline aligned while its optics warm up.

The mirror's temperature cannot be set, only read, and the best angles move with it. As context,
it lets the model learn the drift, and then recommend angles for any temperature.
"""

import math
import random

import asktell

SHOTS = 35


class Beamline:
    """Stands in for the motors, the thermocouple and the detector."""

    def __init__(self) -> None:
        self.shots, self.noise = 0, random.Random(0)

    def conditions(self) -> dict[str, float]:
        return {"mirror temperature": round(25 - 3 * math.cos(self.shots / 5), 2)}

    def flux(self, point: asktell.Point) -> float:
        warming = point["mirror temperature"] - 25
        miss = math.hypot(point["pitch"] - 10 - 6 * warming, point["roll"] + 15 + 3 * warming)
        return math.exp(-((miss / 40) ** 2))

    def measure(self, point: asktell.Point) -> asktell.Result:
        self.shots += 1
        # The motors stop near their set points, and the encoders say where.
        reached = {axis: point[axis] + self.noise.gauss(0, 0.1) for axis in ("pitch", "roll")}
        flux = self.noise.gauss(self.flux(point | reached), 0.01)
        return asktell.Result({"flux": flux}, parameters=reached, noise={"flux": 0.01})


study = asktell.Client().create_study(
    "beamline",
    parameters=[
        {"name": "pitch", "type": "float", "low": -60, "high": 60, "unit": "µrad"},
        {"name": "roll", "type": "float", "low": -60, "high": 60, "unit": "µrad"},
        {"name": "mirror temperature", "type": "float", "low": 22, "high": 28, "context": True},
    ],
    outcomes=[{"name": "flux", "goal": "maximize"}],
    seed=1,
)
beamline = Beamline()
study.optimize(beamline.measure, SHOTS, context=beamline.conditions, worker="hutch-b")

for temperature in (23, 25, 27):
    point = study.recommend(context={"mirror temperature": temperature})[0].parameters
    print(
        f"At {temperature} °C: pitch {point['pitch']:5.1f}, roll {point['roll']:5.1f} µrad "
        f"give {beamline.flux(point):.0%} of the full flux"
    )
