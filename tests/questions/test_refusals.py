"""A question only reads, stays in its view, and stops when it asks too much."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import films
from quoth import Conflict, InvalidInput, InvalidQuestion, LimitExceeded, RefusedQuestion, views
from quoth.graphs import drop_graph, open_graph
from quoth.model import limits
from quoth.store.questions import Session
from quoth.views import query
from quoth.views.language.confining import Confiner
from quoth.views.language.parser import parse
from quoth.views.language.tracing import Tracer
from quoth.views.questions import compiling

REFUSED = {
    "CREATE (n:Person) RETURN n": "only reads",
    "MATCH (n) SET n.x = 1 RETURN n": "cannot use SET",
    "MATCH (n) detach delete n": "cannot use DETACH",
    "MATCH (n) REMOVE n:Person RETURN n": "cannot use REMOVE",
    "MERGE (n:Person) RETURN n": "cannot use MERGE",
    "INSERT (n:Person)": "cannot use INSERT",
    "FOREACH (x IN [1] | CREATE ())": "cannot use FOREACH",
    "CALL { CREATE (n) RETURN n } RETURN n": "only reads",
    "RETURN EXISTS { CREATE (n) }": "only reads",
    "RETURN 1 AS x UNION CREATE (n) RETURN 1 AS x": "only reads",
    "CALL { RETURN 1 AS x } IN TRANSACTIONS RETURN x": "IN TRANSACTIONS",
    "CALL db.labels()": "procedure",
    "MATCH (n) WHERE EXISTS { CALL db.labels() YIELD label RETURN label } RETURN n": "procedure",
    "RETURN apoc.text.join(['a'], '')": "function apoc.text.join",
    "RETURN `apoc`.`version`()": "function apoc.version",
    "RETURN graph.names()": "function graph.names",
    "RETURN toUper('a')": "Did you mean toupper",
    "LOAD CSV FROM 'file:///rows.csv' AS row RETURN row": "no file and no address",
    "USE system RETURN 1": "cannot use USE",
    "SHOW INDEXES": "cannot use SHOW",
    "PROFILE MATCH (n) RETURN n": "cannot use PROFILE",
    "CYPHER runtime=slotted MATCH (n) RETURN n": "cannot use CYPHER",
    "MATCH (n:Person) USING SCAN n:Person RETURN n": "cannot use USING",
    "RETURN 1; RETURN 2": "one question at a time",
    "MATCH (n:$('Claim')) RETURN n": "cannot be computed",
    "MATCH (n:%) RETURN n": "any label",
    "MATCH (n) FINISH": "did not expect 'FINISH'",
    r"RETURN '\u0027 AS a UNION MATCH (n) RETURN n AS a //'": "escape",
    r"MATCH (n:`A\u0060|\u0060Claim`) RETURN n": "escape",
    "MATCH (a)\u2014\u2014(b) RETURN a": "cannot read",
    "WITH 1 AS quoth__trail RETURN 1": "quoth's own",
    "MATCH ()-[r]->() WHERE properties(r) = {} RETURN r": "cannot compare",
    "MATCH (n) WITH {a: n {.*}} AS m WHERE m.a IN [{name: 'x'}] RETURN 1": "cannot compare",
    "MATCH ()-[r]->() WITH properties(r) AS p RETURN isEmpty(p)": "cannot compare",
    "MATCH (n) RETURN properties(n) AS m UNION RETURN {name: 'x'} AS m": "cannot compare",
    "MATCH (n) WITH n, {} AS own UNWIND [n {.*}, own] AS m RETURN DISTINCT m": "cannot compare",
}


@pytest.mark.parametrize("cypher", REFUSED)
def test_a_question_is_refused_before_it_runs(snapshot, cypher, monkeypatch):
    monkeypatch.delattr(Session, "read")
    with pytest.raises(RefusedQuestion, match=REFUSED[cypher]):
        query(snapshot, cypher)


def test_nothing_outside_the_view_can_be_named(snapshot, cypher):
    (outside,) = cypher(
        """MATCH (claim:Claim {graph: $of})-[link:SUBJECT]->() WITH claim, link LIMIT 1
        MATCH (other:QuothPlain {name: 'Elsewhere'})<-[plain]-()
        RETURN [each IN [claim, link, other, plain] | elementId(each)] AS ids LIMIT 1""",
        of=snapshot.graph,
    )
    for asked in (
        "MATCH (n:Claim|Entity|QuothGraph|QuothPlain|Quoth_Person) RETURN n",
        "MATCH (n:!Person&!Movie) RETURN n",
        "MATCH ()-[r:SUBJECT|Quoth_ACTED_IN]-() RETURN r",
        "MATCH (n) WHERE elementId(n) IN $ids RETURN n",
        "MATCH ()-[r]-() WHERE elementId(r) IN $ids RETURN r",
        "MATCH (n {name: 'Elsewhere'}) RETURN n",
        "MATCH ()-->(n) WHERE n.name STARTS WITH 'Else' RETURN n",
        "UNWIND COLLECT { MATCH (n) WHERE n.graph IS NOT NULL RETURN n } AS n RETURN n",
        "UNWIND [({name: 'Elsewhere'})--(n) | n] AS n RETURN n",
        "WITH 1 AS x WHERE ({name: 'Elsewhere'})<--() RETURN x",
        "MATCH p = shortestPath((a)-[*0..]-(b {name: 'Elsewhere'})) RETURN p",
        r"MATCH (n:Nobody) RETURN n // \u000A UNION MATCH (n) RETURN n",
    ):
        assert query(snapshot, asked, outside).rows == [], asked
    assert query(snapshot, "MATCH (n) RETURN count(n)").rows == [[len(films.NODES)]]


@pytest.mark.parametrize("missed", ["MATCH (n) RETURN n", "MATCH (n:Claim) RETURN n", "CREATE ()"])
def test_neo4js_plan_is_a_second_guard_if_rewriting_misses_something(snapshot, monkeypatch, missed):
    rewritten = compiling.Compiled(missed, True), set()
    monkeypatch.setattr(compiling, "_rewritten", lambda *_: rewritten)
    with pytest.raises(RefusedQuestion, match=r"beyond its graph|would write"):
        query(snapshot, "RETURN 1")


MISTAKES = {
    "MATCH (p:Person)\nRETRN p": ("Invalid input 'RETRN'", 2, 1),
    "MATCH (p:Person)-->(m:Movie) RETURN '🎬', q.name": ("Variable `q` not defined", 1, 42),
    "MATCH (p:Person RETURN p": ("Invalid input 'RETURN'", 1, 17),
    "MATCH (p:Person)": ("cannot conclude with MATCH", 1, 1),
    "MATCH (p:Person)\r\n  RETURN size((p)-->())": ("COUNT", 2, 15),
    "MATCH (p {name: $who}) RETURN p": ("No value was given for the parameter $who", 1, 17),
}


@pytest.mark.parametrize("cypher", MISTAKES)
def test_a_mistake_is_pointed_at_in_the_users_own_text(snapshot, cypher):
    said, line, column = MISTAKES[cypher]
    with pytest.raises(InvalidQuestion) as raised:
        query(snapshot, cypher)
    *message, quoted, caret = str(raised.value).split("\n")
    assert raised.value.code == "invalid_question"
    assert said in " ".join(message)
    assert message[-1].endswith(f"(line {line}, column {column})")
    assert (quoted, caret) == ("  " + cypher.splitlines()[line - 1], " " * (column + 1) + "^")


def test_a_parameter_of_the_wrong_type_is_pointed_at_though_the_question_has_run(snapshot):
    cypher = "MATCH (m:Movie) RETURN labels(m), toUpper($text)"
    assert query(snapshot, cypher, {"text": "a"}).rows[0] == [["Movie"], "A"]
    with pytest.raises(InvalidQuestion, match=r"(?s)Type mismatch.*column 43"):
        query(snapshot, cypher, {"text": 1})


def test_a_snapshot_of_a_dropped_graph_answers_nothing_from_its_successor(repo):
    old = films.record(repo)
    drop_graph(repo, repo.graph)
    assert query(films.record(open_graph(repo, repo.graph)), "RETURN 1").commit == old.commit
    with pytest.raises(Conflict, match="was dropped"):
        query(old, "MATCH (n) RETURN n")


@pytest.mark.parametrize(
    ("value", "said"),
    [
        ("date(m.title)", "could not be read as the date"),
        ("toUpper(m.released)", "a sort of value that it does not take"),
        ("1 / (m.released - 1979)", "divided by zero"),
        ("date({year: 1, month: m.released})", "outside its range"),
        ("elementId(m)", "cannot read Neo4j's ids"),
    ],
)
def test_a_confined_caller_gets_a_plain_sentence_and_no_value(snapshot, value, said):
    cypher = f"MATCH (m:Movie {{released: $year}}) RETURN {value}"
    with pytest.raises(InvalidQuestion, match=said) as raised:
        query(snapshot, cypher, {"year": 1979}, confined=True)
    assert "Alien" not in str(raised.value) and "1979" not in str(raised.value)


def test_any_other_caller_gets_neo4js_own_message(snapshot):
    with pytest.raises(InvalidQuestion, match="Alien"):
        query(snapshot, "MATCH (m:Movie {title: 'Alien'}) RETURN date(m.title)")


# Each would end by itself within a minute or so, were the deadline lost.
@pytest.mark.parametrize(
    "loop",
    [
        "reduce(a = 0, x IN n | reduce(b = a, y IN n | b + y % 2))",
        "size([x IN n | size([y IN n WHERE y = x])])",
        "any(x IN n WHERE single(y IN n WHERE y + x < 0))",
    ],
)
def test_nested_loops_stop_on_the_server_when_the_time_is_up(snapshot, cypher, loop):
    asked = f"WITH range(1, $size) AS n RETURN {loop} AS `{snapshot.graph}`"
    with pytest.raises(LimitExceeded, match="stopped after 1 seconds"):
        query(snapshot, asked, {"size": 20_000}, timeout=1)
    running = cypher("SHOW TRANSACTIONS YIELD currentQuery")
    assert not [each for each in running if snapshot.graph in (each["currentQuery"] or "")]


@pytest.mark.parametrize(
    "reply",
    [
        "```cypher\nRETURN 'a' AS x\n```",
        "```\r\nRETURN 'a' AS x;\r\n```\r\n",
        "```RETURN 'a' AS x```",
        "Create this one:\n\n```Cypher\nRETURN 'a' AS x\n```\nIt gives `a`.",
    ],
)
def test_a_question_may_stand_in_a_code_fence(snapshot, reply):
    assert query(snapshot, reply).records() == [{"x": "a"}]


def test_a_fence_within_a_string_is_text(snapshot):
    assert query(snapshot, "RETURN '\n```\na\n```\n' AS x").rows == [["\n```\na\n```\n"]]


def test_a_question_that_asks_too_much_stops_and_leaves_the_server_usable(snapshot, monkeypatch):
    endless = "UNWIND range(1, 100000000000) AS n RETURN "
    with pytest.raises(LimitExceeded, match="more than 10,000 rows"):
        query(snapshot, endless + "n")
    with pytest.raises(LimitExceeded, match=r"stopped after 0\.5 seconds"):
        query(snapshot, endless + "sum(n % 2)", timeout=0.5)
    with pytest.raises(LimitExceeded, match="A range has more than"):
        query(snapshot, "RETURN range(1, 1000000000)")
    monkeypatch.setattr(limits, "ANSWER", 10_000)
    with pytest.raises(LimitExceeded, match="larger than 10,000 characters"):
        query(snapshot, "RETURN range(1, 1000)")
    assert len(query(snapshot, "MATCH (m:Movie) RETURN m", limit=5).rows) == 5


@pytest.mark.parametrize(
    ("cypher", "arguments", "error"),
    [
        (" // nothing", {}, "is empty"),
        ("RETURN " + "(" * 5_000 + "1" + ")" * 5_000, {}, "nested more than"),
        ("RETURN n" + ".a" * 5_000, {}, "nested more than"),
        ("RETURN 1" + " " * limits.QUESTION, {}, "the limit is"),
        ("RETURN '\ud800'", {}, "cannot take"),
        ("RETURN $x", {"params": {"x": object()}}, "cannot take"),
        ("RETURN $x", {"params": {"x": 2**70}}, "cannot take"),
        ("RETURN date({year: 20000})", {}, "toString"),
        ("RETURN 1", {"limit": 0}, "at least one row"),
        ("RETURN 1", {"timeout": float("nan")}, "timeout"),
        ("RETURN 1", {"kind": "system"}, "System claims"),
    ],
    ids=range(11),
)
def test_bad_input_gets_a_clear_error(snapshot, cypher, arguments, error):
    with pytest.raises(InvalidInput, match=error):
        views.query(snapshot, cypher, **arguments)


PIECES = """MATCH OPTIONAL RETURN WITH WHERE UNWIND AS CALL UNION DISTINCT EXISTS COUNT IN IS NOT
CASE WHEN END n m (n) (n:A) --> -[r]- ( ) [ ] { } , . : | * = - < > 1 'a' `b` $p
any labels shortestPath"""


@settings(max_examples=500)
@given(
    st.sampled_from(["MATCH (n) ", "MATCH (n) RETURN ", "MATCH (n) WHERE ", "RETURN [", ""]),
    st.lists(st.sampled_from(PIECES.split()), max_size=8),
    st.sampled_from(["", " RETURN n", "]"]),
)
def test_any_text_is_rewritten_or_refused_and_never_crashes_the_parser(start, pieces, end):
    try:
        question = parse(start + " ".join(pieces) + end)
        texts = Confiner(question, "View").text(question.root), Tracer(question, "View").text
    except InvalidQuestion as error:
        assert "^" in str(error) or "empty" in str(error)
    else:
        assert all("View" in text for text in texts) == any(question.root.find("node"))
