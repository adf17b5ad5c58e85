"""All that an extraction reads from the graph, but for places, and the notes that it leaves."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal, NamedTuple, TypeVar

from quoth.beliefs.assessing import withdrawn_texts
from quoth.extract.method import digest
from quoth.extract.report import Reason
from quoth.format.nodes import claim_content
from quoth.forwarding import forwarded
from quoth.ledger import (
    PAGE,
    Note,
    Reader,
    Repository,
    Snapshot,
    reader_of,
    system_receipt,
    writer_of,
)
from quoth.model.provenance import Source
from quoth.model.statement import Statement
from quoth.places import known_files, versions_with_text

_T = TypeVar("_T")

_CHARACTERS_AT_ONCE = 4_000_000


@dataclass(frozen=True)
class Recipe:
    """All that decides a reading, besides the text. `prompt` is a digest."""

    extractor: str
    schema_version: str
    model: str
    prompt: str


@dataclass(frozen=True, slots=True)
class LastReading:
    """What one extractor last did with a document. `recipe` is None if it has no reading now.

    `cited` says that the extractor may have claims from it. `unfinished` says that a later reading
    failed or was killed. `arrived` is the digest of a version that the graph has gained since.
    """

    recipe: Recipe | None
    text_digest: str | None
    cited: bool
    unfinished: bool
    arrived: str | None

    def outdated_by(self, version: str | None, text: str, recipe: Recipe) -> tuple[Reason, ...]:
        """Each reason to read the document now, given the digests of its version and its text."""
        if self.recipe is None:
            return ("new",)
        changed: dict[Reason, bool] = {
            "text": self.text_digest != text,
            "schema": self.recipe.schema_version != recipe.schema_version,
            "model": self.recipe.model != recipe.model,
            "prompt": self.recipe.prompt != recipe.prompt,
        }
        reasons = tuple(reason for reason, differs in changed.items() if differs)
        if reasons or not (self.unfinished or self.arrived not in (None, version)):
            return reasons
        return ("unfinished",) if self.unfinished else ("text",)


class EarlierClaim(NamedTuple):
    """A claim from an earlier reading, or a correction of one.

    It is `partial` if it is active, but comes from a reading that was killed.
    `revert` tells if a revert ended it or brought it back: since the text last read first came
    ("current"), or before that ("lapsed").
    """

    id: str
    statement: Statement
    schema_version: str
    state: Literal["active", "partial", "corrected", "reverted"]
    revert: Literal["current", "lapsed"] | None


class Holding(NamedTuple):
    """An extractor has read the document `name`, and has so many active claims from it."""

    name: str
    extractor: str
    claims: int


class StoredVersion(NamedTuple):
    """The current version of a source that has text."""

    id: str
    path: str
    characters: int


@forwarded
def last_readings(reader: Reader, names: Sequence[str], extractor: str) -> dict[str, LastReading]:
    (row,) = reader.rows("extract/last_readings", names=list(names), extractor=extractor)
    return {
        name: LastReading(recipe and Recipe(extractor, *recipe), *rest)
        for name, recipe, *rest in row["readings"]
    }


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
    return found


@forwarded
def holdings(reader: Reader, names: Iterable[str]) -> list[Holding]:
    rows = (row for page in pages(names) for row in reader.rows("extract/holdings", names=page))
    return [Holding(**row) for row in rows]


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
    return [StoredVersion(row["id"], row["path"], row["characters"]) for row in rows]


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
    return [row["name"] for row in rows]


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
