"""Schema versions: what each predicate may hold."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    Field,
    JsonValue,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    model_validator,
)

from quoth.model import typed
from quoth.model.base import Input, Name, Text
from quoth.model.errors import InvalidInput

Cardinality = Literal["many", "one", "latest"]

ANY = "*"
"""As a predicate or a field in a schema, stands for any that is not named."""

BUILT_IN = "quoth/"
"""Schema versions that begin so are quoth's own."""

SCRATCH_SCHEMA = "quoth/scratch/1"
"""The schema that is filled in for writes to a scratch graph. It allows anything."""


_Types = Annotated[
    tuple[Text, ...],
    BeforeValidator(lambda given: [given] if isinstance(given, str) else given),
    Field(exclude_if=lambda types: not types),
]


class Predicate(Input):
    """What one predicate may hold.

    `object` is "entity", or the JSON Schema of a value. `fields` gives each field's JSON Schema;
    any other field is refused, unless "*" is among them. In Python, a type can stand for a JSON
    Schema, and a Pydantic model for all of `fields` and `required`.

    `subject_types` and `object_types` name what each end is expected to be, by `is-a`: any one of
    them. A claim that does not fit is recorded all the same, and `quoth.beliefs.misfits` lists it.

    `was` is the predicate's name in the version before. Decisions about its claims then outlive
    the change of name.
    """

    cardinality: Cardinality = "many"
    object: Literal["entity"] | dict[str, JsonValue] = "entity"
    fields: dict[str, dict[str, JsonValue]] = Field(default_factory=dict)
    required: tuple[str, ...] = ()
    description: str | None = None
    subject_types: _Types = ()
    object_types: _Types = ()
    was: Text | None = Field(default=None, exclude_if=lambda name: name is None)

    if TYPE_CHECKING:
        # It takes more types than its fields hold.
        def __init__(
            self,
            *,
            cardinality: Cardinality = ...,
            object: Any = ...,
            fields: Mapping[str, Any] | type[BaseModel] = ...,
            required: Sequence[str] = ...,
            description: str | None = ...,
            subject_types: Sequence[str] = ...,
            object_types: Sequence[str] = ...,
            was: str | None = ...,
        ) -> None: ...

    @classmethod
    def _converted(cls, value: Any) -> Any:
        return typed.declared(value) if isinstance(value, dict) else value

    @model_validator(mode="after")
    def _required_fields_are_declared(self) -> Self:
        for field in self.required:
            if field not in self.fields and ANY not in self.fields:
                raise ValueError(f'"{field}" is required, but is not among the fields')
        if self.object_types and self.object != "entity":
            raise ValueError('"object_types" is for an object that is an entity, and not a value')
        return self


def _placed(value: object, handler: ValidatorFunctionWrapHandler) -> object:
    """Hand a predicate's refusal back to pydantic, which adds the predicate's name."""
    try:
        return handler(value)
    except InvalidInput as error:
        raise ValueError(str(error).removeprefix("Invalid predicate: ").rstrip(".")) from None


NestedPredicate = Annotated[Predicate, WrapValidator(_placed)]
"""A predicate inside another value, whose refusal says where it is."""


class Schema(Input):
    """An immutable schema version, and the version that it `follows`.

    A `strict` schema refuses a quote that is not in its source's text; others mark it.

    A schema that `extends` a version follows it, and gives only what is new or different. It is
    expanded when it is defined, so a stored schema is always whole.

    `drops` names the predicates of the version before that this one leaves out on purpose. Without
    it, a schema may not leave out one whose claims people have judged, corrected or retracted.
    """

    version: Name
    follows: Name | None = None
    predicates: dict[Text, NestedPredicate]
    strict: bool = False
    description: str | None = None
    extends: Name | None = Field(default=None, exclude_if=lambda version: version is None)
    drops: _Types = ()

    if TYPE_CHECKING:
        # It takes a dictionary for a predicate.
        def __init__(
            self,
            *,
            version: str,
            predicates: Mapping[str, Predicate | Mapping[str, Any]],
            follows: str | None = ...,
            strict: bool = ...,
            description: str | None = ...,
            extends: str | None = ...,
            drops: Sequence[str] = ...,
        ) -> None: ...

    @model_validator(mode="after")
    def _extends_what_it_follows(self) -> Self:
        if self.extends and self.follows not in (None, self.extends):
            raise ValueError(f"it follows {self.follows}, so it cannot extend {self.extends}")
        return self

    @model_validator(mode="after")
    def _old_names_are_gone(self) -> Self:
        old = [*self.drops, *(each.was for each in self.predicates.values() if each.was)]
        for name in old:
            if name in self.predicates:
                raise InvalidInput(
                    f'"{name}" is among the predicates, so it is not renamed or dropped.'
                )
            if old.count(name) > 1:
                raise InvalidInput(f'"{name}" is renamed or dropped twice.')
        if (other := self.predicates.get(ANY)) and other.was:
            raise InvalidInput(f'"{ANY}" stands for many predicates, so it takes no "was".')
        return self

    def predicate(self, name: str) -> Predicate | None:
        """The declaration that governs this predicate, if the schema allows it."""
        return self.predicates.get(name) or self.predicates.get(ANY)


def expanded(schema: Schema, earlier: Schema) -> Schema:
    """The whole schema, given the version that it extends.

    A predicate that both name keeps each part, and each field, that this one does not give. So
    does one that is renamed.
    """
    gone = {*schema.drops, *(each.was for each in schema.predicates.values())}
    predicates: dict[str, Any] = {
        name: old.model_copy(update={"was": None})
        for name, old in earlier.predicates.items()
        if name not in gone
    }
    for name, new in schema.predicates.items():
        old = earlier.predicates.get(new.was or name, new)
        given = {part: getattr(new, part) for part in {*new.model_fields_set, "was"}}
        predicates[name] = {**dict(old), **given, "fields": {**old.fields, **new.fields}}
    return Schema(
        version=schema.version,
        follows=earlier.version,
        predicates=predicates,
        strict=schema.strict if "strict" in schema.model_fields_set else earlier.strict,
        description=schema.description,
        drops=schema.drops,
    )


def renames(lineage: Sequence[Schema]) -> dict[str, str]:
    """Each former name of a schema's predicates, with its name in that schema.

    `lineage` is the schema, and then those that it follows. A name in use again is left out.
    """
    found: dict[str, str] = {}
    for schema in reversed(lineage):
        new = {each.was: name for name, each in schema.predicates.items() if each.was}
        found = {old: new.get(name, name) for old, name in found.items()} | new
        found = {old: name for old, name in found.items() if old not in schema.predicates}
    return found
