"""Turns the rows of a rule into statements that name their inputs."""

from collections.abc import Collection, Iterator
from datetime import datetime
from typing import Any

from quoth.format.encoding import canonical, shown
from quoth.model import limits
from quoth.model.errors import InvalidInput
from quoth.model.load import Rejected, Row
from quoth.model.provenance import Provenance
from quoth.model.schema import Schema
from quoth.model.statement import PERIOD, Statement
from quoth.model.times import parse_time
from quoth.views.private import Ready
from quoth.views.questions.answers import Answer, Node, to_json
from quoth.views.rules.files import Rule
from quoth.views.rules.inferring import inferred


def name_entities(answer: Answer, columns: Collection[str], view: Ready) -> None:
    """In these columns, replace a node's `name` by its entity's own name, where the two differ.

    Otherwise a name that was passed through WITH or a list would become a second entity.
    """
    places = [index for index, name in enumerate(answer.columns) if name in columns]
    cells = [(row, index) for row in answer.rows for index in places if isinstance(row[index], str)]
    meant = {}
    for text, called, entities in view.look_up({row[index] for row, index in cells}):
        if called is None and len(entities) > 1:
            raise InvalidInput(
                f"{shown(text)} is the name of both {' and '.join(map(shown, sorted(entities)))}. "
                "Return the node, and not its name."
            )
        if called is None and entities:
            meant[text] = entities[0]
    for row, index in cells:
        row[index] = meant.get(row[index], row[index])


class Conclusions:
    """What a rule concludes. Equal rows are one conclusion, which rests on the claims of all.

    With `infer`, each row is put under an inferred schema, and `schemas` lists those.
    """

    def __init__(self, rule: Rule, answer: Answer, where: str, *, infer: bool) -> None:
        self._rule, self._where = rule, where
        self._merged: dict[str, tuple[dict[str, Any], Schema, set[str]]] = {}
        nulls = 0
        for row, claims in zip(answer.records(), answer.claims, strict=True):
            if row["subject"] is None or row.get("object", True) is None:
                nulls += 1
                continue
            given = {key: value for key, value in row.items() if value is not None}
            schema = inferred({key: value for key, value in given.items() if key not in PERIOD})
            said = canonical({key: _value(value) for key, value in given.items()})
            self._merged.setdefault(said, (given, schema, set()))[2].update(claims)
        used = {schema.version: schema for _, schema, _ in self._merged.values()}
        self.schemas = list(used.values()) if infer else []
        self._under = {
            each.version: Provenance(schema_version=each.version) for each in self.schemas
        }
        self.warnings = list(answer.hints)
        if nulls:
            self.warnings.append(f"Rows with a null subject or object were left out: {nulls:,}.")
        if disputed := sum(answer.disputed):
            self.warnings.append(f"Rows that rest on a disputed belief: {disputed:,}.")
        cut = any(len(inputs) > limits.INPUTS for _, _, inputs in self._merged.values())
        if cut or not all(answer.complete):
            self.warnings.append(
                "Some conclusions rest on more than their inputs show: on an absence, or on too "
                "many claims to list."
            )

    def __iter__(self) -> Iterator[Row | Rejected]:
        for row, schema, inputs in self._merged.values():
            try:
                statement = self._statement(row, sorted(inputs)[: limits.INPUTS])
            except InvalidInput as error:
                yield Rejected(where=self._where, message=str(error), code=error.code)
            else:
                yield Row(statement, self._under.get(schema.version), self._where)

    def _statement(self, row: dict[str, Any], inputs: list[str]) -> Statement:
        fields = {key: _value(value) for key, value in row.items() if key not in PERIOD}
        return Statement(
            subject=fields.pop("subject"),
            predicate=self._rule.predicate,
            object=fields.pop("object", None),
            fields=fields,
            kind=self._rule.kind,
            valid_from=_moment(row.get("valid_from")),
            valid_to=_moment(row.get("valid_to"), end=True),
            rule=self._rule.name,
            derived_from=tuple(inputs),
        )


def _value(value: Any) -> Any:
    if isinstance(value, list):
        return [_value(each) for each in value]
    return value.entity if isinstance(value, Node) else to_json(value)


def _moment(value: Any, *, end: bool = False) -> datetime | None:
    """As in a file, a day that ends a period is included in it."""
    return None if value is None else parse_time(str(value), end=end)
