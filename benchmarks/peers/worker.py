"""Answers the benchmark's requests, one JSON list a line: a method's name and its arguments."""

import asyncio
import json
import sys
import time


class Driven:
    """A peer gives `fact` (make one), `successor` (replace it) and `live` (count what stands)."""

    async def replace(self, how_many):
        times = []
        for fact in [await self.fact() for _ in range(how_many)]:
            start = time.perf_counter()
            await self.successor(fact, 1)
            times.append(time.perf_counter() - start)
        assert await self.live(fact) == 1, "the replacement did not take"
        return times

    async def race(self, rounds, racers, at_once=True):
        forks = 0
        for _ in range(rounds):
            fact = await self.fact()
            attempts = [self.successor(fact, number + 1) for number in range(racers)]
            if at_once:
                await asyncio.gather(*attempts)
            else:
                for attempt in attempts:
                    await attempt
            forks += await self.live(fact) != 1
        return forks


def serve(peer):
    answers, sys.stdout = sys.stdout, sys.stderr
    with asyncio.Runner() as runner:
        for line in sys.stdin:
            method, *arguments = json.loads(line)
            answer = runner.run(getattr(peer, method)(*arguments))
            print(json.dumps(answer), file=answers, flush=True)
