"""A quote's page reaches REST and MCP."""

from quoth import Provenance, Schema, Source, Statement


def test_a_quote_in_a_paged_document_comes_with_its_page(repo, api, agent):
    repo.define(Schema(version="v1", predicates={"needs": {}}))
    by = Provenance(
        source=Source(name="a", text="One.\fTwo.\fThree."), run="r", schema_version="v1"
    )
    id = repo.record(Statement(subject="a", predicate="needs", quote="Two"), by).id
    assert [claim["page"] for claim in api.get("/claims")["items"]] == [2]
    assert api.get("/excerpt", id=id)["result"]["page"] == 2
    assert agent("show", id=id)["claim"]["page"] == 2
