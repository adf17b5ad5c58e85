"""`quoth extract --model`, through the real client library, against a stand-in for the model."""

import io
import json
import re
import subprocess
import sys
import tarfile
import threading
import time
from collections import Counter
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Literal

import jsonschema_rs
import pytest
from pydantic import BaseModel

from model_server import TOKENS_IN, TOKENS_OUT, Reply, Status, serving
from quoth import Predicate, Schema, beliefs, query
from quoth.archive import export_graph
from quoth.audit import audit

NEEDS = re.compile(r"(\w+) needs (\w+)\.")
NEEDING = Predicate(description="Cannot run without.", subject_types=["Service", "Job"])
V1 = Schema(version="v1", predicates={"needs": NEEDING})
CLAUDE = "anthropic:claude-opus-5-5"
COMMAND = ("extract", "docs", "--schema", "v1", "--model", "openai-chat:stand-in")


def honest(message):
    found = NEEDS.finditer(message)
    return {"statements": [said(match[1], "needs", match[2], match[0]) for match in found]}


def said(subject, predicate, object, quote, **rest):
    return {"subject": subject, "predicate": predicate, "object": object, "quote": quote, **rest}


def write(**texts):
    Path("docs").mkdir(exist_ok=True)
    for name, text in texts.items():
        Path("docs", f"{name}.md").write_text(text, encoding="utf-8")


def triples(snapshot):
    return {(c.provenance.source, c.subject, c.predicate, c.object) for c in snapshot.claims()}


def name_in(message):
    return re.match(r"Document (\S+)\.md", message)[1]


@pytest.fixture
def extract(cli, repo, model):
    repo.define(V1)
    model.answer = honest
    return lambda *flags, status=0: cli(*COMMAND, *flags, "--json", status=status).rows[0]


def test_recorded_answers_are_extracted_once_and_superseded_under_a_new_schema(
    cli, repo, model, data
):
    with tarfile.open(data / "text2kgbench" / "wikidata_tekgen.tar.xz") as archive:
        movies = (member for member in archive if "1_movie" in member.name)
        files = {Path(member.name).name: archive.extractfile(member).read() for member in movies}
    sentences = [json.loads(line) for line in files["ont_1_movie_test.jsonl"].splitlines()][:40]
    texts = {row["id"]: row["sent"] for row in sentences}
    answers = map(json.loads, files["ont_1_movie_llm_responses.jsonl"].splitlines())
    recorded = {row["id"]: row["triples"] for row in answers}
    ontology = json.loads(files["1_movie_ontology.json"])
    names = [relation["label"].replace(" ", "_") for relation in ontology["relations"]]
    repo.define(Schema(version="v1", predicates={name: {} for name in names}))
    write(**texts)

    def replay(message, **rest):
        id = name_in(message)
        return {"statements": [said(*triple, texts[id], **rest) for triple in recorded[id]]}

    def good():
        every = {(f"{id}.md", *map(str.strip, triple)) for id in texts for triple in recorded[id]}
        return {row for row in every if row[2] in names and all(row)}

    def run(*arguments):
        return cli("extract", *arguments, "--model", "openai-chat:vicuna", "--json").rows[0]

    model.answer = replay
    first = run("docs", "--schema", "v1")
    assert sorted(map(name_in, model.asked())) == sorted(texts)
    assert triples(repo.now()) == good()
    assert first["created"] == len(good()) > 80
    assert first["rejected"] > 10
    assert {claim.quote_match for claim in repo.now().claims()} == {"exact"}

    again = run("docs", "--schema", "v1")
    assert (model.asked(), again["up_to_date"], again["commit"]) == ([], 40, first["commit"])

    id = "ont_1_movie_test_1"
    texts[id] = texts[id].replace("Noriyuki Abe", "Hayao Miyazaki")
    recorded[id] = [["Bleach: Hell Verse", "director", "Hayao Miyazaki"]]
    write(**texts)
    edited = run("docs", "--schema", "v1")
    assert list(map(name_in, model.asked())) == [id]
    assert (edited["created"], edited["retracted"]) == (1, 1)
    assert triples(repo.now()) == good()

    sure = {"fields": {"confidence": {"type": "number"}}, "required": ["confidence"]}
    repo.define(Schema(version="v2", follows="v1", predicates=dict.fromkeys(names, sure)))
    old = list(repo.now().claims())
    model.answer = lambda message: replay(message, fields={"confidence": 0.9})
    renewed = run("--schema", "v2")
    assert len(model.asked()) == 40
    assert (renewed["superseded"], renewed["created"], renewed["retracted"]) == (len(old), 0, 0)
    assert {c.supersedes for c in repo.now().claims()} == {(claim.id,) for claim in old}
    assert triples(repo.now()) == good()


def test_a_model_that_fails_hangs_limits_or_babbles_loses_nothing(extract, repo, model):
    names = ["fine", "fails", "hangs", "limits", "babbles", "stumbles", "busy"]
    write(**{name: f"{name} needs old." for name in names})
    extract()
    write(**{name: f"{name} needs new." for name in names})
    tries = Counter()

    def answer(message):
        tries[name := name_in(message)] += 1
        match name, tries[name]:
            case "fails", _:
                return Status(500)
            case "hangs", _:
                return model.hang()
            case ("limits", _) | ("busy", 1):
                return Status(429)
            case ("babbles", _) | ("stumbles", 1):
                return '{"statements": [{"subject": '
            case "stumbles", 2:
                return {"facts": []}
        return honest(message)

    model.answer = answer
    report = extract("--timeout", 2, "--retries", 1, status=1)
    failures = {each["source"]: each["message"] for each in report["failures"]}
    assert failures == {
        "fails.md": "The provider answered with status 500: It went wrong.",
        "hangs.md": "No answer came within 2 seconds. Raise --timeout.",
        "limits.md": "The provider limits the rate of calls. Lower --parallel.",
        "babbles.md": "3 answers in a row were not the JSON that was asked for.",
    }
    assert {c.subject: c.object for c in repo.now().claims()} == {
        name: "old" if f"{name}.md" in failures else "new" for name in names
    }
    # Bad answers are paid for too: three each for two documents, and one each for two more.
    assert report["input_tokens"] == 8 * TOKENS_IN

    model.answer = honest
    model.asked()
    extract()
    assert sorted(f"{name_in(message)}.md" for message in model.asked()) == sorted(failures)
    assert {claim.object for claim in repo.now().claims()} == {"new"}
    assert audit(repo.now()).ok


def test_a_killed_command_pays_again_only_for_the_calls_in_flight(extract, repo, model):
    paragraphs = [f"long needs p{n}. " + "Filler. " * 8 for n in range(4)]
    write(a="a needs x.", long="\n\n".join(paragraphs), y="y needs x.", z="z needs x.")
    stuck = []

    def answer(message):
        if "needs p2" in message or "z needs" in message:
            stuck.append(message)
            return model.hang()
        return honest(message)

    model.answer = answer
    flags = ["--chunk-size", "100", "--parallel", "2"]
    with subprocess.Popen([sys.executable, "-m", "quoth_cli", *COMMAND, *flags]) as process:
        # Once both workers are stuck, every other answer has been received.
        while len(stuck) < 2 and process.poll() is None:
            time.sleep(0.02)
        process.kill()
    assert len(model.asked()) == 7

    model.answer = honest
    extract(*flags)
    assert sorted(model.asked()) == sorted(stuck)
    assert Counter(claim.subject for claim in repo.now().claims()) == Counter(a=1, long=4, y=1, z=1)
    assert all(b"z needs" not in file.read_bytes() for file in Path("cache/extract").iterdir())


def test_an_edit_costs_one_call_and_a_quote_that_only_moved_is_unchanged(extract, repo, model):
    text = "\n\n\f".join(f"p{n} needs x. " + "Filler. " * 8 for n in range(5))
    write(a=text)
    assert extract("--chunk-size", 100)["calls"] == 5
    write(a=text.replace("p1 needs x", "p1 needs something"))
    assert extract("--chunk-size", 100, "--dry-run")["calls"] == 1
    report = extract("--chunk-size", 100)
    assert [report[name] for name in ("calls", "unchanged", "superseded")] == [1, 4, 0]
    for claim in repo.now().claims():
        cited = query.source(repo.now(), id=claim.provenance.source_id).text
        assert (cited[slice(*claim.span)], f"p{claim.page - 1}") == (claim.quote, claim.subject)
    assert extract("--chunk-size", 100, "--again")["calls"] == 5


def test_the_model_is_told_the_documents_date_or_else_that_of_the_extraction(cli, repo, model):
    repo.define(V1)
    write(a="Date: 4 March 2021\n\na needs x.", b="b needs x.")
    cli(*COMMAND, "--at", "2022-01-05")
    assert sorted(message.partition(":")[0] for message in model.asked()) == [
        "Document a.md, dated 2021-03-04",
        "Document b.md, dated 2022-01-05",
    ]


def test_two_spellings_of_one_value_do_not_reject_each_other(extract, repo, model):
    repo.define(Schema(version="one", predicates={"needs": {"cardinality": "one"}}))
    beliefs.add_alias(repo, "PT", "Payments")
    write(a="a needs Payments. a needs payments. b needs PT. b needs Payments.")
    write(c="c needs Payments. c needs Search.")
    assert extract("--schema", "one")["rejected"] == 2
    assert {c.subject: c.object for c in repo.now().claims()} == {"a": "Payments", "b": "PT"}


def test_a_misquoted_statement_keeps_only_claims_whose_quotes_are_in_the_text(extract, repo, model):
    write(a="a needs x. a needs y. b needs z.")
    extract()
    write(a="a needs x. b needs z.")
    answer = [said("a", "needs", "x", "invented"), said("b", "needs", "z", "b needs z.")]
    model.answer = lambda _: {"statements": answer}
    assert extract()["retracted"] == 1
    assert {claim.object for claim in repo.now().claims()} == {"x", "z"}


def test_calls_run_side_by_side_up_to_the_limit(extract, model):
    write(**{f"d{n}": f"d{n} needs x." for n in range(9)})
    together, inside, seen = threading.Barrier(3, timeout=30), set(), []

    def answer(message):
        inside.add(message)
        together.wait()
        seen.append(len(inside))
        together.wait()
        inside.remove(message)
        return honest(message)

    model.answer = answer
    assert extract("--parallel", 3)["created"] == 9
    assert max(seen) == 3


def test_the_run_records_model_prompt_and_tokens_but_never_the_key(extract, cli, repo, model):
    write(a="a needs x.", b="b needs x.")
    Path("prompt.txt").write_text("Services only.")
    report = extract("--prompt", "prompt.txt", "--agent", "nightly")
    sent = model.requests[0]["messages"][0]["content"]
    assert "needs (its subject is of type Service or Job): Cannot run without." in sent
    assert sent.endswith("Services only.")
    notes = {c.predicate: c.fields for c in repo.now().claims(kind="system", subject=report["run"])}
    assert notes["started"]["details"] == {
        "extractor": "extract",
        "schema_version": "v1",
        "model": "openai-chat:stand-in",
        "prompt": sent,
    }
    outputs = notes["ended"]["outputs"]
    assert (outputs["input_tokens"], outputs["output_tokens"]) == (2 * TOKENS_IN, 2 * TOKENS_OUT)
    assert {(c.provenance.run, c.provenance.agent) for c in repo.now().claims()} == {
        (report["run"], "nightly")
    }

    model.answer = lambda _: Status(401, "Incorrect API key: sk-the-secret-key")
    model.asked()
    refused = cli(*COMMAND, "--parallel", 1, status=1)
    assert "refused its key" in refused.stderr
    assert len(model.asked()) == 1
    export_graph(repo.now(), stored := io.BytesIO())
    assert "secret" not in stored.getvalue().decode() + refused.output


def test_a_dry_run_says_what_would_be_read_and_why(extract, repo, model, monkeypatch):
    write(a="a needs x.", b="b needs x.")
    extract()
    repo.define(Schema(version="v2", follows="v1", predicates=V1.predicates))
    write(b="b needs y.", c="c needs x.")
    Path("prompt.txt").write_text("Services only.")
    commit = repo.now().commit
    model.asked()
    monkeypatch.delenv("OPENAI_API_KEY")

    def due(*flags):
        return {each["source"]: each["reasons"] for each in extract("--dry-run", *flags)["due"]}

    assert due() == {"b.md": ["text"], "c.md": ["new"]}
    assert due("--schema", "v2")["b.md"] == ["text", "schema"]
    assert due("--model", "ollama:other", "--prompt", "prompt.txt")["a.md"] == ["model", "prompt"]
    assert due("--again")["a.md"] == ["again"]
    assert due("--extractor", "second")["a.md"] == ["new"]
    assert (model.asked(), repo.now().commit) == ([], commit)


def test_another_model_supersedes_the_first_ones_claims(extract, model):
    write(a="a needs x. a needs y.")
    extract()
    model.answer = lambda _: {"statements": [said("a", "needs", "x", "needs x")]}
    report = extract("--model", "ollama:small")
    assert (report["superseded"], report["retracted"], report["created"]) == (1, 1, 0)
    # A local server is asked to hold its model to the schema.
    assert model.requests[-1]["response_format"]["type"] == "json_schema"
    system, _user = model.requests[-1]["messages"]
    assert '"enum": ["needs"]' in system["content"]


@pytest.mark.parametrize("name", ["openai:stand-in", "anthropic:stand-in"])
def test_the_hosted_providers_own_protocols_work_too(extract, repo, name):
    write(a="a needs x.")
    report = extract("--model", name)
    assert (report["input_tokens"], report["output_tokens"]) == (TOKENS_IN, TOKENS_OUT)
    assert triples(repo.now()) == {("a.md", "a", "needs", "x")}


def test_bad_statements_are_rejected_but_a_bad_optional_part_is_only_dropped(extract, repo, model):
    sure = {"fields": {"sure": {"type": "number"}}}
    repo.define(Schema(version="v2", predicates={"needs": sure}))
    write(a="Since 2020 a needs\n  x. Until May 2021 a needs y.")
    model.answer = lambda _: {
        "statements": [
            said(" a ", "needs", "x", "a needs x", valid_from="2020", valid_to="present"),
            said("a", "needs", "y", "a needs y", valid_from="N/A", valid_to="May 2021"),
            said("a", "needs", "z", "a needs y", fields={"sure": "very", "other": 1}),
            said("b", "needs", "null", "needs", valid_from="2021", valid_to="2019", fields="N/A"),
            said("a", "wants", "x", "a needs y"),
            said("", "needs", "x", "a needs y"),
            said("a", ["needs"], {"x": 1}, "a needs y"),
            "a needs x",
        ]
    }
    report = extract("--schema", "v2")
    assert (report["created"], report["rejected"], report["misquoted"]) == (4, 4, 0)
    assert {row["where"] for row in report["rejections"]} == {"a.md"}
    x, y, z, b = repo.now().claims()
    assert (x.subject, x.quote, x.span) == ("a", "a needs\n  x", (11, 22))
    assert (x.valid_from.year, x.valid_to) == (2020, None)
    assert (y.valid_from, y.valid_to) == (None, datetime(2021, 6, 1, tzinfo=UTC))
    assert (z.fields, b.object, b.valid_from) == ({}, None, None)


def test_a_quote_that_is_not_in_the_text_is_asked_for_once_more(extract, repo, model):
    write(a="a needs x. Its store is y.")
    good, invented = said("a", "needs", "x", "A needs x!"), said("a", "needs", "z", "a needs z")
    first = [good, said("a", "needs", "y", "a needs y"), invented, said("a", "needs", "w", "")]
    second = [said("a", "needs", "y", "Its store is y"), invented, said("a", "needs", "v", "x"), 1]
    model.answer = lambda _: {"statements": first if len(model.requests) == 1 else second}
    report = extract()
    assert (len(model.requests), report["rejected"], report["misquoted"]) == (2, 2, 2)
    assert [(c.object, c.quote) for c in repo.now().claims()] == [
        ("x", "a needs x"),
        ("y", "Its store is y"),
    ]


@pytest.mark.parametrize("name", ["openai-chat:stand-in", "openai:stand-in", CLAUDE])
def test_only_a_whole_answer_counts_and_all_of_its_tool_calls_do(extract, repo, model, name):
    names = ["cut", "refused", "whole"]
    write(**{each: f"{each} needs x. {each} needs y." for each in names})
    extract()

    def answer(message):
        calls = [{"statements": [each]} for each in honest(message)["statements"]]
        return Reply(calls) if name_in(message) == "whole" else Reply(calls[:1], name_in(message))

    model.answer = answer
    report = extract("--model", name, "--again", status=1)
    failures = {each["source"]: each["message"] for each in report["failures"]}
    assert failures.keys() == {"cut.md", "refused.md"}
    assert "cut short" in failures["cut.md"] and "refused" in failures["refused.md"]
    assert (report["unchanged"], report["retracted"]) == (2, 0)
    assert report["input_tokens"] == 3 * TOKENS_IN


@pytest.mark.parametrize("name", ["openai-chat:stand-in", CLAUDE])
def test_an_error_in_a_stream_and_an_empty_reply_are_retried(extract, model, name):
    write(a="a needs x.")
    model.answer = lambda m: Reply([honest(m)], "broken" if len(model.requests) == 1 else "whole")
    assert extract("--model", name)["created"] == 1
    assert [bool(each.get("stream")) for each in model.requests] == [name == CLAUDE] * 2


def test_a_prompt_that_the_server_cut_is_a_failure(extract, model):
    write(a="a needs x.")
    model.tokens_in = lambda _: 4096
    (failure,) = extract("--model", "ollama:small", status=1)["failures"]
    assert "cut the prompt to 4,096 tokens" in failure["message"]

    # This prompt has 4,096 tokens by chance.
    first = len(str(model.requests[0]["messages"]))
    model.tokens_in = lambda request: 4096 + (len(str(request["messages"])) - first) // 4
    assert extract("--model", "ollama:small")["created"] == 1


@pytest.mark.parametrize("name", [CLAUDE, "openai:stand-in"])
def test_open_objects_and_fields_reach_the_model_open(extract, repo, model, name):
    repo.define(Schema(version="open", predicates={"has": {"object": {}, "fields": {"*": {}}}}))
    write(a="x")
    answer = {"statements": [said("a", "has", {"any": [1]}, "x", fields={"own": 1})]}
    model.answer = lambda _: answer
    assert extract("--schema", "open", "--model", name)["created"] == 1
    (tool,) = model.requests[0]["tools"]
    assert not tool.get("strict")
    assert jsonschema_rs.is_valid(tool.get("input_schema") or tool["parameters"], answer)


def test_a_wrong_address_is_told_from_a_wrong_model(extract, cli, model, monkeypatch):
    write(a="a needs x.")
    model.answer = lambda _: Status(404, "The model `stand-in` does not exist.")
    assert "no model openai-chat:stand-in" in cli(*COMMAND, status=1).stderr
    monkeypatch.setenv("OPENAI_BASE_URL", model.url.removesuffix("/v1"))
    assert "Check the base address" in " ".join(cli(*COMMAND, status=1).stderr.split())


def test_the_schema_is_the_output_type(extract, repo, model):
    class Team(BaseModel):
        name: str
        parent: "Team | None" = None

    class Cause(BaseModel):
        level: Literal["root", "contributing"]
        found_on: date | None = None
        found_by: Team | None = None

    typed = {"caused-by": Predicate(fields=Cause), "minutes": Predicate(object=int), "calls": {}}
    repo.define(Schema(version="typed", predicates=typed))
    fields = {"level": "root", "found_by": {"name": "core", "parent": {"name": "platform"}}}
    good = [
        said("a", "caused-by", "x", "x", fields={**fields, "found_on": None}),
        said("a", "minutes", 5, "x"),
        said("a", "calls", "b", "x"),
    ]
    write(a="x")
    model.answer = lambda _: {"statements": good}
    assert extract("--schema", "typed")["created"] == 3
    assert next(repo.now().claims(predicate="caused-by")).fields == fields
    asked = jsonschema_rs.validator_for(model.requests[0]["tools"][0]["function"]["parameters"])
    assert asked.is_valid({"statements": good})
    for bad in (
        said("a", "minutes", "five", "x"),
        said("a", "caused-by", "x", "x", fields={"level": "other"}),
        said("a", "caused-by", "x", "x", fields={}),
        said("a", "unknown", "b", "x"),
        {"subject": "a", "predicate": "calls", "object": "b"},
    ):
        assert not asked.is_valid({"statements": [bad]}), bad


def test_what_no_call_can_get_past_stops_the_command_at_once(extract, cli, monkeypatch):
    write(a="a needs x.")
    assert "provider:model" in cli(*COMMAND, "--model", "qwen3", status=1).stderr
    with serving() as stopped:
        monkeypatch.setenv("OPENAI_BASE_URL", stopped.url)
    assert "cannot be reached" in cli(*COMMAND, "--retries", 0, status=3).stderr
    monkeypatch.delenv("OLLAMA_BASE_URL")
    assert "OLLAMA_BASE_URL" in cli(*COMMAND, "--model", "ollama:qwen3", status=1).stderr
