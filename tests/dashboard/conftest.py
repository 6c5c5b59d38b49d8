import os

import pytest

from tests.dashboard.browser import BROWSERS, Tab, launched


def pytest_configure(config):
    config.addinivalue_line("markers", "firefox: runs in Firefox as well as in Chromium")


def pytest_generate_tests(metafunc):
    """In Chromium. Those marked `firefox` run there too, and all do if ALL_BROWSERS is set."""
    if "browser" in metafunc.fixturenames:
        both = os.environ.get("ALL_BROWSERS") or metafunc.definition.get_closest_marker("firefox")
        metafunc.parametrize("browser", list(BROWSERS) if both else ["chromium"], indirect=True)


@pytest.fixture(scope="package")
def browser(request):
    """Not for the session: Playwright keeps an event loop running, which other tests would meet."""
    with launched(request.param) as running:
        yield running


@pytest.fixture
def tab(browser, server):
    """Fails the test after a console error, or a request to anything but the service."""
    opened = Tab(browser, server.url)
    yield opened
    opened.close()
