"""A change whose answer was lost is never said to have changed nothing, and never repeated."""

from contextlib import ExitStack

import pytest
from sqlalchemy import event

import asktell
from tests.client.relay import LOSE_ANSWER, Relay
from tests.support.inline import inline_service
from tests.support.lab import Campaign, real, refused
from tests.support.manual import ROOT, translated
from tests.support.nginx import nginx
from tests.support.server import free_port


def test_the_proxy_and_the_client_send_a_change_once(server, new, tmp_path):
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    with ExitStack() as stack:
        relays = [stack.enter_context(Relay(server.url)) for _ in range(2)]
        places = {
            f"replica-{number}:8000": f"127.0.0.1:{relay.server_port} max_fails=0"
            for number, relay in enumerate(relays, start=1)
        }
        site = (ROOT / "docker/nginx.conf").read_text()
        listening = {"8080;": f"127.0.0.1:{port};"}
        stack.enter_context(nginx(tmp_path, translated(site, places | listening)))
        client = stack.enter_context(asktell.Client(url, "", retry_for=20))
        client.wait_until_ready()
        study = client.study(new([real("x")]).name)
        study.record({"x": 0}, {"y": 1})
        for change in (
            lambda: study.correct(1, {"y": 3}),
            lambda: study.change(stop={"max_trials": 9}),
            lambda: study.delete(force=True),
        ):
            for relay in relays:
                relay.plan(LOSE_ANSWER)
            with pytest.raises(asktell.Unavailable, match="may have been made") as caught:
                change()
            assert caught.value.type == "urn:asktell:unconfirmed"
            assert sum(len(relay.seen) for relay in relays) == 1
        refused(server.http.get(f"/studies/{study.name}"), 404)


def test_a_database_that_is_lost_at_the_commit_leaves_a_change_unconfirmed(tmp_path, postgres):
    def cut(connection):
        pid = connection.connection.driver_connection.info.backend_pid
        postgres.execute(f"SELECT pg_terminate_backend({pid}, 20000)")

    with inline_service(tmp_path, database=postgres.create_database()) as http:
        study = Campaign(http, [real("x")])
        study.tell([{"x": 0}], lambda _: 1)
        event.listen(http.app_state["service"].database.engines.writing, "commit", cut)
        for answer in (
            study.correct(1, outcomes={"y": 2}),
            http.delete(f"{study.path}?force=true"),
        ):
            refused(answer, 503, "unconfirmed")
            assert "Retry-After" not in answer.headers
        refused(study.post("suggest", key="k"), 503, "unavailable")
