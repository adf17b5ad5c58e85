"""The system claims that say where a source lies, and all that is read of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from quoth.forwarding import forwarded
from quoth.ledger import Note, Reader, system_receipt
from quoth.model.provenance import Source
from quoth.places.held import HeldFile, held_files

_TEXTS_AT_ONCE = 100


@dataclass(frozen=True, slots=True)
class Whereabouts:
    """Where the source `name` lies. `path` is what it is called today: its name, until it moves.

    `named` is the --source that it was read with, for itself or for its folder.
    """

    name: str
    path: str
    place: str | None = None
    named: str | None = None

    def note(self, run: str) -> Note:
        has_moved = self.path != self.name
        fields = {
            "place": self.place,
            "named": self.named,
            "path": self.path if has_moved else None,
        }
        by, predicate = system_receipt("quoth/place/1", run), "moved" if has_moved else "placed"
        return Note(by, self.name, predicate, None, fields, mode="event")


@dataclass(frozen=True, slots=True, eq=False)
class KnownFile:
    """What the graph knows of a source. The last four are of its current version, if it has one."""

    at: Whereabouts
    gone: bool
    version: str | None
    digest: str | None
    uri: str | None
    has_text: bool


@forwarded
def known_files(
    reader: Reader,
    paths: Sequence[str],
    *,
    folders: Sequence[str] = (),
    places: Sequence[str] = (),
    digests: Sequence[str] = (),
    every: bool = False,
) -> list[KnownFile]:
    """The sources that have or had one of these paths, places or digests, or a path in a folder.

    With `every`, also all that have a place or have been extracted. Through a draft, also all that
    the draft has seen.
    """
    held = held_files(reader)
    wanted = {"paths": [*paths, *held], "folders": folders, "places": places, "digests": digests}
    (row,) = reader.rows("places/known", every=every, **{k: list(v) for k, v in wanted.items()})
    files = {at[0]: KnownFile(Whereabouts(*at), *rest) for at, *rest in row["files"]}
    files |= {name: _as_held(name, files.get(name), each) for name, each in held.items()}
    return list(files.values())


def _as_held(name: str, stored: KnownFile | None, held: HeldFile) -> KnownFile:
    file = stored or KnownFile(Whereabouts(name, name), False, None, None, None, False)
    if (placed := held.placed) is not None:
        at = Whereabouts(name, placed.get("path", name), placed.get("place"), placed.get("named"))
        file = replace(file, at=at)
    if it := held.current:
        file = KnownFile(file.at, False, it.id, it.digest, it.uri, it.characters is not None)
    return replace(file, gone=held.gone)


def last_texts(reader: Reader, files: Sequence[KnownFile]) -> Iterator[tuple[KnownFile, str]]:
    for start in range(0, len(files), _TEXTS_AT_ONCE):
        some = {file.version: file for file in files[start : start + _TEXTS_AT_ONCE]}
        for id, source in versions_with_text(reader, [id for id in some if id]).items():
            yield some[id], source.text or ""


@forwarded
def versions_with_text(reader: Reader, ids: Sequence[str]) -> dict[str, Source]:
    """These versions of sources, by id."""
    rows = reader.rows("places/texts", ids=list(ids))
    found = {row["id"]: Source(**{k: v for k, v in row.items() if k != "id"}) for row in rows}
    found |= reader.held.texts(ids) if reader.held else {}
    return {id: found[id] for id in ids if id in found}


def gone_note(run: str, name: str, extractor: str | None = None) -> Note:
    """That a document has left its folder, and that an extractor's claims from it are retracted."""
    by, fields = system_receipt("quoth/extract/1", run), {"extractor": extractor}
    return Note(by, name, "gone", None, fields, mode="event", sources=[Source(name=name)])


@forwarded
def stored_name(reader: Reader, path: str) -> str:
    """The name under which a source is stored, given any path that it has or had."""
    for note in reversed(reader.held.notes(None, "moved") if reader.held else []):
        if note.fields["path"] == path:
            return note.pair[0]
    rows = reader.rows("ledger/read/stored_name", path=path)
    return rows[0]["name"] if rows else path


def paths_of(reader: Reader, name: str) -> list[str]:
    """Every path that a source has had, its name first."""
    return list(
        dict.fromkeys([name, *(row["path"] for row in reader.rows("places/paths", name=name))])
    )
