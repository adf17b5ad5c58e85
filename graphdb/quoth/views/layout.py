"""How a view is stored, which those who write it and those who question it must agree on.

A private view shares its database with the ledger, other views and perhaps a user's own nodes:

    (:QuothPlain:QuothView3:Quoth_Person {name, born, quoth_key, quoth_entity, quoth_claims})
      -[:Quoth_ACTED_IN {roles, quoth_claims, quoth_support, quoth_disputed}]->
    (:QuothPlain:QuothView3:Quoth_Movie {...})

Every node has the label of its view, and no relationship leaves a view. Property keys are bare.
"""

from quoth.format.encoding import digest

VERSION = 2
"""Raise this when the same beliefs are stored in another way. Older views are then built again."""

PREFIX = "Quoth_"
"""Stands before each of a private view's labels and types. The guard protects such labels."""

VIEW_LABEL = "QuothView"
"""With a slot's number, the label on every node of one view. Neo4j never frees a label, so slots
are used again."""

PLAIN = "QuothPlain"
"""The label on every node of every view. It has the indexes, on `name` and on `KEY`."""

KEY = "quoth_key"
"""On a node: its view's id and its entity, by which a move finds it."""

ENTITY = "quoth_entity"
"""On a node: the canonical name of its entity."""

CLAIMS = "quoth_claims"
"""On a relationship: the ids of its belief's claims, best first. On a node: a `receipt` for each
claim behind one of its labels or properties."""

SUPPORT = "quoth_support"
"""On a relationship: its belief's support."""

DISPUTED = "quoth_disputed"
"""On a relationship: whether its belief is disputed."""

BOUNDS = "quoth_bounds"
"""On a relationship whose period other claims have cut short: the ids of those claims."""

RIVALS = "quoth_rivals"
"""Where a belief is disputed: the claims that compete with it, in the same form as `CLAIMS`."""

HIDDEN = (KEY, ENTITY, CLAIMS, SUPPORT, DISPUTED, BOUNDS, RIVALS)
"""All the bookkeeping. Cypher cannot drop keys from a map by a pattern, so the set is fixed."""

ID_LENGTH = 20
"""Characters in a claim's id."""

LABEL, PROPERTY, LINK = ":", ".", ">"
"""Signs that say what a name is of. A node's receipt has one of the first two."""

_LONGEST = 1_000
_LONGEST_KEY = 100


def stored(name: str) -> str:
    """A label or type, as a private view stores it."""
    return PREFIX + name


def token(name: str) -> str:
    """A name that Neo4j takes as a label, type or key: not empty or very long, and with no NUL."""
    if 0 < len(name) <= _LONGEST and "\0" not in name:
        return name
    return f"{name[:_LONGEST].replace(chr(0), '')}~{digest(name)[:12]}"


def plain_name(kind: str, name: str) -> str:
    """The label, type or property key for a predicate, or a type of entity, in a kind of claim."""
    return token(name if kind == "fact" else f"{kind}.{name}")


def key(name: str) -> str:
    """The property key for a predicate or a field, kept clear of the bookkeeping."""
    return f"{name}_" if name.rstrip("_") in HIDDEN else name


def node_key(view_id: str, entity: str) -> str:
    """The `KEY` of an entity's node. A long name is hashed, to fit the index."""
    tail = f"={entity}" if len(entity) <= _LONGEST_KEY else f"#{digest(entity)}"
    return f"{view_id}/{tail}"


def receipt(claim_id: str, sign: str, name: str) -> str:
    """An entry of a node's `CLAIMS`, as in `<id>:Person` or `<id>.born`. `name` has no prefix."""
    return f"{claim_id}{sign}{name}"
