"""Computing on a real Dask cluster."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import httpx
from distributed import Client

from tests.support.cluster import LOOPBACK, dask, shell
from tests.support.lab import Campaign, choice, definition, ok, real, reals, refused
from tests.support.manual import recipe
from tests.support.programs import eventually
from tests.support.server import Server, free_port

PARAMETERS = [*reals("ab"), choice("c", "XYZ")]


def campaign(http, seed):
    study = Campaign(http, PARAMETERS, constraints=["a + b <= 1"], seed=seed)
    points = study.run(lambda p: (p["a"] - 0.3) ** 2 + (p["c"] == "X"), 5, count=2)
    return points, study.predict(points[0]), study.recommend()


def hang():
    """Runs in a worker."""
    import threading

    from app.engine import run

    run.run = lambda job: threading.Event().wait()


def test_a_cluster_gives_the_same_answers_and_may_come_and_go(tmp_path, http):
    port = str(free_port())
    address = f"tcp://127.0.0.1:{port}"
    # Several threads, as a cluster that was not set up for this would have.
    options = " ".join(["--nworkers 2 --nthreads 2", *LOOPBACK])
    places = {"tcp://10.0.0.5:8786": address, "--nworkers 8 --nthreads 1": options}
    _, workers, _ = recipe("docs/deployment.md", "dask worker", places).splitlines()
    server = Server(tmp_path, dask_scheduler=address, compute_seconds=8).launch()

    def health():
        with suppress(httpx.TransportError):
            return server.http.get("/health").status_code

    with ExitStack() as stack:
        stack.callback(server.stop)
        assert eventually(health) == 503
        study = Campaign(server.http, [real("x")])
        study.tell([{"x": x} for x in (0, 0.5, 1)], lambda p: p["x"])
        refused(study.post("suggest"), 503, "unavailable", saying="Dask")

        scheduler = stack.enter_context(ExitStack())
        scheduler.enter_context(dask(tmp_path, "scheduler", "--port", port))
        stack.enter_context(shell(tmp_path, workers))
        server.wait()
        assert server.workers() == []
        with ThreadPoolExecutor(4) as pool:
            on_cluster = list(pool.map(campaign, [server.http] * 4, range(4)))
        assert on_cluster == [campaign(http, seed) for seed in range(4)]
        impossible = definition([real("x")], constraints=["x > 2"])
        refused(server.http.post("/studies", json=impossible), 422, at="/constraints/0")
        limited = definition([real("x")], constraints=["x < 0.5"])
        ok(server.http.post("/studies", json=limited), 201)

        with Client(address) as client:
            client.wait_for_workers(2, timeout=120)
            spare, stuck = client.nthreads()
            client.retire_workers([spare], close_workers=True)
            client.run(hang, workers=[stuck])
            answer = ok(study.post("suggest"))
            assert answer["trials"][0]["source"] == "fallback"
            assert "TookTooLong" in answer["warnings"][0]
            assert stuck not in client.nthreads()
        assert len(study.suggest()) == 1

        scheduler.close()
        refused(study.post("suggest"), 503, "unavailable", saying="Dask")
        study.observe({"trial": 4, "outcomes": {"y": 1}})
        eventually(lambda: health() == 503)
        ok(server.http.post("/studies", json=limited))
        refused(server.http.post("/studies", json=limited | {"constraints": ["x < 0.6"]}), 409)

        stack.enter_context(dask(tmp_path, "scheduler", "--port", port))
        eventually(lambda: health() == 200)
        assert study.suggest()[0]["source"] != "fallback"
