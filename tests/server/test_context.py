"""REST, MCP, the command and LangChain give the context that Python gives."""

from datetime import UTC, datetime

from quoth import Source, usage
from quoth.adapters.langchain import QuothRetriever
from story import OPEN, by, say
from waiting import wait_for


def test_every_surface_gives_the_same_context_and_records_it(repo, api, read_only, agent, cli):
    repo.define(OPEN)
    # This begins after its commit, so it is found only by a surface that asks about now.
    said = say("checkout", "owned-by", "Blue", quote="Blue", valid_from=datetime.now(UTC))
    repo.record(said, by(Source(name="wiki", text="Blue owns checkout.")), at=repo.as_of(1).moment)
    question, commit = "Who owns checkout?", repo.now().commit
    expected = repo.now().context(question, 300).model_dump(mode="json")
    assert expected["facts"] and expected["passages"]

    asked = {"question": question, "budget": 300}
    assert read_only.get("/context", **asked)["result"] == expected
    assert api.get("/context", **asked, record=False)["result"] == expected
    assert cli("context", question, "--budget", 300, "--no-record", "--json").rows == [expected]
    assert cli("context", *question.split(), "--no-record").stdout == expected["text"] + "\n"
    retriever = QuothRetriever(repo=repo, budget=300, record=False)
    (document,) = retriever.invoke(question)
    assert {"text": document.page_content, **document.metadata} == expected
    assert (retriever.invoke("Guernica"), repo.now().commit) == ([], commit)

    assert agent("context", **asked, work="w")["text"].endswith(expected["text"].partition("\n")[2])
    wait_for(lambda: usage.lineage(repo.now(), work="w").total_retrievals)
