"""Questions beside constant writes, against reads of beliefs by the same clients.

A fifth of the clients only write. The rest ask a question and read an entity's beliefs in turn, so
both meet the same load. All go through one `quoth serve`, each with a named token.
"""

import asyncio
import random
import time
from uuid import uuid4

from serving import Client, Tally, percentiles, seeded, serving, tokens_for


def crowding(rig):
    """For 10 and for 50 clients: milliseconds, and how a question compares with a read."""
    size, seconds = rig.size(10_000, 100), rig.size(60, 3)
    for clients in (10, 50):
        repo = rig.repo("small", f"crowd-{uuid4().hex[:8]}")
        yield f"{clients}_clients", measure(repo, rig.address("small"), size, seconds, clients)


def measure(repo, address, size, seconds, clients):
    contested = seeded(repo, size)
    with tokens_for(repo, clients) as tokens, serving(repo.graph, address) as root:
        tally = asyncio.run(_crowd(root, tokens, contested, size, seconds))
    assert set(tally.answers) == {"ok"}, tally.answers
    query, beliefs = (percentiles(tally.times[f"rest {name}"]) for name in ("query", "beliefs"))
    return {
        "query_p50_p95_p99_ms": query,
        "beliefs_p50_p95_p99_ms": beliefs,
        "times_a_read": round(query[0] / beliefs[0], 2),
        "p95_times_median": round(query[1] / query[0], 2),
        "questions": len(tally.times["rest query"]),
        "writes": len(tally.times["rest record"]),
    }


async def _crowd(root, tokens, contested, size, seconds):
    tally = Tally()
    clients = [
        Client(root, token, False, random.Random(number), tally, contested, size)
        for number, token in enumerate(tokens)
    ]
    # The first calls pay for imports, query plans, the first view and its first move.
    for action in ("beliefs", "query", "record", "query"):
        await clients[0].act(action)
    tally.times.clear()
    until = time.monotonic() + seconds

    async def work(client, actions):
        while time.monotonic() < until:
            for action in actions:
                await client.act(action)
        await client.http.aclose()

    roles = (["query", "beliefs"] if number % 5 else ["record"] for number in range(len(clients)))
    await asyncio.gather(*map(work, clients, roles))
    return tally
