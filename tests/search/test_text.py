"""Full-text search: what it finds, what it leaves out, and how it ranks."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from quoth import InvalidInput, Source, usage
from quoth.graphs import open_graph
from quoth.search import lucene, matching, passages, search
from story import OPEN, by, say, tell


@pytest.fixture
def repo(repo):
    repo.define(OPEN)
    return repo


def found(within, text, **options):
    """The subject of each claim that is found, or the name of each source."""
    hits = search(within, text, **options).hits
    return [hit.claim.subject if hit.claim else hit.source.name for hit in hits]


def test_current_claims_are_found_and_ended_ones_as_of_their_time(repo):
    v1, v2 = tell(repo)
    then = repo.now()
    (hit,) = search(then, "expiring certs").hits
    assert (hit.claim, hit.score) == (v2, hit.scores.text)
    assert hit.score > 0
    repo.retract(v2.id, by())
    assert found(repo.now(), "cert") == []
    assert [hit.claim for hit in search(then, "cert").hits] == [v2]
    assert [hit.claim for hit in search(repo, "cert", as_of=v1.commit).hits] == [v1]


def test_what_lucene_reads_as_syntax_finds_its_claim(repo):
    subjects = ["a/b", "checkout-api", "C++", "AND", '"', "x:y", "(why?)", "back\\", "*", "数据库"]
    subjects += ["NOT", "~1", "[1 TO 2]", "&&", "café", "🙂", "v1.2", "snake_case", "it's"]
    repo.record_many([say(subject, "names") for subject in [*subjects, "api", "BRAND"]], by())
    now = repo.now()
    assert [found(now, subject, limit=1) for subject in subjects] == [[s] for s in subjects]
    assert found(now, "AND") == ["AND"]
    assert found(now, "kind:fact") == found(now, "che*") == []


@pytest.mark.parametrize("text", ["expired.cert", "internal:cert", "cert_expired", "cert,ca"])
def test_words_that_a_mark_joins_are_sought_apart_and_score_more_whole(repo, text):
    repo.record(say("apart", "names", "expired internal CA cert"), by())
    assert found(repo.now(), text) == ["apart"]
    repo.record(say("whole", "names", text), by())
    assert found(repo.now(), text) == ["whole", "apart"]


def test_a_claim_that_lost_is_found_and_says_that_it_is_not_believed(repo, cli):
    repo.record(say("aspirin", "cell", 5), by("a.csv"))
    repo.record(say("aspirin", "cell", 500), by("b.csv"))
    hits = search(repo.now(), "aspirin").hits
    assert [(hit.claim.object, hit.believed) for hit in hits] == [(500, True), (5, False)]
    assert "Not believed: 500 is believed instead" in cli("search", "aspirin").stdout


def test_a_passage_has_its_page(repo):
    repo.record_many([Source(name="manual.pdf", text="Cover.\fContents.\fThe gasket.")])
    assert search(repo.now(), "gasket").hits[0].source.page == 3


@pytest.mark.parametrize("common", [5, 1_000])
def test_hits_scores_and_order_owe_nothing_to_other_graphs_or_later_commits(
    repo, monkeypatch, common
):
    monkeypatch.setattr(matching, "COMMON", common)
    monkeypatch.setattr(matching, "_LEAST_WINDOW", 1)
    page = Source(name="page", text="The merger with Initech, and the merger's price.")
    repo.record_many([say(f"deal {n}", "names", "merger plan_b") for n in range(120)], by(page))
    repo.record(say("Initech", "names", "a target"), by())
    now = repo.now()

    def answers():
        texts = ("initech", "merger", "initech merger target", "plan", "hooli merger", "the")
        return [search(now, text, limit=3) for text in texts]

    before = answers()
    assert all(each.hits for each in before)
    # The index cannot tell this graph's name from the other's, which it contains.
    for other in (open_graph(repo, f"{repo.graph}-too"), repo):
        other.define(OPEN)
        crowd = [say("Initech", "merger", f"Hooli target {n} plan_b") for n in range(200)]
        other.record_many(crowd, by(Source(name="memo", text="Initech " * 999)))
        assert answers() == before


def test_no_text_breaks_a_search(repo):
    repo.record(say("plain", "names"), by())
    now = repo.now()
    syntax = st.sampled_from([*'+-&|!(){}[]^"~*?:\\/ \n\u3000\x00', "AND ", "to", "w", "数", "🙂"])

    @settings(max_examples=60)
    @given(
        st.lists(syntax, min_size=1).map("".join).filter(str.strip) | st.text().filter(str.strip)
    )
    def check(text):
        assert found(now, f"plain {text}") == ["plain"]
        assert found(now, text) in ([], ["plain"])

    check()
    for filler in ("w{} ", "a-{}/b ", "数{}", "🙂{}", "x{}🙂🙂 ", "カ{}한"):
        assert found(now, ("plain " + "".join(map(filler.format, range(999))))[:2000]) == ["plain"]


def test_the_stop_words_are_those_of_the_index(cypher):
    (row,) = cypher(
        "CALL db.index.fulltext.listAvailableAnalyzers() YIELD analyzer, stopwords "
        "WHERE analyzer = 'english' RETURN stopwords"
    )
    assert set(row["stopwords"]) == lucene.STOP_WORDS


def test_a_source_is_found_in_its_current_version_with_the_passage_that_fits(repo):
    old = Source(name="runbook", text="Restart the gateway.")
    text = "Filler 数据. " * 300 + "\n\nRenew the gateway's certificate.\n\n" + "More. " * 300
    first = repo.record_many([old], by(old), complete=True)
    new = Source(name="runbook", text=text)
    repo.record_many([new], by(new), complete=True)
    (hit,) = search(repo.now(), "gateway").hits
    assert "Renew the gateway" in hit.source.text
    assert (text[slice(*hit.source.span)], hit.source.digest) == (hit.source.text, new.digest)
    assert found(repo.now(), "restart") == []
    assert found(repo.as_of(first.commit), "restart") == ["runbook"]
    repo.record_many([old], by(old), complete=True)
    assert (found(repo.now(), "restart"), found(repo.now(), "renew")) == (["runbook"], [])


@given(st.lists(st.sampled_from(["word ", "\n", "\n\n", "x" * 700, "数" * 90])).map("".join))
def test_passages_cover_a_text_once(text):
    parts = [text[start:end] for start, end in passages.spans(text)]
    assert "".join(parts) == text
    assert all(0 < len(part) <= 1000 for part in parts)


def test_filters_by_kind_source_and_field(repo):
    page = Source(name="page", text="An outage.")
    repo.record(say("a", "had", "outage", fields={"team": "pay", "year": 2024}), by(page))
    repo.record(say("b", "had", "outage", fields={"tags": ["tls", "dns"], "status": "open"}), by())
    repo.record(
        say("c", "had", "outage", kind="atom", rule="map", fields={"p": 1e-7, "ok": True}), by()
    )
    now = repo.now()
    for options, expected in [
        ({}, ["a", "b", "c", "page"]),
        ({"only": "sources"}, ["page"]),
        ({"only": "claims"}, ["a", "b", "c"]),
        ({"kind": "atom"}, ["c"]),
        ({"kind": ["fact", "gate"]}, ["a", "b"]),
        ({"source": "page"}, ["a", "page"]),
        ({"fields": {"team": "pay", "year": 2024}}, ["a"]),
        ({"fields": {"year": "2024"}}, ["a"]),
        ({"fields": {"team": "pay", "year": 2025}}, []),
        ({"fields": {"tags": "dns"}}, ["b"]),
        ({"fields": {"tags": "open"}}, []),
        ({"fields": {"status": "open"}}, ["b"]),
        ({"fields": {"status": "active"}}, []),
        ({"fields": {"p": 1e-7, "ok": True}}, ["c"]),
    ]:
        assert sorted(found(now, "outage", **options)) == expected, options


def test_other_graphs_and_ended_claims_do_not_starve_the_results(repo):
    wanted = [f"{name} with a needle among a great many other words" for name in "xyz"]
    repo.record_many([say(subject, "names") for subject in wanted], by("kept"))
    crowd = [say("needle", "needle", f"needle {number}") for number in range(300)]
    repo.record_many(crowd, by("ended"))
    repo.record_many([], by("ended"), complete=True, max_retract="100%")
    # The index cannot tell this graph's name from the other's, which it contains.
    neighbour = open_graph(repo, f"{repo.graph}-too")
    neighbour.define(OPEN)
    neighbour.record_many(crowd, by())
    assert sorted(found(repo.now(), "needle", limit=3)) == wanted


def test_search_favours_what_helped_and_flags_what_misled(repo):
    ids = {name: repo.record(say(name, "fixes", "outage"), by()).id for name in ("x", "y", "z")}
    before = repo.now()
    for work in "abcde":
        usage.record_use(repo, work, claims=[ids["x"], ids["z"]])
        usage.record_outcome(repo, work, "failure", claims=[ids["x"]])
        usage.record_outcome(repo, work, "success", claims=[ids["z"]])
    repo.supersede(ids["z"], say("z", "fixes", "outage", fields={"checked": True}), by())
    hits = search(repo.now(), "outage").hits
    flagged = [(hit.claim.subject, hit.misleading) for hit in hits]
    assert flagged == [("z", False), ("y", False), ("x", True)]
    assert found(repo.now(), "outage", limit=1) == ["z"]
    assert {hit.scores.usage for hit in search(before, "outage").hits} == {1.0}
    assert found(repo.now(), "success") == []


@pytest.mark.parametrize(
    "options",
    [
        {"text": " "},
        {"text": "x" * 2001},
        {"text": "\ud800"},
        {"limit": 0},
        {"limit": 1001},
        {"mode": "magic"},
        {"kind": "system"},
        {"kind": "rumour"},
        {"only": "sources", "kind": "fact"},
        {"as_of": 1},
        {"record": True},
    ],
)
def test_a_malformed_search_is_refused(connection, options):
    with pytest.raises(InvalidInput):
        search(connection.now(), **{"text": "cert", **options})


def test_a_quoted_phrase_is_sought_as_one_and_found_anywhere_in_a_long_text(repo):
    apart = Source(name="apart", text="The ghost came at Christmas, and that is past.")
    text = "A ghost. Christmas passed. " * 9_000 + "I am the Ghost of\nChristmas Past."
    repo.record_many([apart, Source(name="book", text=text)])
    assert set(found(repo.now(), "ghost of christmas past")) == {"apart", "book"}
    for query in ('"ghost of christmas past"', "“Ghost of Christmas Past”"):
        (hit,) = search(repo.now(), query).hits
        assert text[slice(*hit.source.match)] == "Ghost of\nChristmas Past"
        assert "Ghost of\nChristmas Past" in hit.source.text


@pytest.mark.parametrize(
    ("text", "query", "match"),
    [
        ("A certain certificate.", "certificates", "certificate"),
        ("It expired. " + "x " * 99 + "An expired cert.", "cert expire", "expired cert"),
        ("A catalogue of the CA.", "ca", "CA"),
        ("关于数据库", "数据", "数据"),
        ("a && b", "&&", "&&"),
    ],
)
def test_a_match_is_where_most_of_the_words_lie_close(text, query, match):
    assert text[slice(*passages.locate(text, query))] == match
