"""schemathesis finds no server error, and no answer that the OpenAPI document does not describe."""

import os

import pytest
import schemathesis
from hypothesis import given, settings
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance

from story import tell

EXAMPLES = int(os.environ.get("QUOTH_FUZZ_EXAMPLES", "2"))


@pytest.mark.parametrize("mode", list(GenerationMode))
def test_no_request_causes_a_server_error(http, repo, mode):
    _, claim = tell(repo)
    schema = schemathesis.openapi.from_dict(http.get("openapi.json").json())
    real = {"id": claim.id, "claim": claim.id, "name": "checkout-api", "run": "extraction-029"}
    statuses = set()

    def send(case, query):
        # Left to itself, the fuzzer would write to graphs of any name.
        request = case.as_transport_kwargs(base_url=str(http.base_url))
        response = http.request(
            case.method,
            case.path,
            params={**query, "graph": repo.graph},
            json=request.get("json"),
        )
        statuses.add(response.status_code)
        case.validate_response(response, checks=[not_a_server_error, response_schema_conformance])

    for operation in schema.get_all_operations():

        @settings(max_examples=EXAMPLES)
        @given(operation.ok().as_strategy(generation_mode=mode))
        def fuzz(case):
            query = dict(case.query or {})
            # A feed that follows the graph would never end.
            query.pop("follow", None)
            send(case, query)
            if case.method.upper() == "GET":
                # Random names and times are refused early. Real ones reach the code behind.
                deeper = {name: real.get(name, value) for name, value in query.items()}
                send(case, {k: v for k, v in deeper.items() if k not in ("as_of", "cursor")})

        fuzz()
    assert {200, 422} <= statuses
