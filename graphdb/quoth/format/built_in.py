"""The schemas of quoth's own claims. Graphs store them, so a released one never changes."""

from functools import cache
from typing import Any

from quoth.format.rules import Rules
from quoth.model.schema import ANY, SCRATCH_SCHEMA, Schema

SYSTEM_SOURCE = "quoth"
"""The source that every system claim cites."""

BELIEF_RULES = "quoth/rules/1"
"""From the commit that defines this, a graph's sources can be withdrawn, and its derived claims
need their inputs. Earlier commits keep the beliefs that they had when they were made."""

_TEXT, _INTEGER, _NUMBER = {"type": "string"}, {"type": "integer"}, {"type": "number"}


def _texts(*names: str) -> dict[str, Any]:
    return dict.fromkeys(names, _TEXT)


def _one_of(*values: str) -> dict[str, Any]:
    return {"enum": list(values)}


_ERASABLE = _one_of("claim", "source", "entity")
_PASSED = _one_of("passed", "failed")
_DRAFT = {
    "fields": {
        **_texts("draft", "revision"),
        "created": _INTEGER,
        "superseded": _INTEGER,
        "retracted": _INTEGER,
        "writers": {"type": "array", "items": _TEXT},
        "overruled": {"type": "array", "items": _TEXT},
    }
}

PREDICATES: dict[str, dict[str, Any]] = {
    SCRATCH_SCHEMA: {ANY: {"object": {}, "fields": {ANY: {}}}},
    "quoth/run/1": {
        "started": {
            "cardinality": "latest",
            "fields": {**_texts("title", "agent", "at"), "inputs": {}, "details": {}},
        },
        "ended": {
            "cardinality": "latest",
            "object": _one_of("completed", "failed", "interrupted"),
            "fields": {**_texts("at", "error"), "outputs": {}},
        },
    },
    "quoth/step/1": {
        "consulted": {},
        "called": {},
        "checked": {"object": _PASSED, "fields": {"title": _TEXT, "contract": {}, "faults": {}}},
    },
    "quoth/host/1": {
        "hosted": {"fields": {"pid": _INTEGER, "born": _NUMBER, "uptime": _NUMBER}},
        "released": {},
    },
    "quoth/load/1": {
        "loaded": {
            "fields": {
                **_texts("digest", "at", "extractor", "schema_version"),
                "complete": {"type": "boolean"},
                "details": {},
            }
        },
        "confirmed": {
            "fields": {"first": _INTEGER, "last": _INTEGER, "count": _INTEGER, "places": {}}
        },
    },
    "quoth/extract/1": {
        "extracted": {
            "fields": {
                **_texts("extractor", "text_digest", "schema_version", "model", "prompt_digest"),
                "input_tokens": _INTEGER,
                "output_tokens": _INTEGER,
            }
        },
        "gone": {"fields": _texts("extractor")},
    },
    "quoth/extract/2": {"failed": {"fields": _texts("extractor")}},
    "quoth/load/2": {
        "loading": {
            "fields": {
                **_texts("digest", "extractor", "schema_version", "token"),
                "complete": {"type": "boolean"},
            }
        }
    },
    "quoth/place/1": {
        "placed": {"fields": _texts("place", "named")},
        "moved": {"fields": _texts("place", "named", "path"), "required": ["path"]},
    },
    "quoth/table/1": {
        "read-as": {
            "cardinality": "latest",
            "fields": {"type": _TEXT, "former_types": {}, "join": {}, "columns": {}},
        }
    },
    "quoth/draft/1": {"approving": _DRAFT, "approved": _DRAFT, "rejected": _DRAFT},
    "quoth/revert/1": {"reverted": {}},
    "quoth/graph/1": {"scratch-created": {}, "scratch-removed": {}},
    "quoth/review/1": {
        "review": {"object": _one_of("right", "wrong", "unsure"), "fields": _texts("note")},
    },
    "quoth/review/2": {
        "review": {
            "object": _one_of("right", "wrong", "unsure"),
            "fields": {"note": _TEXT, "any_source": {"type": "boolean"}},
        },
    },
    "quoth/belief/1": {
        "alias": {"cardinality": "latest", "fields": _texts("canonical", "source")},
        "distinct-from": {"object": _TEXT},
        "prefer-source": {"cardinality": "latest", "object": {"type": "array", "items": _TEXT}},
        "prefer-extractor": {"cardinality": "latest", "object": {"type": "array", "items": _TEXT}},
    },
    BELIEF_RULES: {"adopted": {}},
    "quoth/check/1": {"checks": {"cardinality": "latest", "fields": _texts("text")}},
    "quoth/usage/1": {
        "retrieved": {"fields": _texts("query", "engine", "work", "returned")},
        "used": {"cardinality": "latest", "fields": _texts("entry_id")},
        "used-in": {"cardinality": "latest", "object": _TEXT, "fields": _texts("entry_id")},
        "turned-out": {
            "cardinality": "latest",
            "object": _one_of("success", "partial", "failure"),
            "fields": _texts("entry_id", "note"),
        },
    },
    "quoth/token/1": {
        "token": {
            "cardinality": "latest",
            "object": _one_of("created", "revoked"),
            "fields": {**_texts("hash", "role", "expires_at"), "graphs": {"type": "array"}},
        },
    },
    "quoth/authority/1": {"authorised-by": {"object": _TEXT, "fields": _texts("token")}},
    "quoth/idempotency/1": {"applied": {"fields": _texts("request", "attempt")}},
    "quoth/fixture/1": {"verified": {"object": _PASSED, "fields": {ANY: {}}}},
    "quoth/erase/1": {
        "erased": {"object": _ERASABLE, "fields": _texts("why"), "required": ["why"]},
        "blocked": {"cardinality": "latest", "object": _ERASABLE},
    },
}


@cache
def built_in(version: str) -> Rules:
    return Rules.of(Schema.model_validate({"version": version, "predicates": PREDICATES[version]}))
