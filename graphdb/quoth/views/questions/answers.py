"""An answer, and the parts of the plain graph that it may hold."""

import csv
import io
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date, datetime, time
from typing import Any, Literal

from quoth.format.cells import csv_cell
from quoth.model.base import Frozen
from quoth.model.claim import Claim
from quoth.model.times import ValidAt

RowChange = Literal["added", "removed"]

Event = Literal["recorded", "superseded", "retracted", "began", "expired"]


@dataclass(frozen=True, eq=False)
class _Element(Mapping[str, Any]):
    properties: dict[str, Any]

    def __getitem__(self, key: str) -> Any:
        return self.properties[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self.properties)

    def __len__(self) -> int:
        return len(self.properties)


@dataclass(frozen=True)
class Node(_Element):
    """An entity. It reads as a mapping of its properties, as in `node["name"]`."""

    entity: str
    labels: tuple[str, ...]

    def __hash__(self) -> int:
        return hash(self.entity)


@dataclass(frozen=True)
class Relationship(_Element):
    """A belief that joins the entities `start` and `end`. It reads as a mapping of its properties.

    `claims` holds the ids of the claims that say it, best first.
    """

    type: str
    start: str
    end: str
    claims: tuple[str, ...]
    support: int
    disputed: bool

    def __hash__(self) -> int:
        return hash(self.claims)


@dataclass(frozen=True)
class Path:
    """Nodes in the order walked, and the relationships between them, each in its own direction."""

    nodes: tuple[Node, ...]
    relationships: tuple[Relationship, ...]


class Cause(Frozen):
    """What happened to a claim, or to a decision such as a verdict, that made a row come or go.

    The first four are from the receipt of that `event`. If the claim's period `began` or `expired`,
    they are from its own.
    """

    commit: int
    run: str
    source: str
    agent: str | None
    event: Event
    claim: str
    subject: str
    predicate: str
    object: Any


@dataclass(frozen=True)
class Answer:
    """The rows of a question, each a list of values, as of `commit`.

    `valid_at` is the moment that the rows are true of, or "any" for every period. It is None if no
    claim has a period, so that the moment makes no difference.

    `disputed` says for each row whether it rests on a disputed belief. `hints` point out where the
    question may not ask what was meant, as when it names a label that the graph does not have.

    The rest is empty unless the question asked `why`. For each row, `claims` has the ids of the
    claims behind it, `complete` says whether those alone give it, and `rivals` has the ids of the
    claims that dispute it. `receipts` has each of these claims, by its id.

    An answer `since` an earlier commit has only the rows that came or went. `change` says which
    for each and, with `why`, `because` has its causes.
    """

    columns: list[str]
    rows: list[list[Any]]
    commit: int
    claims: list[list[str]] = field(default_factory=list)
    complete: list[bool] = field(default_factory=list)
    hints: list[str] = field(default_factory=list)
    valid_at: ValidAt | None = None
    why: bool = False
    disputed: list[bool] = field(default_factory=list)
    rivals: list[list[str]] = field(default_factory=list)
    receipts: dict[str, Claim] = field(default_factory=dict, repr=False)
    since: int | None = None
    change: list[RowChange] = field(default_factory=list)
    because: list[list[Cause]] = field(default_factory=list)

    def records(self) -> list[dict[str, Any]]:
        """Each row as a dictionary, as `pandas.DataFrame` takes them."""
        return [dict(zip(self.columns, row, strict=True)) for row in self.rows]

    def lines(self) -> Iterator[dict[str, Any]]:
        """Each row as `quoth query --json` prints it, in values that JSON can hold."""
        for index, record in enumerate(self.records()):
            line = {"row": _named_values(record), "commit": self.commit}
            if self.valid_at:
                line["valid_at"] = to_json(self.valid_at)
            line["disputed"] = self.disputed[index]
            if self.why:
                line |= {"claims": self.claims[index], "complete": self.complete[index]}
                for name, ids in (("receipts", self.claims), ("rivals", self.rivals)):
                    line[name] = [_citation(self.receipts[id]) for id in ids[index]]
            if self.change:
                line["change"] = self.change[index]
            if self.because:
                line["because"] = [cause.model_dump() for cause in self.because[index]]
            yield line

    def to_csv(self) -> str:
        """The rows under a header. Text that a spreadsheet would run as a formula gets a `'`."""
        added = ["claims", "complete", "receipts"] * self.why
        if any(self.disputed):
            added += ["disputed", "rivals"] if self.why else ["disputed"]
        if self.since is not None:
            added = ["change", *["because"] * self.why, *added]
        text = io.StringIO()
        writer = csv.writer(text)
        writer.writerow(map(csv_cell, [*self.columns, *added]))
        for line in self.lines():
            writer.writerow(map(csv_cell, [*line["row"].values(), *(line[name] for name in added)]))
        return text.getvalue()


def _citation(claim: Claim) -> dict[str, Any]:
    """What a claim says, and where. The object of an alias is its canonical name."""
    cited = {
        "claim": claim.id,
        "subject": claim.subject,
        "predicate": claim.predicate,
        "object": claim.fields.get("canonical") if claim.kind == "system" else claim.object,
        "source": claim.provenance.source,
        "quote": claim.quote,
    }
    if claim.page:
        cited["page"] = claim.page
    if claim.quote_match:
        cited["quote_match"] = claim.quote_match
    return cited


def values_in(value: Any) -> Iterator[Any]:
    """The values in a row, however they are nested."""
    if isinstance(value, Path):
        value = [*value.nodes, *value.relationships]
    if isinstance(value, list | dict):
        for each in value.values() if isinstance(value, dict) else value:
            yield from values_in(each)
    else:
        yield value


def moment_text(commit: int, valid_at: ValidAt | None) -> str:
    """What an answer is about, as in "commit 3, valid at 2024-05-01 09:30:00 UTC"."""
    if isinstance(valid_at, datetime):
        return f"commit {commit}, valid at {valid_at.isoformat(' ', 'seconds')[:19]} UTC"
    return f"commit {commit}, in every period" if valid_at else f"commit {commit}"


def to_json(value: Any) -> Any:
    """A value of an answer, as JSON holds it. `$type` tells a node or the like from a map."""
    match value:
        case Node() | Relationship():
            parts = {name: part for name, part in vars(value).items() if name != "properties"}
            own = {**_named_values(parts), "properties": _named_values(value.properties)}
            return {"$type": type(value).__name__.lower(), **own}
        case Path():
            return {"$type": "path", **_named_values(vars(value))}
        case {"$type": _}:
            return {"$type": "map", "entries": _named_values(value)}
        case dict():
            return _named_values(value)
        case list() | tuple():
            return [to_json(each) for each in value]
        case date() | time():
            return value.isoformat()
        case float() if not math.isfinite(value):
            return "NaN" if math.isnan(value) else "Infinity" if value > 0 else "-Infinity"
    return value


def _named_values(values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: to_json(each) for name, each in values.items()}
