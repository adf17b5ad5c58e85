"""An answer, and the parts of the plain graph that it may hold."""

import csv
import io
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date, datetime, time
from typing import Any

from quoth.format.cells import csv_cell
from quoth.model.times import ValidAt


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


@dataclass(frozen=True)
class Answer:
    """The rows of a question, each a list of values, as of `commit`.

    `valid_at` is the moment that the rows are true of, or "any" for every period. It is None if no
    claim has a period, so that the moment makes no difference.

    Asked why, `claims` holds for each row the ids of the claims behind it, and `complete` says
    whether those are all. `hints` point out where the question may not ask what was meant, as when
    it names a label that the graph does not have.
    """

    columns: list[str]
    rows: list[list[Any]]
    commit: int
    claims: list[list[str]] | None = None
    complete: list[bool] | None = None
    hints: list[str] = field(default_factory=list)
    valid_at: ValidAt | None = None

    def records(self) -> list[dict[str, Any]]:
        """Each row as a dictionary, as `pandas.DataFrame` takes them."""
        return [dict(zip(self.columns, row, strict=True)) for row in self.rows]

    def lines(self) -> Iterator[dict[str, Any]]:
        """Each row as `quoth query --json` prints it, in values that JSON can hold."""
        for index, record in enumerate(self.records()):
            line = {"row": to_json(record), "commit": self.commit}
            if self.valid_at:
                line["valid_at"] = to_json(self.valid_at)
            if self.claims is not None and self.complete is not None:
                line |= {"claims": self.claims[index], "complete": self.complete[index]}
            yield line

    def to_csv(self) -> str:
        """The rows under a header. Text that a spreadsheet would run as a formula gets a `'`."""
        text = io.StringIO()
        writer, why = csv.writer(text), [] if self.claims is None else ["claims", "complete"]
        writer.writerow(map(csv_cell, [*self.columns, *why]))
        for line in self.lines():
            writer.writerow(map(csv_cell, [*line["row"].values(), *(line[name] for name in why)]))
        return text.getvalue()


def moment_text(commit: int, valid_at: ValidAt | None) -> str:
    """What an answer is about, as in "commit 3, valid at 2024-05-01 09:30:00 UTC"."""
    if isinstance(valid_at, datetime):
        return f"commit {commit}, valid at {valid_at.isoformat(' ', 'seconds')[:19]} UTC"
    return f"commit {commit}, in every period" if valid_at else f"commit {commit}"


def to_json(value: Any) -> Any:
    """A value of an answer, as JSON holds it. `$type` tells a node or the like from a map."""
    match value:
        case Node() | Relationship() | Path():
            parts = sorted(vars(value).items(), key=lambda part: part[0] == "properties")
            return {"$type": type(value).__name__.lower(), **to_json(dict(parts))}
        case dict():
            return {key: to_json(each) for key, each in value.items()}
        case list() | tuple():
            return [to_json(each) for each in value]
        case date() | time():
            return value.isoformat()
        case float() if not math.isfinite(value):
            return "NaN" if math.isnan(value) else "Infinity" if value > 0 else "-Infinity"
    return value
