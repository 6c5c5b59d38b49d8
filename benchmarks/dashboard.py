"""The dashboard at 100, 10,000 and 100,000 trials, each time beside that of the smallest study.

python -m benchmarks.dashboard
"""

from functools import partial

import numpy as np

from benchmarks.harness import Ours, print_table, random_points, service, timed
from benchmarks.wait import MIXED, response
from tests.dashboard.browser import Tab, launched

SIZES = (100, 10_000, 100_000)
REPEATS = 3
STEPS = ("chart and table", "next page", "a new result", "an idle poll")


def visit(browser, server, study, point, experiment):
    """Seconds for each step, in a browser that has nothing cached."""
    tab = Tab(browser, server.url)
    size = study.get()["counts"]["completed"]

    def shown(text):
        # Playwright's own waits look at growing intervals, which would be most of these times.
        tab.page.evaluate(
            """async (text) => {
                const ready = () => document.querySelector(".chart[aria-label]")
                    && document.querySelector("main").textContent.includes(text);
                do await new Promise(requestAnimationFrame); while (!ready());
            }""",
            text,
        )

    def load():
        tab.open(study)
        shown(f"1–20 of {size:,}")

    def turn_page():
        tab.page.evaluate("document.querySelector('[aria-label=\"Next page\"]').click()")
        shown("21–40 of")

    def refresh():
        tab.poll()
        shown(f"of {size + 1:,}")

    seconds = [timed(load)[0]]
    tab.settle()
    seconds.append(timed(turn_page)[0])
    study.tell([point], experiment)
    seconds.append(timed(refresh)[0])
    tab.settle().close()
    since = {"since": study.get("progress")["version"]}
    poll = partial(server.http.get, f"{study.path}/progress", params=since)
    return [*seconds, min(timed(poll)[0] for _ in range(REPEATS))]


def main():
    experiment, rng = response(goals=1), np.random.default_rng(0)
    table, smallest = {}, None
    with service() as server, launched() as browser:
        for size in SIZES:
            history = random_points(MIXED, size, rng)
            study = Ours(server.http, MIXED, ["y0"]).having(history, experiment).study
            visits = [visit(browser, server, study, p, experiment) for p in history[:REPEATS]]
            seconds = np.median(visits, axis=0)
            smallest = seconds if smallest is None else smallest
            pairs = zip(seconds, seconds / smallest, strict=True)
            table[f"{size:,}"] = [f"{1e3 * time:.0f} ms ({ratio:.1f}×)" for time, ratio in pairs]
    print_table(["Trials", *STEPS], table)


if __name__ == "__main__":
    main()
