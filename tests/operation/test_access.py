import pytest

from tests.support.inline import inline_service
from tests.support.lab import definition, ok, real, refused


@pytest.mark.parametrize(
    "host", ["localhost", "LOCALHOST:1", "127.0.0.1:8000", "127.8.8.8", "[::1]:8000"]
)
def test_loopback_hosts_are_served(http, host):
    ok(http.get("/studies", headers={"Host": host}))


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "lab.example"},
        {"Host": "localhost.lab.example"},
        {"Host": "127.0.0.1.lab.example:8000"},
        {"Host": "lab.example@localhost"},
        {"Host": "0.0.0.0"},
        {"X-Forwarded-For": "127.0.0.1"},
        {"Forwarded": "for=127.0.0.1"},
    ],
)
def test_other_hosts_and_proxies_are_not(http, headers):
    refused(http.get("/studies", headers=headers), 403, "forbidden", saying="ASKTELL_API_KEY")


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://lab.example"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_another_site_cannot_write(new, server, headers):
    study = new([real("x")])
    refused(server.http.post(f"{study.path}/suggest", headers=headers), 403, "forbidden")
    refused(server.http.delete(study.path, headers=headers), 403, "forbidden")
    assert study.trials() == []
    ok(
        server.http.post(
            f"{study.path}/suggest", headers={"Origin": server.url, "Sec-Fetch-Site": "same-origin"}
        )
    )


@pytest.mark.parametrize(
    ("caller", "status"), [("192.0.2.7", 403), ("::ffff:192.0.2.7", 403), ("::ffff:127.0.0.1", 200)]
)
def test_without_a_key_only_this_machine_is_answered(tmp_path, caller, status):
    with inline_service(tmp_path, caller) as http:
        assert [http.get(path).status_code for path in ("/studies", "/health")] == [status] * 2


@pytest.mark.parametrize("caller", ["192.0.2.7", "127.0.0.1"])
def test_with_a_key_whoever_presents_it_is_answered(tmp_path, caller):
    with inline_service(tmp_path, caller, api_key="sesame") as http:
        for given in ("", "Bearer", "Bearer sesam", "Basic sesame", "sesame", "Bearer sésame"):
            answer = http.get("/studies", headers={"Authorization": given.encode()})
            refused(answer, 401, "unauthorised")
            assert answer.headers["WWW-Authenticate"] == "Bearer"
        headers = {
            "Authorization": "bearer sesame",
            "Host": "lab.example",
            "X-Forwarded-For": "192.0.2.9",
        }
        ok(http.post("/studies", json=definition([real("x")]), headers=headers), 201)
        assert {
            http.get(path).status_code for path in ("/health", "/docs", "/openapi.json", "/")
        } == {200}
