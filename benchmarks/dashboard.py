"""The dashboard by the number of trials, and a batch's grid by its size, beside the smallest.

python -m benchmarks.dashboard [study] [grid]
"""

import sys
from functools import partial

import numpy as np

from benchmarks.harness import Ours, print_table, random_points, service, timed
from benchmarks.wait import MIXED, response
from tests.dashboard.browser import Tab, launched
from tests.support.lab import Campaign, ok, reals

SIZES = (100, 10_000, 100_000)
REPEATS = 3
STEPS = ("chart and table", "next page", "a new result", "an idle poll")
BATCHES = {"96 × 5": ("8x12", 5), "384 × 5": ("16x24", 5), "384 × 200": ("16x24", 200)}
GRID_STEPS = ("open", "a keystroke", "paste a column", "save", "lay out the sheet")
# Seconds in the page itself, each until the frame after its effect has been painted.
IN_THE_GRID = """async () => {
    const frame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    const timed = async (act, finished = () => true) => {
        const start = performance.now();
        act();
        do await frame(); while (!finished());
        return (performance.now() - start) / 1000;
    };
    const find = (selector) => document.querySelector(selector);
    const seconds = [await timed(() => (location.hash += "&batch=1"), () => find(".grid input"))];
    find(".grid input").focus();
    await frame();
    const keys = [];
    const type = (key) => timed(() => document.execCommand("insertText", false, key));
    for (const key of "12345") keys.push(await type(key));
    seconds.push(keys.sort((a, b) => a - b)[2]);
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", "12,5\\r\\n".repeat(find(".grid tbody").rows.length));
    const pasting = new ClipboardEvent("paste", { clipboardData, bubbles: true });
    seconds.push(await timed(() => find(".grid input").dispatchEvent(pasting)));
    seconds.push(await timed(() => find("form").requestSubmit(), () => !find(".badge.pending")));
    seconds.push(await timed(() => dispatchEvent(new Event("beforeprint"))));
    return seconds;
}"""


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


def print_ratios(headings, medians):
    smallest = next(iter(medians.values()))
    table = {
        name: [
            f"{1e3 * s:.0f} ms ({s / least:.1f}×)" for s, least in zip(row, smallest, strict=True)
        ]
        for name, row in medians.items()
    }
    print_table(headings, table)


def by_trials(server, browser):
    experiment, rng = response(goals=1), np.random.default_rng(0)
    medians = {}
    for size in SIZES:
        history = random_points(MIXED, size, rng)
        study = Ours(server.http, MIXED, ["y0"]).having(history, experiment).study
        visits = [visit(browser, server, study, p, experiment) for p in history[:REPEATS]]
        medians[f"{size:,}"] = np.median(visits, axis=0)
    print_ratios(["Trials", *STEPS], medians)


def by_batch(server, browser):
    seconds = {name: [] for name in BATCHES}
    for _ in range(REPEATS):
        for name, (plate, width) in BATCHES.items():
            study = Campaign(server.http, reals([f"reagent {n}" for n in range(width)]))
            ok(study.post("suggest", {"plate": plate}))
            tab = Tab(browser, server.url).open(study)
            tab.region("Trials").get_by_role("table").wait_for()
            seconds[name].append(tab.page.evaluate(IN_THE_GRID))
            tab.close()
    medians = {name: np.median(rows, axis=0) for name, rows in seconds.items()}
    print_ratios(["Trials × parameters", *GRID_STEPS], medians)


def main(*chosen):
    parts = {"study": by_trials, "grid": by_batch}
    with service() as server, launched() as browser:
        for name in chosen or parts:
            parts[name](server, browser)


if __name__ == "__main__":
    main(*sys.argv[1:])
