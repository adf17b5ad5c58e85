"""All that an extraction reads from the graph, but for places, and the notes that it leaves."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple, TypeVar

from quoth.beliefs.verdicts import withdrawn_texts
from quoth.extract import held
from quoth.extract.method import digest
from quoth.extract.readings import EarlierClaim, Holding, LastReading, Recipe
from quoth.format.nodes import claim_content
from quoth.forwarding import forwarded
from quoth.ledger import (
    PAGE,
    Note,
    PlannedChange,
    Reader,
    Repository,
    Snapshot,
    loaded_since,
    reader_of,
    stale_steps,
    system_receipt,
    writer_of,
)
from quoth.model.provenance import Source
from quoth.model.statement import Statement
from quoth.places import held_files, known_files, versions_with_text

_T = TypeVar("_T")

_CHARACTERS_AT_ONCE = 4_000_000


class StoredVersion(NamedTuple):
    """The current version of a source that has text."""

    id: str
    path: str
    characters: int


@forwarded
def last_readings(reader: Reader, names: Sequence[str], extractor: str) -> dict[str, LastReading]:
    (row,) = reader.rows("extract/last_readings", names=list(names), extractor=extractor)
    found = {
        name: LastReading(recipe and Recipe(extractor, *recipe), *rest)
        for name, recipe, *rest in row["readings"]
    }
    if not reader.held:
        return found
    return {name: held.last_reading(reader.held, name, extractor, found[name]) for name in found}


@forwarded
def stale_readings(repo: Repository) -> list[tuple[str, str]]:
    """Each document and extractor whose reading in a draft the graph has moved away from."""
    reader = reader_of(repo.now())
    if not (reader.held and reader.held.pages):
        return []
    stale = (step for _, step, _ in stale_steps(writer_of(repo), reader.held.steps()))
    scopes = {(it.by.source.name, it.by.extractor) for it in stale if isinstance(it, PlannedChange)}
    scopes.update(loaded_since(reader, reader.held))
    notes = reader.held.notes({name for name, _ in scopes}, "extracted", "gone")
    read = {(note.pair[0], note.fields.get("extractor")) for note in notes}
    return sorted((name, extractor) for name, extractor in scopes & read if extractor)


@forwarded
def earlier_claims(
    repo: Repository, names: Sequence[str], extractor: str, schema_version: str
) -> dict[str, list[EarlierClaim]]:
    """Their predicates have the names that this schema version gives them."""
    reader, found = reader_of(repo.now()), {}
    renamed = partial(writer_of(repo).catalog(fresh=True).current_name, schema_version)
    for row in reader.rows("extract/earlier_claims", names=list(names), extractor=extractor):
        found[row["name"]] = [
            EarlierClaim(
                node["id"],
                Statement(
                    **claim_content(node | {"predicate": renamed(node["predicate"])}),
                    kind=node["kind"],
                ),
                schema,
                state,
                revert and ("current" if revert > (row["since"] or revert) else "lapsed"),
            )
            for node, schema, state, revert in row["claims"]
        ]
    if reader.held:
        for name, stored in found.items():
            found[name] = list(held.earlier_claims(reader.held, name, extractor, stored, renamed))
    return found


@forwarded
def holdings(reader: Reader, names: Iterable[str]) -> list[Holding]:
    found: dict[str, list[Holding]] = {name: [] for name in names}
    for page in pages(found):
        for row in reader.rows("extract/holdings", names=page):
            found[row["name"]].append(Holding(**row))
    if reader.held:
        found = {name: held.holdings(reader.held, name, stored) for name, stored in found.items()}
    return [each for some in found.values() for each in some]


@forwarded
def withdrawn_versions(reader: Reader) -> set[tuple[str, str | None]]:
    """The name and digest of each version whose text was judged wrong."""
    return {(each.name, each.digest) for each in withdrawn_texts(Snapshot(reader))}


@forwarded
def last_erasure(reader: Reader) -> int:
    commit: int = reader.rows("extract/last_erasure")[0]["commit"]
    return commit


def stored_texts(reader: Reader, within: str | None) -> Iterator[tuple[str, Source]]:
    """The path and current version of each source that has text and has not gone, by name.

    `within` keeps only the source with that path, and those whose path is it, a slash and more.
    """
    for names in _names_within(reader, within):
        for some in pages(stored_versions(reader, names), lambda each: each.characters):
            paths = {each.id: each.path for each in some}
            for id, source in versions_with_text(reader, list(paths)).items():
                yield paths[id], source


@forwarded
def stored_versions(reader: Reader, names: Sequence[str]) -> list[StoredVersion]:
    rows = reader.rows("extract/stored", names=list(names))
    found = {row["name"]: StoredVersion(row["id"], row["path"], row["characters"]) for row in rows}
    if reader.held and (files := held_files(reader, names)):
        paths = reader.paths(files)
        calls = {it.name for note in reader.held.notes(None, "called") for it in note.about.sources}
        for name, file in files.items():
            old, new = found.pop(name, None), file.current
            if file.gone or name in calls:
                continue
            if new and new.characters is not None:
                found[name] = StoredVersion(new.id, paths[name], new.characters)
            elif old and not new:
                found[name] = old._replace(path=paths[name])
    return [found[name] for name in names if name in found]


def _names_within(reader: Reader, within: str | None) -> Iterator[list[str]]:
    if within is not None:
        files = known_files(reader, [within], folders=[within])
        yield from pages(f.at.name for f in files if f"{f.at.path}/".startswith(f"{within}/"))
        return
    names: list[str] = []
    while names := source_names(reader, names[-1] if names else None):
        yield names


@forwarded
def source_names(reader: Reader, after: str | None) -> list[str]:
    """One page of the names of sources."""
    # In a lookup key, "/" follows the graph and a line feed the name. "0" and "\v" sort next.
    first = f"{reader.graph}/" if after is None else f"{reader.graph}/{after}\v"
    rows = reader.rows("extract/source_names", first=first, last=f"{reader.graph}0", limit=PAGE)
    names = [row["name"] for row in rows]
    if reader.held:
        new = (it.name for it in reader.held.version_heads() if after is None or it.name > after)
        names = sorted({*names, *new})[:PAGE]
    return names


def pages(items: Iterable[_T], characters: Callable[[_T], int] = lambda _: 0) -> Iterator[list[_T]]:
    """Documents in lists that are few and short enough to hold at once."""
    page: list[_T] = []
    size = 0
    for item in items:
        page.append(item)
        size += characters(item)
        if len(page) == PAGE or size >= _CHARACTERS_AT_ONCE:
            yield page
            page, size = [], 0
    if page:
        yield page


def extracted(run: str, source: Source, recipe: Recipe, used: Counter[str]) -> Note:
    """That all the claims of this reading are committed."""
    fields = {
        "extractor": recipe.extractor,
        "text_digest": digest(source.text or ""),
        "schema_version": recipe.schema_version,
        "model": recipe.model,
        "prompt_digest": recipe.prompt,
        **+used,
    }
    by = system_receipt("quoth/extract/1", run)
    return Note(by, source.name, "extracted", None, fields, mode="event", sources=[source])


def failed(run: str, name: str, extractor: str) -> Note:
    """That a document is due, though nothing has changed since its last whole reading."""
    by = system_receipt("quoth/extract/2", run)
    return Note(by, name, "failed", None, {"extractor": extractor}, mode="event")
