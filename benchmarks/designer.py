"""The form that designs a study, at 2, 20 and 200 parameters, each beside the smallest.

python -m benchmarks.designer
"""

import numpy as np

from benchmarks.harness import print_table, service
from tests.dashboard.browser import Tab, launched
from tests.support.lab import Campaign, choice, real

SIZES = (2, 20, 200)
REPEATS = 5
STEPS = ("open", "type in a bound", "type in a name", "add a setting", "the service's verdict")

# In the page, because Playwright's own waits would be most of these times. A step lasts until the
# page is laid out again; waiting for a frame would round every time up to 17 ms.
_STEPS = """async (address) => {
    const find = (selector) => document.querySelector(selector);
    const until = async (ready) => { while (!ready()) await new Promise((r) => setTimeout(r)); };
    async function timed(act, ready = () => true) {
        await new Promise((r) => setTimeout(r, 50));
        const start = performance.now();
        act();
        await until(ready);
        document.body.getBoundingClientRect();
        return performance.now() - start;
    }
    const type = (selector, text) => () => {
        const input = find(`[aria-label="Setting 1"] ${selector} input`);
        input.value = text;
        input.dispatchEvent(new Event("input"));
    };
    const add = () => find('[aria-label="Settings"] .actions button').click();
    const times = [
        await timed(() => (location.hash = address), () => find(".footer")),
        await timed(type(".short", "0.1")),
        await timed(type(".name", "renamed")),
        await timed(add),
    ];
    return [...times, await timed(type(".short", "7"), () => find("[aria-invalid]"))];
}"""


def study_of(http, size):
    parameters = [choice(f"x{n}", "ABCDEFGH") if n % 4 == 3 else real(f"x{n}") for n in range(size)]
    constraints = [f"x{n} + x{n + 1} <= 1.5" for n in range(0, size, 4)]
    return Campaign(http, parameters, constraints=constraints)


def visit(browser, server, study):
    tab = Tab(browser, server.url).open()
    tab.page.locator(".studies article").first.wait_for()
    times = tab.page.evaluate(_STEPS, f"change={study.name}")
    tab.forgive(422)
    tab.close()
    return times


def main():
    with service() as server, launched() as browser:
        studies = [study_of(server.http, size) for size in SIZES]
        rounds = [[visit(browser, server, study) for study in studies] for _ in range(REPEATS)]
    medians = np.median(rounds, axis=0)
    table = {
        str(size): [
            f"{t:.0f} ms ({t / least:.1f}×)" for t, least in zip(row, medians[0], strict=True)
        ]
        for size, row in zip(SIZES, medians, strict=True)
    }
    print_table(["Parameters", *STEPS], table)


if __name__ == "__main__":
    main()
