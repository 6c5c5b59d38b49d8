from contextlib import ExitStack
from functools import cache, partial

import pytest
from hypothesis import HealthCheck, settings

pytest.register_assert_rewrite("tests.support", "tests.dashboard.browser")

from tests.support.lab import Campaign  # noqa: E402
from tests.support.postgres import Postgres  # noqa: E402
from tests.support.server import Server  # noqa: E402

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


BACKENDS = ["sqlite", "postgresql"]


def pytest_generate_tests(metafunc):
    if "server" in metafunc.fixturenames and metafunc.definition.path.parent.name == "http":
        metafunc.parametrize("server", BACKENDS, indirect=True, scope="session")


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as running:
        yield running


@pytest.fixture(params=BACKENDS)
def database(request, tmp_path):
    """The URL of an empty database of each kind."""
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path}/studies.db"
    return request.getfixturevalue("postgres").create_database()


@pytest.fixture(scope="session")
def server_on(tmp_path_factory):
    """Starts one service for each kind of database, however the tests are ordered."""

    @cache
    def start(backend):
        settings = {"workers": 2}
        if backend == "postgresql":
            settings["database"] = stack.enter_context(Postgres()).create_database()
        return stack.enter_context(Server(tmp_path_factory.mktemp(backend), **settings))

    with ExitStack() as stack:
        yield start


@pytest.fixture(scope="session")
def server(request, server_on):
    """On SQLite and, for the tests in `http/`, on PostgreSQL too."""
    return server_on(getattr(request, "param", "sqlite"))


@pytest.fixture(scope="session")
def http(server):
    return server.http


@pytest.fixture(scope="session")
def new(http):
    """Creates a study."""
    return partial(Campaign, http)
