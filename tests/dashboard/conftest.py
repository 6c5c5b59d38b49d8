import os

import pytest

from tests.dashboard.browser import CHROMIUM, Tab, chromium


@pytest.fixture(scope="module")
def browser():
    """Not for the session: Playwright keeps an event loop running, which other tests would meet."""
    if not CHROMIUM:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not on PATH")
    with chromium() as launched:
        yield launched


@pytest.fixture
def tab(browser, server):
    """Fails the test after a console error, or a request to anything but the service."""
    opened = Tab(browser, server.url)
    yield opened
    opened.close()
