"""blame finds the earliest wrong link, with few questions."""

from hypothesis import given
from hypothesis import strategies as st

from quoth.explain import blame
from quoth.explain.bisection import position
from quoth.review import review, reviews


def search(graph, root, wrong):
    verdicts = {}
    while (at := position(graph, root, verdicts)).question:
        assert at.question not in verdicts
        verdicts[at.question] = "wrong" if at.question in wrong else "right"
    return at.culprit, len(verdicts)


@given(st.data())
def test_the_culprit_is_wrong_and_rests_directly_on_nothing_wrong(data):
    size = data.draw(st.integers(1, 12))
    graph = {"0": []}
    for n in range(1, size):
        graph[str(n)] = data.draw(st.lists(st.sampled_from(list(graph)), unique=True, max_size=3))
    graph["root"] = list(graph)
    wrong = data.draw(st.sets(st.sampled_from(list(graph)))) | {"root"}
    culprit, _ = search(graph, "root", wrong)
    assert culprit in wrong
    assert wrong.isdisjoint(graph[culprit])


def test_a_chain_takes_as_many_questions_as_a_binary_search():
    for length, most, faults in ((64, 6, range(64)), (10_000, 14, [6_180])):
        graph = {str(n): [str(n - 1)] if n else [] for n in range(length)}
        for fault in faults:
            culprit, asked = search(graph, str(length - 1), set(map(str, range(fault, length))))
            assert culprit == str(fault)
            assert asked <= most


def test_a_ladder_of_diamonds_takes_a_handful_of_questions():
    graph = {"top0": []}
    for n in range(60):
        graph[f"left{n}"] = graph[f"right{n}"] = [f"top{n}"]
        graph[f"top{n + 1}"] = [f"left{n}", f"right{n}"]
    wrong = {"left17", *list(graph)[list(graph).index("top18") :]}
    culprit, asked = search(graph, "top60", wrong)
    assert culprit == "left17"
    assert asked <= 10


def test_reviews_settle_it_with_no_questions_as_of_each_commit(repo, make):
    make("atom", "a")
    make("fact", "f", "a")
    unsettled = blame(repo.now(), "f")
    assert not unsettled.certain
    assert unsettled.question

    first = review(repo, "a", verdict="right", reviewer="tester")
    review(repo, "a", verdict="wrong", reviewer="tester")
    review(repo, source="doc-a", verdict="right", reviewer="tester")
    now, then = blame(repo.now(), "f"), blame(repo.as_of(first.commit), "f")
    assert (now.layer, now.rule, now.certain, now.question) == ("mapper", "rule-a", True, None)
    assert (then.layer, then.rule, then.certain) == ("rules", "rule-f", True)


def test_a_wrong_source_is_blamed_even_if_it_was_read_faithfully(repo, make):
    make("atom", "a")
    make("fact", "f", "a")
    review(repo, "a", verdict="right", reviewer="tester")
    review(repo, source="doc-a", verdict="wrong", reviewer="tester")
    found = blame(repo.now(), "f")
    assert (found.layer, found.culprit.source.name) == ("ingress", "doc-a")


def test_an_unsure_answer_leaves_the_blame_uncertain(repo, make):
    make("atom", "a")
    make("fact", "f", "a")
    found = blame(repo.now(), "f", ask=lambda link: "unsure" if link.claim else "right")
    assert (found.culprit.claim.name, found.certain, found.question) == ("f", False, None)


def test_the_command_keeps_its_answers_as_reviews(repo, make, cli):
    make("atom", "a")
    assert "quoth review --source doc-a" in cli("blame", "a").stdout
    assert "not certain" in cli("blame", "a", "--ask", input="").stdout
    said = cli("blame", "a", "--ask", "--reviewer", "tester", input="what?\nr\n").stdout
    assert 'Fix the mapper "rule-a"' in said
    assert [each.verdict for each in reviews(repo.now(), source="doc-a")] == ["right"]
    assert cli("blame", "a", "--json").rows[0]["certain"]
