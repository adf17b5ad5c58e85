"""A question is about its own moment."""

from datetime import UTC, datetime, timedelta

import pytest

import quoth
from plain_graphs import stored
from quoth import Source, views
from quoth.ledger import reader_of
from quoth.views import filling, layout
from quoth.views.home import Home
from quoth.views.language.parser import parse
from quoth.views.language.periods import filters_on_period
from story import OPEN, by, say

CEO = "MATCH ()-[r:ceo]->(p) {} RETURN p.name ORDER BY p.name"


def year(number):
    return datetime(number, 1, 1, tzinfo=UTC)


def ceos(snapshot, where="", **options):
    return [name for (name,) in views.query(snapshot, CEO.format(where), **options).rows]


def view_ids(repo):
    return {each.id for each in Home(reader_of(repo.now()).database, repo.graph).manifests()}


@pytest.fixture
def acme(repo):
    repo.define(OPEN)
    said = [
        say("Acme", "ceo", "Ann", valid_from=year(2010), valid_to=year(2020)),
        say("Acme", "ceo", "Bob", valid_from=year(2020), valid_to=year(2099)),
        say("Acme", "ceo", "Cy", valid_from=year(2099)),
        say("Acme", "cell", 5, valid_from=year(2010)),
        say("Acme", "cell", 9, valid_from=year(2099)),
    ]
    repo.record_many(said, by(), at=year(2015))
    return repo


@pytest.fixture
def later(monkeypatch):
    """Moves the clock that `now()` reads to a year."""

    def move(number):
        class Clock(datetime):
            @classmethod
            def now(cls, zone):
                return year(number)

        monkeypatch.setattr("quoth.ledger.read.reader.datetime", Clock)

    return move


def test_a_question_sees_its_snapshots_moment_and_states_it(acme):
    now = acme.now()
    assert abs(now.moment - datetime.now(UTC)) < timedelta(minutes=5)
    answer = views.query(now, "MATCH (c)-[r:ceo]->(p) RETURN p.name, c.cell, r.valid_from")
    assert (answer.rows, answer.valid_at) == ([["Bob", 5, year(2020)]], now.moment)
    assert "--valid-at any" in answer.hints[-1]
    assert next(answer.lines())["valid_at"] == now.moment.isoformat()
    assert acme.as_of(now.commit).moment == year(2015)
    assert ceos(acme.as_of(now.commit)) == ceos(now, valid_at=year(2010)) == ["Ann"]
    assert ceos(acme.as_of(year(2100))) == ceos(now, valid_at=year(2099)) == ["Cy"]
    assert ceos(now, valid_at=year(2000)) == []
    assert ceos(now, valid_at="any") == ["Ann", "Bob", "Cy"]
    assert views.describe(now).nodes == 2
    with pytest.raises(quoth.InvalidInput, match='a datetime or "any"'):
        ceos(now, valid_at="2020")


def test_a_question_or_rule_that_filters_on_a_period_sees_them_all(acme):
    past = "WHERE r.valid_to < datetime('2100-01-01')"
    assert ceos(acme.now(), past) == ["Ann", "Bob"]
    assert ceos(acme.now(), past, valid_at=year(2011)) == ["Ann"]
    rule = "// rule: {0}\n// yields: fact {0}\nMATCH (c)-[r:ceo]->(p) {1} RETURN p AS subject;\n"
    text = rule.format("leads", "") + rule.format("leaves", past)
    reports = views.derive(acme, Source(name="rules", text=text))
    assert [report.created for report in reports] == [1, 2]


FILTERS = {
    "MATCH ()-[r]->() WHERE r.valid_to IS NULL RETURN r": True,
    "MATCH ()-[r WHERE r['valid_from'] > $t]->() RETURN r": True,
    "MATCH ()-[{valid_from: $t}]->(b) RETURN b": True,
    "MATCH ()-[r]->() WITH r.valid_from AS a WITH a.year AS b WHERE b < 2020 RETURN b": True,
    "MATCH ()-[r]->() MATCH (e {at: r.valid_from}) RETURN e": True,
    "MATCH p = ()-->+() WHERE all(r IN relationships(p) WHERE r.valid_to > $t) RETURN p": True,
    "MATCH (a) RETURN COUNT { (a)-[r]->() WHERE r.valid_to < $t }": True,
    "MATCH ()-[r]->() RETURN r.valid_from ORDER BY r.valid_to": False,
    "MATCH (a)-[r]->() WITH a, r.valid_to AS ends WHERE a.name = 'x' RETURN ends": False,
    "MATCH (a {valid_to: 1}) WHERE a.valid_from > 1 AND a.name = 'valid_to' RETURN a": False,
}


@pytest.mark.parametrize("cypher", FILTERS)
def test_what_counts_as_filtering_on_a_period(cypher):
    assert filters_on_period(parse(cypher)) == FILTERS[cypher]


def test_time_alone_rewrites_only_the_periods_that_begin_or_end(acme, later, monkeypatch):
    acme.record_many([say(f"e{n}", "knows", "Acme") for n in range(5)], by())
    assert ceos(acme.now()) == ["Bob"]
    ids, cleared, clear = view_ids(acme), [], filling.Filler.clear
    monkeypatch.setattr(
        filling.Filler, "clear", lambda self, pairs: [cleared.append(pairs), clear(self, pairs)]
    )
    later(2098)
    assert (ceos(acme.now()), cleared) == (["Bob"], [])
    later(2099)
    assert (ceos(acme.now()), cleared) == (["Cy"], [{"Acme": {"ceo", "cell"}}])
    assert view_ids(acme) == ids


def test_a_named_view_shows_the_moment_of_its_sync(acme, later, driver, monkeypatch):
    def shown(view):
        return [end for _, _, end, _ in stored(driver, view.label)[1]]

    monkeypatch.setattr("quoth.store.apoc.is_managed", lambda _: True)
    following = views.create_view(acme, "following")
    assert (shown(following), following.expires, following.expired) == (["Bob"], year(2099), False)
    assert shown(views.create_view(acme, "all", valid_at="any")) == ["Ann", "Bob", "Cy"]
    assert shown(views.create_view(acme, "then", as_of=year(2016))) == ["Ann"]
    assert [each.valid_at for each in views.list_views(acme)] == ["any", None, year(2016)]
    later(2099)
    moved = views.sync_view(acme, "following")
    assert (shown(moved), moved.label, moved.expires) == (["Cy"], following.label, None)
    assert shown(views.sync_view(acme, "then")) == ["Ann"]
    later(2011)
    assert views.sync_view(acme, "following").expired


def test_a_view_in_an_older_layout_is_built_again(acme, monkeypatch):
    ceos(acme.now())
    before = view_ids(acme)
    monkeypatch.setattr(layout, "VERSION", layout.VERSION + 1)
    assert ceos(acme.now()) == ["Bob"]
    assert view_ids(acme).isdisjoint(before)
