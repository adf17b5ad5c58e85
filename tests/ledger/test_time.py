from datetime import UTC, datetime, timedelta, timezone
from zoneinfo import ZoneInfo

import pytest

import quoth
from quoth.model.times import TICK, parse_as_of, parse_time
from story import by, say, triples


def day(number):
    return datetime(2020, 1, number, tzinfo=UTC)


def test_imported_history_is_read_by_its_dates_though_the_schema_came_later(graph):
    claims = [graph.record(say("a", "cell", n), by(), at=day(n)) for n in (2, 4)]
    with graph.run():
        latest = graph.record(say("a", "cell", 9), by())

    assert graph.as_of(day(1)).commit == 0
    assert [graph.as_of(day(n)).commit for n in (2, 3, 4, 30)] == [2, 2, 3, 3]
    assert graph.as_of(latest.recorded_at - TICK).get(claims[1].id).status == "active"
    assert triples(graph.as_of(latest.recorded_at)) == [("a", "cell", 9)]
    assert graph.as_of(datetime(9999, 1, 1, tzinfo=UTC)).commit == graph.now().commit


def test_a_backdated_correction_cannot_rewrite_what_was_believed(graph):
    graph.record(say("a", "cell", 1), by(), at=day(5))
    with pytest.raises(quoth.Backdated, match="another graph"):
        graph.record(say("a", "cell", 2), by(), at=day(4))
    with pytest.raises(quoth.Backdated, match="future"):
        graph.record(say("a", "cell", 2), by(), at=datetime.now(UTC) + timedelta(days=1))

    graph.record(say("a", "cell", 2, valid_from=day(1)), by())
    assert triples(graph.as_of(day(6))) == [("a", "cell", 1)]


def test_one_instant_in_any_zone_is_one_time(graph):
    zones = (UTC, ZoneInfo("UTC"), ZoneInfo("Asia/Kolkata"), timezone(timedelta(hours=-7)))
    moments = [day(2).astimezone(zone) for zone in zones]
    claims = {graph.record(say("a", "p", valid_from=at), by(), at=at) for at in moments}

    assert len(claims) == 1
    for moment in moments:
        assert set(graph.as_of(moment).claims(valid_at=moment)) == claims


def test_a_naive_time_is_refused(graph):
    naive = day(1).replace(tzinfo=None)
    for use in (
        lambda: graph.as_of(naive),
        lambda: graph.now().claims(valid_at=naive),
        lambda: graph.record(say("a", "p"), by(), at=naive),
        lambda: say("a", "p", valid_to=naive),
    ):
        with pytest.raises(quoth.InvalidInput, match="zone"):
            use()


def test_a_valid_period_includes_its_start_and_not_its_end(graph):
    graph.record(say("closed", "p", valid_from=day(2), valid_to=day(4)), by())
    graph.record(say("always", "p"), by())
    counts = [len(triples(graph.now(), valid_at=day(n))) for n in (1, 2, 3, 4)]
    assert counts == [1, 2, 2, 1]
    with pytest.raises(quoth.InvalidInput, match="empty"):
        say("a", "p", valid_from=day(2), valid_to=day(2))


def test_a_commit_that_does_not_exist_is_refused(graph):
    with pytest.raises(quoth.NotFound, match="its last is 1"):
        graph.as_of(2024)


@pytest.mark.parametrize(
    ("text", "end"),
    [
        ("2019", "2020-01-01T00:00:00+00:00"),
        ("2019-12", "2020-01-01T00:00:00+00:00"),
        ("2020-02-29", "2020-03-01T00:00:00+00:00"),
        ("2020-02-29 10:00", "2020-02-29T10:00:00+00:00"),
        ("2020-02-29T10:00+02:00", "2020-02-29T08:00:00+00:00"),
    ],
)
def test_an_end_given_as_a_period_includes_all_of_it(text, end):
    assert parse_time(text, end=True).isoformat() == end


def test_a_bare_date_in_a_flag_means_the_end_of_that_day():
    assert parse_as_of("2020-01-01") == day(2) - TICK
    assert parse_as_of("17") == 17
