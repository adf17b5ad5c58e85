"""A question that cannot mean what it says is an error, and a sound one is answered."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from quoth import InvalidQuestion, Schema, Source
from quoth.beliefs import add_aliases
from quoth.views import derive, query, sorts
from story import OPEN, by, say

ONE = {"cardinality": "one", "object": {}}
COLUMNS = {
    "name": ["Ann", "Bob", "Cy"],
    "pay": ["9000", "120000", "n/a"],
    "price": ["$9.50", "$1,200.00", "$12.00"],
    "zip": ["01234", "20500", "10001"],
    "hired": ["4-Mar-21", "30-Nov-19", "15-Jan-23"],
    "seen": ["2021-03-04", "2019-11-30", "2023-01-15"],
    "left": ["2021-03-04", "2019-11-30", "2023-01-15"],
    "title": ["300", "Alien", "Heat"],
    "age": [30, 41, 9],
    "mixed": [30, "41", 9],
    "code": [1, 2, 10],
}


@pytest.fixture(scope="module")
def staff(new_graph):
    repo = new_graph()
    day = {**ONE, "object": {"type": "string", "format": "date"}}
    values = {**dict.fromkeys(COLUMNS, ONE), "left": day, "born": {"object": {}}}
    repo.define(Schema(version="open", predicates={"*": {"fields": {"*": {}}}, **values}))
    columns = {**COLUMNS, "born": [1970] * 3, "is-a": ["Man"] * 3}
    said = [say(str(7 + n), key, its[n]) for key, its in columns.items() for n in range(3)]
    said += [say(f"p{n}", *each) for n in (9, 10) for each in (("is-a", "Part"), ("code", str(n)))]
    repo.record_many([*said, say("8", "knows", "7", fields={"years": "12"})], by())
    add_aliases(repo, [("E7", "7"), ("Man", "Person")])
    return repo.now()


NUMBERS = "holds numbers as text"
ERRORS = {
    "WHERE n.pay > 9500 RETURN count(n)": "pay holds text, and is compared with a number.*toFloat",
    "WHERE coalesce(n['pay'], 0) > -1 RETURN n": "pay holds text",
    "RETURN CASE n.age WHEN '30' THEN 1 END": "age holds numbers, and is compared with text",
    "WHERE n.age STARTS WITH '3' RETURN n": "age holds numbers",
    "WHERE n.age = n.pay RETURN n": "age holds numbers",
    "WHERE NOT n.born = 1970 RETURN n": "born holds lists, and is compared with a number.*IN",
    "WITH n.born AS year WHERE year IN [1970] RETURN year": "born holds lists",
    "WHERE '1970' IN n.born RETURN n": "born holds lists of numbers",
    "WHERE $day < n.left RETURN n": "left holds dates, and is compared with text.*date",
    "WHERE n.left < datetime() - duration('P1D') RETURN n": "with a date with a time",
    "MATCH ({name: 8}) RETURN n": "name holds text, and is compared with a number",
    "MATCH (p:Part {code: 9}) RETURN p": "code holds text",
    "MATCH ()-[r]->() WHERE r.years > 3 RETURN r": "years holds text",
    "RETURN max(n.pay)": f"pay {NUMBERS}",
    "RETURN n.price AS price ORDER BY price": f"price {NUMBERS}",
    "WHERE n.pay > '9500' RETURN n": NUMBERS,
    "WHERE n.zip > '999' RETURN n": NUMBERS,
    "WHERE n.mixed > 35 RETURN n": NUMBERS,
    "RETURN sum(n.zip)": "cannot be added up",
    "RETURN n.zip + 1": "cannot be added up",
    "WITH collect(n) AS all UNWIND all AS one RETURN min(one.pay)": NUMBERS,
    "CALL (n) { RETURN n.pay AS pay } RETURN pay ORDER BY pay": NUMBERS,
    "RETURN max(n.hired)": "hired holds dates as text",
    "WHERE n.hired > '2020' RETURN n": "dates as text",
}


@pytest.mark.parametrize("rest", ERRORS, ids=range(len(ERRORS)))
def test_a_question_that_cannot_mean_what_it_says_is_an_error(staff, rest):
    with pytest.raises(InvalidQuestion, match=ERRORS[rest]):
        query(staff, f"MATCH (n:Person) {rest}", {"day": "2019-01-01"})


SOUND = [
    "WHERE 1970 IN n.born AND n.born = [1970] AND n.born[0] = 1970 RETURN n",
    "WHERE toFloat(n.pay) > 9 AND n.pay = '9000' AND n.left > date($day) RETURN n",
    "WHERE n.zip > '10000' AND n.seen > $day RETURN max(n.zip), min(n.seen), max(n.name)",
    "RETURN n.title, n.code ORDER BY n.title, n.code, toString(n.pay), toString(n.hired)",
    "RETURN count(DISTINCT n.pay), collect(n.hired), collect('$' + n.pay)",
    "WHERE n.age IN [30, 'thirty'] AND n.mixed = 30 RETURN n",
    "WITH {pay: n.age} AS n WHERE n.pay > 5 RETURN n",
    "RETURN n.name AS x UNION MATCH (n) WHERE n.code = '9' RETURN n.name AS x",
    "WHERE NOT (n)-[:blocks]->() MATCH ()-[r]->() RETURN n.name ORDER BY r.years",
]


@pytest.mark.parametrize("rest", SOUND, ids=range(len(SOUND)))
def test_a_sound_question_is_answered_with_no_hint(staff, rest):
    answer = query(staff, f"MATCH (n:Person) {rest}", {"day": "2019-01-01"})
    assert answer.rows and not answer.hints


@pytest.mark.parametrize(
    ("rest", "hint"),
    [
        ("MATCH (m)-[:knows|know]->() RETURN m", "no relationship type know. Did you mean knows?"),
        ("WHERE n.name = '7' RETURN n", 'The entity "7" has the name "Ann"'),
        ("WHERE n.name IN ['E7'] RETURN n", '"E7" is an alias of "7"'),
        ("MATCH (n:Man) RETURN n", '"Man" is an alias of "Person"'),
        ("MATCH (n {name: 'Anne'}) RETURN n", 'Did you mean "Ann"?'),
    ],
)
def test_a_name_that_the_graph_spells_otherwise_gets_a_hint(staff, rest, hint):
    assert hint in query(staff, f"MATCH (n) {rest}").hints[0]


def test_the_error_depends_on_the_snapshot_and_not_on_what_the_view_once_held(repo, cli):
    repo.define(OPEN)
    repo.record_many([say("a", "cell", "9000"), say("b", "cell", "120000")], by())
    as_text, cypher = repo.now(), "MATCH (e) RETURN max(e.cell)"
    assert "toFloat()" in cli("query", cypher, status=1).stderr
    rule = "// rule: r\n// yields: fact rich\nMATCH (e) WHERE e.cell > 9500 RETURN e AS subject"
    with pytest.raises(InvalidQuestion, match="rule r: The property cell holds text"):
        derive(repo, Source(name="rules", text=rule))
    repo.record_many([say("a", "cell", 9000), say("b", "cell", 120000)], by())
    assert query(repo.now(), cypher).rows == [[120000]]
    with pytest.raises(InvalidQuestion, match="holds text"):
        query(as_text, "MATCH (e) WHERE e.cell > 9500 RETURN count(e)")


@settings(max_examples=15)
@given(
    st.lists(
        st.one_of(
            *(
                st.from_regex(re.compile(each, re.ASCII), fullmatch=True)
                for each in sorts.PATTERNS.values()
            ),
            st.text("0129-/., Mar$e"),
        )
    )
)
def test_python_and_neo4j_read_the_patterns_alike(driver, texts):
    asked = "RETURN [text IN $texts | [text =~ $digits, text =~ $day]]"
    ((found,),) = driver.execute_query(asked, texts=texts, **sorts.PATTERNS).records
    assert found == [[sort == "digits", sort == "day"] for sort in map(sorts.sort_of, texts)]
