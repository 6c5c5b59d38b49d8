"""Named keys, and an agent that speaks MCP through the official SDK."""

import asyncio
import json
from contextlib import asynccontextmanager, closing

import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from app.domain.access import named_key
from app.storage.database import Database
from app.studies import keys


def add_keys(database, **wanted):
    """`name=(role, *patterns)`, as `asktell keys add` does. Returns each one's header."""
    with closing(Database(database, guest=True)) as opened:
        return {
            name: bearer(asyncio.run(keys.add(opened, named_key(name, role, patterns))))
            for name, (role, *patterns) in wanted.items()
        }


def bearer(secret):
    return {"Authorization": f"Bearer {secret}"}


@asynccontextmanager
async def agent(url, mode="auto", **options):
    async with (
        httpx2.AsyncClient(timeout=120, trust_env=False, **options) as http,
        Client(streamable_http_client(f"{url}/mcp", http_client=http), mode=mode) as client,
    ):
        yield client


async def use(client, tool, **arguments):
    """The answer of a call that succeeds."""
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content[0].text
    return result.structured_content


def rpc(http, method, headers=(), **params):
    """One message with no SDK, and in a form that the SDK would not write if need be."""
    message = json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
    kinds = {"Content-Type": "application/json", "Accept": "application/json"}
    return http.post("/mcp", content=message, headers=kinds | dict(headers))


def called(http, tool, arguments, headers=()):
    """The tool's answer, or its problem."""
    answer = rpc(http, "tools/call", headers, name=tool, arguments=arguments)
    assert answer.status_code == 200, answer.text
    return json.loads(answer.json()["result"]["content"][0]["text"])
