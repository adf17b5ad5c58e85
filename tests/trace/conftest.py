from types import SimpleNamespace

import pytest

from quoth import Provenance
from story import OPEN, by, say


@pytest.fixture
def repo(repo):
    repo.define(OPEN)
    return repo


@pytest.fixture
def desk(repo):
    """An agent answers a request with two sub-agents, one of which fails."""
    told = SimpleNamespace()
    told.old = repo.record(say("order-7", "state", "placed"), by(run="seed"))
    told.rumour = repo.record(say("order-7", "flagged-as", "fraud"), by(run="seed"))
    here = Provenance(source="desk", schema_version="open")
    with repo.run("request", name="Refund", agent="desk", inputs={"ask": "refund order 7"}) as top:
        with repo.run("research", agent="clerk"):
            with repo.run("lookup") as lookup:
                answer = lookup.called("orders-api", request={"id": 7}, response="was\nshipped")
                told.new = repo.record(
                    say("order-7", "state", "shipped", quote="was\nshipped"),
                    Provenance(source=answer, schema_version="open"),
                )
            told.midway = repo.now()
            repo.retract(told.rumour.id, here.model_copy(update={"reason": "cleared"}))
        with pytest.raises(TimeoutError), repo.run("pay", agent="cashier"):
            told.owed = repo.record(say("order-7", "cell", 40), here)
            raise TimeoutError("the bank is down")
        top.outputs = {"refunded": False}
    return told
