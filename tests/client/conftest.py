import pytest

import asktell
from tests.client.relay import Relay
from tests.support.lab import MINIMISE, definition


@pytest.fixture(scope="session")
def client(server):
    with asktell.Client(server.url, api_key="") as connected:
        yield connected


@pytest.fixture
def create(client):
    def study(parameters, outcomes=MINIMISE, through=client, **more):
        return through.create_study(**definition(parameters, outcomes, **more))

    return study


@pytest.fixture
def relay(server):
    with Relay(server.url) as running:
        yield running
