"""`quoth schema`."""

from typing import Annotated

import typer

from quoth import InvalidInput, NotFound, Predicate, Schema
from quoth.beliefs import Misfit
from quoth_cli.declared import Invocation, command_for
from quoth_cli.output import emit, plain
from quoth_cli.render import Cell, clip, id_text, print_pairs, print_table, say

app = typer.Typer(help="Define and inspect schema versions.")

_SHOWN = 50


@app.command()
@command_for("define", without=["schema"])
def add(
    call: Invocation,
    paths: Annotated[
        list[str], typer.Argument(metavar="FILE", help="JSON or YAML: a schema, or a list.")
    ],
) -> None:
    """Define schema versions, in one commit. Adding one again is harmless.

    Example: `quoth schema add v2.yaml`
    """
    schemas = [schema for path in paths for schema in _read(path)]
    known = {schema.version for schema in call.snapshot.schemas()}
    with call.repo.transaction() as transaction:
        for schema in schemas:
            transaction.define(schema)
    whole = {schema.version: schema for schema in call.repo.now().schemas()}
    for schema in (whole[each.version] if each.extends else each for each in schemas):
        if schema.version in known:
            call.tell(schema, f"Schema {schema.version} was defined already.")
        else:
            call.tell(schema, f"Defined schema {schema.version} in commit {transaction.commit}.")


@app.command("list")
@command_for("schemas", without=["limit"])
def list_(call: Invocation) -> None:
    """List the schema versions, oldest first.

    Example: `quoth schema list`
    """
    none = f"Graph {call.repo.graph} has no schemas. Define one with `quoth schema add FILE`."
    call.show(call(), _print, none=none)


def _print(schemas: list[Schema]) -> None:
    rows = (
        (s.version, s.follows or "", clip(", ".join(s.predicates), 60), clip(s.description, 60))
        for s in schemas
    )
    print_table(["Version", "Follows", "Predicates", "Description"], rows)


@app.command()
@command_for("schemas", without=["limit"])
def show(
    call: Invocation,
    version: Annotated[str, typer.Argument(metavar="VERSION", help="The schema version.")],
) -> None:
    """Show what a version allows. `schema add` reads what `--json` prints.

    Example: `quoth schema show v2`
    """
    pinned = call.snapshot
    schema = next((each for each in pinned.schemas() if each.version == version), None)
    if schema is None:
        raise NotFound(
            f"Graph {pinned.graph} has no schema {version} as of commit {pinned.commit}. "
            "`quoth schema list` shows the versions."
        )
    if call.as_json:
        emit(schema)
        return
    print_pairs(
        [
            ("Version", schema.version),
            ("Follows", schema.follows),
            ("Description", schema.description),
            ("Strict", "a quote must be in its source's text" if schema.strict else None),
        ]
    )
    say()
    rows = (
        (
            name,
            p.cardinality,
            plain(p.object or "any value"),
            _types(p),
            _fields(p),
            p.description or "",
        )
        for name, p in schema.predicates.items()
    )
    print_table(["Predicate", "Cardinality", "Object", "Types", "Fields", "Description"], rows)


@app.command()
@command_for("misfits")
def check(call: Invocation) -> None:
    """List the beliefs whose subject or object is not of a type that their schema expects.

    Example: `quoth schema check --predicate director`
    """
    hint = "" if call.given["untyped"] else " --untyped also lists entities that have no type."
    none = f"No belief has an unexpected type, as of commit {call.snapshot.commit}.{hint}"
    headers = ["Claim", "Subject", "Predicate", "Object", "End", "Expected", "Found"]
    found = call.items(_SHOWN)
    call.show(found, lambda some: print_table(headers, map(_misfit, some)), shown=_SHOWN, none=none)


def _misfit(misfit: Misfit) -> list[Cell]:
    belief = misfit.belief
    said = (clip(part, 60) for part in (belief.subject, belief.predicate, belief.object))
    types = clip(" or ".join(misfit.expected)), clip(", ".join(misfit.found)) or "no type"
    return [id_text(belief.claims[0]), *said, misfit.end, *types]


def _types(predicate: Predicate) -> str:
    ends = (predicate.subject_types, predicate.object_types)
    return " -> ".join(" or ".join(types) or "any" for types in ends) if any(ends) else ""


def _fields(predicate: Predicate) -> str:
    return "; ".join(
        f"{name}{' (required)' if name in predicate.required else ''}: {plain(shape or 'any')}"
        for name, shape in predicate.fields.items()
    )


def _read(path: str) -> list[Schema]:
    from quoth.model import yaml
    from quoth_loaders.files import File

    file = File.at(path)
    is_json = file.suffix == ".json"
    documents = [file.read_json()] if is_json else yaml.documents(file.read_text(), path)
    listed = [each for d in documents for each in (d if isinstance(d, list) else [d])]
    if not listed:
        raise InvalidInput(f"{path} holds no schema. One needs a `version` and `predicates`.")
    try:
        return [Schema.model_validate(each) for each in listed]
    except InvalidInput as error:
        raise InvalidInput(f"{path}: {error} Nothing was written.") from None
