"""`quoth schema`."""

from typing import Annotated

import typer

import quoth
from quoth import InvalidInput, NotFound, Predicate, Schema
from quoth_cli.options import AsOf, Graph, Json, snapshot
from quoth_cli.output import emit, plain, remark
from quoth_cli.render import clip, print_pairs, print_table, say

app = typer.Typer(help="Define and inspect schema versions.")


@app.command()
def add(
    paths: Annotated[
        list[str], typer.Argument(metavar="FILE", help="JSON or YAML: a schema, or a list.")
    ],
    graph: Graph = None,
    as_json: Json = False,
) -> None:
    """Define schema versions, in one commit. Adding one again is harmless.

    Example: `quoth schema add v2.yaml`
    """
    schemas = [schema for path in paths for schema in _read(path)]
    with quoth.connect(graph=graph) as repo:
        known = {schema.version for schema in repo.now().schemas()}
        with repo.transaction() as transaction:
            for schema in schemas:
                transaction.define(schema)
    for schema in schemas:
        if as_json:
            emit(schema)
        elif schema.version in known:
            say(f"Schema {schema.version} was defined already.")
        else:
            say(f"Defined schema {schema.version} in commit {transaction.commit}.")


@app.command("list")
def list_(graph: Graph = None, as_of: AsOf = None, as_json: Json = False) -> None:
    """List the schema versions, oldest first.

    Example: `quoth schema list`
    """
    with snapshot(graph, as_of) as pinned:
        schemas = pinned.schemas()
    if not schemas:
        remark(f"Graph {pinned.graph} has no schemas. Define one with `quoth schema add FILE`.")
    if as_json:
        for schema in schemas:
            emit(schema)
        return
    rows = (
        (s.version, s.follows or "", clip(", ".join(s.predicates), 60), clip(s.description, 60))
        for s in schemas
    )
    print_table(["Version", "Follows", "Predicates", "Description"], rows)


@app.command()
def show(
    version: Annotated[str, typer.Argument(metavar="VERSION", help="The schema version.")],
    graph: Graph = None,
    as_of: AsOf = None,
    as_json: Json = False,
) -> None:
    """Show what a version allows. `schema add` reads what `--json` prints.

    Example: `quoth schema show v2`
    """
    with snapshot(graph, as_of) as pinned:
        schema = next((each for each in pinned.schemas() if each.version == version), None)
    if schema is None:
        raise NotFound(
            f"Graph {pinned.graph} has no schema {version} as of commit {pinned.commit}. "
            "`quoth schema list` shows the versions."
        )
    if as_json:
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
        (name, p.cardinality, plain(p.object or "any value"), _fields(p), p.description or "")
        for name, p in schema.predicates.items()
    )
    print_table(["Predicate", "Cardinality", "Object", "Fields", "Description"], rows)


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
