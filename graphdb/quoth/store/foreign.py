"""Reads somebody's own graph from their Neo4j. Every session is in read mode."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from quoth.model.errors import QuothError, Unavailable
from quoth.store import statements
from quoth.store.database import Database
from quoth.store.failures import MayNotWrite
from quoth.store.values import spelled


class ForeignGraph:
    def __init__(self, uri: str, auth: tuple[str, str] | None, database: str | None) -> None:
        self._database = Database(uri, auth, database, patience=1)

    def close(self) -> None:
        self._database.close()

    def labels(self) -> list[str]:
        return [row["label"] for row in self._database.read("store/foreign_labels", {})]

    def keys(self) -> list[dict[str, Any]] | None:
        """Each uniqueness constraint's `label` and `properties`. None if the user may not see."""
        with suppress(MayNotWrite):
            return self._database.read("store/foreign_keys", {})
        return None

    def nodes(self, choice: Mapping[str, Any]) -> Iterator[list[Any]]:
        """Each node's id, labels, properties, their formats, and its relationships.

        A relationship is its type, its end's id, its properties and their formats. A hub's follow
        in rows with no labels. All come a page at a time from one transaction, within which Neo4j
        reuses no id.
        """
        try:
            for id, labels, given, links in self._rows(choice):
                outgoing = [[type, end, *_properties(its)] for type, end, its in links]
                yield [id, labels, *_properties(given), outgoing]
        except QuothError as error:
            cause = getattr(error.__cause__, "message", None) or error.__cause__
            raise Unavailable(
                f"The reading of {self._database.uri} broke off ({cause}). Nothing was written."
            ) from error

    def _rows(self, choice: Mapping[str, Any]) -> Iterator[tuple[Any, ...]]:
        text, labels = statements.text("store/foreign_graph"), choice["labels"]
        # Neo4j uses its index of labels only for those in the text. Odd ones stay parameters alone.
        if labels and all(label.isidentifier() for label in labels):
            either = "|".join(f"`{label}`" for label in labels)
            text = text.replace("MATCH (node)\n", f"MATCH (node:{either})\n", 1)
        with self._database.translated(), self._database.reading(None) as session:
            yield from session.run(text, dict(choice))


def _properties(given: dict[str, Any]) -> tuple[dict[str, Any], dict[str, str]]:
    properties, formats = {}, {}
    for name in sorted(given):
        properties[name], format = spelled(given[name])
        if format:
            formats[name] = format
    return properties, formats
