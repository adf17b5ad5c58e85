"""What a draft says of sources: where each lies, whether it has gone, and its current version."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from quoth.format.encoding import Document
from quoth.format.nodes import source_version
from quoth.ledger import Reader, VersionHead


@dataclass
class HeldFile:
    """Whatever is None is as in the graph. `placed` has the fields of its last such note."""

    gone: bool = False
    placed: Document | None = None
    current: VersionHead | None = None


def held_files(reader: Reader, names: Collection[str] | None = None) -> dict[str, HeldFile]:
    """Each of these sources, or of all, that the reader's held changes have seen or found gone."""
    if not (held := reader.held):
        return {}
    files: dict[str, HeldFile] = defaultdict(HeldFile)
    new = {(each.name, each.digest or ""): each for each in held.version_heads(names)}
    events = [(each.place, each.name, "recorded", digest) for (_, digest), each in new.items()]
    for note in held.notes(names, "placed", "moved", "gone", "loaded", "extracted"):
        name, event = note.pair
        digest = next((each.digest or "" for each in note.about.sources), "")
        events.append((note.place, name, event, digest))
        if event in ("placed", "moved"):
            files[name].placed = note.fields
    arrived = {}
    for _, name, event, digest in sorted(events):
        files[name].gone = event == "gone"
        if event in ("recorded", "loaded", "extracted"):
            arrived[name] = digest
    # A document can change back to a version that the graph has.
    keys = [source_version(reader.graph, *each) for each in arrived.items() if each not in new]
    for row in reader.rows("places/versions", keys=keys) if keys else ():
        files[row["name"]].current = VersionHead(0, **row)
    for name, digest in arrived.items():
        files[name].current = new.get((name, digest), files[name].current)
    return dict(files)
