import logging

import pytest

from tests.support.inline import inline_service
from tests.support.lab import Campaign, definition, ok, real, refused
from tests.support.nginx import nginx
from tests.support.programs import eventually
from tests.support.server import answer_from, asktell, free_port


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
        {"Via": "1.1 gateway"},
        {"X-Forwarded-Proto": "https"},
        {"X-Real-IP": "192.0.2.7"},
        {"CF-Connecting-IP": "192.0.2.7"},
        {"True-Client-IP": "192.0.2.7"},
        {"X-Original-URL": "/studies"},
    ],
)
def test_other_hosts_and_proxies_are_not(http, headers):
    refused(http.get("/studies", headers=headers), 403, "forbidden", saying="ASKTELL_API_KEY")


def test_nor_is_an_nginx_that_adds_no_header(server, tmp_path):
    address = f"127.0.0.1:{free_port()}"
    with nginx(
        tmp_path, f"server {{ listen {address}; location / {{ proxy_pass {server.url}; }} }}"
    ):
        answer = eventually(lambda: answer_from(f"http://{address}/studies"))
    refused(answer, 403, "forbidden", saying="proxy")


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


def test_the_read_only_key_asks_anything_and_changes_nothing(tmp_path, caplog):
    with inline_service(tmp_path, api_key="sesame", read_only_key="barley") as http:
        caplog.set_level(logging.DEBUG, "app")
        refused(http.get("/metrics"), 401)
        http.headers["Authorization"] = "Bearer sesame"
        study = Campaign(http, [real("x")], name="predict")
        study.run(lambda p: p["x"], 4)
        before = study.trials()

        http.headers["Authorization"] = "Bearer barley"
        assert len(study.predict({"x": 0.5})) == len(study.recommend()) == len(study.best()) == 1
        assert http.get("/metrics").status_code == 200
        changes = [
            (method, path.format(name=study.name, id=1))
            for path, methods in ok(http.get("/openapi.json"))["paths"].items()
            for method in methods
            if method != "get" and not path.endswith(("/predict", "/recommend", "/slices"))
        ]
        assert len(changes) >= 7
        for change in changes:
            refused(http.request(*change), 403, "read-only")
        assert study.trials() == before
    assert "request" in caplog.text
    logged = str([vars(record) for record in caplog.records])
    assert "sesame" not in logged
    assert "barley" not in logged


@pytest.mark.parametrize("settings", [{}, {"api_key": "barley"}, {"api_key": " "}])
def test_keys_that_would_mislead_stop_the_start(tmp_path, settings):
    database = f"sqlite:///{tmp_path}/studies.db"
    said = asktell(
        "serve", "--port", "0", status=1, database=database, read_only_key="barley", **settings
    )
    assert "bad setting" in said
    assert "barley" not in said


def test_a_key_file_is_generated_once_and_kept_private(tmp_path):
    file = tmp_path / "key"
    key = asktell("key", api_key_file=file).strip()
    assert len(key) >= 32
    assert file.stat().st_mode & 0o077 == 0
    with inline_service(tmp_path, api_key_file=file) as http:
        refused(http.get("/studies"), 401)
        ok(http.get("/studies", headers={"Authorization": f"Bearer {key}"}))
    assert "no key is set" in asktell("key", status=1)


def test_a_key_file_saved_on_windows_is_read_or_refused_by_name(tmp_path):
    file = tmp_path / "key"
    file.write_bytes("sésame\r\n".encode("utf-8-sig"))
    assert asktell("key", api_key_file=file) == "sésame\n"
    file.write_bytes(saved := "sesame\r\n".encode("utf-16"))
    assert f"{file} is not UTF-8" in asktell("key", status=1, api_key_file=file)
    assert file.read_bytes() == saved
