"""Fifty clients, each with a named token, read and write through one `quoth serve` for a minute.

Forty call the REST API and ten call MCP tools, each sending its next request as soon as the last is
answered. Every write has an idempotency key, and one in ten is sent a second time.
"""

import asyncio
import json
import os
import random
import subprocess
import sys
import time
from collections import Counter, defaultdict
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from statistics import quantiles
from uuid import uuid4

import httpx2

from quoth import Provenance, Schema, Statement
from quoth.audit import audit
from quoth.tokens import create_token, revoke_token

CLIENTS, AGENTS = 50, 10
SCHEMA = Schema(version="team", predicates={"*": {"fields": {"*": {}}}})
MIX = {"claims": 25, "beliefs": 25, "search": 15, "query": 5, "record": 20, "supersede": 10}
QUESTION = "MATCH ({name: $name})-[:needs]->()-[:needs]->(far) RETURN far.name"
CONTESTED = 20


def team(rig):
    repo = rig.repo("small", f"team-{uuid4().hex[:8]}")
    yield from measure(repo, rig.address("small"), rig.size(10_000, 100), rig.size(60, 3)).items()


def seeded(repo, size):
    """Fill a graph, and give the ids of the claims that clients will race to correct."""
    repo.define(SCHEMA)
    links = (
        Statement(subject=f"service{n}", predicate="needs", object=f"service{(n * 7 + 1) % size}")
        for n in range(size)
    )
    repo.record_many(links, Provenance(source="seed", run="seed", schema_version="team"))
    return [claim.id for claim in repo.now().claims(limit=CONTESTED)]


@contextmanager
def tokens_for(repo, clients):
    expiry = datetime.now(UTC) + timedelta(hours=1)
    tokens = [
        create_token(repo, f"{repo.graph}-{n}", role="write", expires_at=expiry)
        for n in range(clients)
    ]
    try:
        yield tokens
    finally:
        for token in tokens:
            revoke_token(repo, token.name)


def measure(repo, address, size, seconds):
    contested = seeded(repo, size)
    with tokens_for(repo, CLIENTS) as tokens, serving(repo.graph, address) as root:
        tally = asyncio.run(crowd(root, tokens, contested, size, seconds))

    now = repo.now()
    stored = {
        c.id: c.provenance.agent for c in now.claims(status=None) if c.provenance.run != "seed"
    }
    return {
        "clients": CLIENTS,
        "seconds": seconds,
        "claims_before": size,
        "requests_a_second": round(sum(map(len, tally.times.values())) / seconds, 1),
        "p50_p95_p99_ms": {name: percentiles(each) for name, each in sorted(tally.times.items())},
        "answers": dict(tally.answers),
        "server_errors": sum(n for code, n in tally.answers.items() if code not in EXPECTED),
        "writes": len(tally.written),
        "each_write_once_under_its_token": stored == tally.written,
        "audit_clean": audit(now).ok,
    }


EXPECTED = ("ok", "already_superseded")
"""Clients race to correct the same few claims, so some are told that they lost."""


def percentiles(seconds):
    cuts = quantiles(seconds * 2 if len(seconds) == 1 else seconds, n=100, method="inclusive")
    return [round(cuts[each - 1] * 1e3, 1) for each in (50, 95, 99)]


@contextmanager
def serving(graph, address):
    """A server for a team, on loopback. The clients stand where its proxy would."""
    database = {
        "NEO4J_URI": address.uri,
        "NEO4J_USERNAME": address.username,
        "NEO4J_PASSWORD": address.password,
    }
    flags = ["--graph", graph, "--port", "0", "--proxy", "https://localhost", "--json"]
    command = [sys.executable, "-m", "quoth_cli", "serve", *flags]
    with subprocess.Popen(command, env=os.environ | database, stdout=subprocess.PIPE) as process:
        try:
            yield f"http://127.0.0.1:{json.loads(process.stdout.readline())['port']}"
        finally:
            process.terminate()


class Tally:
    def __init__(self):
        self.times, self.answers, self.written = defaultdict(list), Counter(), {}


async def crowd(root, tokens, contested, size, seconds):
    tally = Tally()
    clients = [
        Client(root, token, number < AGENTS, random.Random(number), tally, contested, size)
        for number, token in enumerate(tokens)
    ]
    # The first call of each kind pays for imports, query plans and the first view.
    for client in (clients[0], clients[-1]):
        for action in MIX:
            await client.act(action)
    tally.times.clear()
    until = time.monotonic() + seconds
    await asyncio.gather(*(client.work(until) for client in clients))
    return tally


class Client:
    def __init__(self, root, token, over_mcp, chance, tally, contested, size):
        headers = {"Authorization": f"Bearer {token.token}"}
        self.http = httpx2.AsyncClient(base_url=root, headers=headers, timeout=300, trust_env=False)
        self.name, self.chance, self.tally = token.name, chance, tally
        self.contested, self.size = contested, size
        self.surface, self.send = ("mcp", self.call) if over_mcp else ("rest", self.request)

    async def work(self, until):
        while time.monotonic() < until:
            await self.act(*self.chance.choices(list(MIX), MIX.values()))
        await self.http.aclose()

    async def act(self, action):
        name, place = f"service{self.chance.randrange(self.size)}", self.chance.randrange(CONTESTED)
        given = {
            "claims": {"subject": name},
            "beliefs": {"subject": name},
            "search": {"text": name},
            "query": {"cypher": QUESTION, "params": {"name": name}},
            "record": {"subject": name, "predicate": "saw", "object": uuid4().hex},
            "supersede": {"id": self.contested[place], "fields": {"n": self.chance.random()}},
        }[action]
        key = str(uuid4()) if action in ("record", "supersede") else None
        for sending in range(2 if key and self.chance.random() < 0.1 else 1):
            start = time.perf_counter()
            answer = await self.send(action, given, key)
            label = f"{self.surface} {'retry' if sending else action}"
            self.tally.times[label].append(time.perf_counter() - start)
            self.tally.answers[answer.get("code", "ok")] += 1
            if key and "code" not in answer:
                self.tally.written[answer["id"]] = self.name
            if action == "supersede" and self.contested[place] == given["id"]:
                self.contested[place] = answer.get("successor_id") or answer.get("id", given["id"])

    async def request(self, action, given, key):
        if action == "query":
            return (await self.http.post("/api/query", json=given)).json()
        if key is None:
            return (await self.http.get(f"/api/{action}", params=given)).json()
        by = {"source": "bench", "run": self.name, "schema_version": "team"}
        body = {"statement": given, "provenance": by}
        if action == "supersede":
            body = {"id": given["id"], "correction": {"fields": given["fields"]}, "provenance": by}
        sent = await self.http.post(f"/api/{action}", json=body, headers={"Idempotency-Key": key})
        return sent.json().get("result", sent.json())

    async def call(self, action, given, key):
        arguments = given | ({"idempotency_key": key} if key else {})
        arguments |= {"reason": "Measured."} if action == "supersede" else {}
        parameters = {"name": action, "arguments": arguments}
        message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": parameters}
        body = (await self.http.post("/mcp", json=message)).json()
        result = body.get("result", {}).get(
            "structuredContent", {"code": body.get("code", "crash")}
        )
        return result.get("claim", result)
