"""A stand-in for a bad network between the client and the real service."""

import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

import httpx

import asktell

PASS, LOSE_REQUEST, LOSE_ANSWER, CUT_ANSWER = "pass", "lose request", "lose answer", "cut answer"


class Seen(NamedTuple):
    method: str
    path: str
    key: str | None
    authorization: str | None
    time: float


def problem(status, slug, **headers):
    body = {"type": f"urn:asktell:{slug}", "title": slug, "status": status, "detail": slug}
    return httpx.Response(status, json=body, headers=headers)


class Relay(ThreadingHTTPServer):
    """Each request meets the next of `faults`: one of the words above, an answer to give instead,
    or a function of the real answer."""

    def __init__(self, target):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.service = httpx.Client(base_url=target, timeout=120, trust_env=False)
        self.plan()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,)).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
        self.service.close()

    def plan(self, *faults, then=PASS):
        self.faults, self.then, self.seen = list(faults), then, []

    def client(self, **options):
        return asktell.Client(self.url, api_key="", **options)


class Handler(BaseHTTPRequestHandler):
    def relay(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        key, relay = self.headers.get("Idempotency-Key"), self.server
        relay.seen.append(
            Seen(self.command, self.path, key, self.headers.get("Authorization"), time.monotonic())
        )
        answer = fault = relay.faults.pop(0) if relay.faults else relay.then
        if fault == LOSE_REQUEST:
            return
        if not isinstance(fault, httpx.Response):
            headers = {"Idempotency-Key": key} if key else {}
            answer = relay.service.request(self.command, self.path, content=body, headers=headers)
            answer = fault(answer) if callable(fault) else answer
        if fault == LOSE_ANSWER or answer is None:
            return
        self.send_response(answer.status_code)
        self.send_header("Content-Length", len(answer.content))
        if "Retry-After" in answer.headers:
            self.send_header("Retry-After", answer.headers["Retry-After"])
        self.end_headers()
        self.wfile.write(answer.content[:-5] if fault == CUT_ANSWER else answer.content)

    do_GET = do_POST = do_PATCH = do_DELETE = relay

    def log_message(self, *_):
        pass
