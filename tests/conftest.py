from functools import partial

import pytest
from hypothesis import HealthCheck, settings

pytest.register_assert_rewrite("tests.support")

from tests.support.lab import Campaign  # noqa: E402
from tests.support.server import Server  # noqa: E402

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("service"), workers=2) as running:
        yield running


@pytest.fixture(scope="session")
def http(server):
    return server.http


@pytest.fixture(scope="session")
def new(http):
    """Creates a study."""
    return partial(Campaign, http)
