"""Writes a bundle: JSON lines that prove some items and say as little as they can of the rest."""

from collections.abc import Iterator, Sequence
from os import PathLike
from pathlib import Path

from quoth.archive.records import headers, records
from quoth.audit import head_token
from quoth.explain.links import ChainLink, read_links
from quoth.format.encoding import Document, canonical, random_hex
from quoth.format.lines import ITEM_TYPES, item_line
from quoth.format.record import FORMAT, CommitRecord, commit_of
from quoth.ledger import Snapshot, reader_of
from quoth.model.base import Frozen
from quoth.model.errors import InvalidInput


class BundleReport(Frozen):
    """What a new bundle holds. `ended` are its claims that were no longer active at `head`."""

    head: str
    chosen: tuple[str, ...]
    claims: int
    sources: int
    ended: tuple[str, ...]


def create_bundle(
    snapshot: Snapshot, ids: Sequence[str], path: str | PathLike[str]
) -> BundleReport:
    """Write claims, with all that `why` reaches from them, their receipts and their sources' text.

    Other claims, receipts and sources appear only as digests. The file is replaced whole, or not
    at all.
    """
    reader = reader_of(snapshot)
    given = [ids] if isinstance(ids, str) else ids
    chosen = tuple(dict.fromkeys(reader.get(id).id for id in given))
    if not chosen:
        raise InvalidInput("Name at least one claim to bundle.")
    links = _explaining(snapshot, chosen)
    sources = {link.source for link in links.values()}
    commits = {commit_of(link.place) for link in links.values()}
    rows = reader.rows("explain/sources", ids=list(sources), text=False)
    commits.update(row["commit"] for row in rows)
    head = head_token(snapshot)

    def lines() -> Iterator[Document]:
        yield {"type": "bundle", "format": FORMAT, "head": head, "chosen": chosen}
        opened = records(snapshot, commits)
        for header in headers(snapshot, min(commits)):
            if header["number"] in commits:
                yield from _opened(next(opened), sources, links)
            else:
                yield {"type": "commit", "header": header}

    _write(Path(path), lines())
    return BundleReport(
        head=head,
        chosen=chosen,
        claims=len(links),
        sources=len(sources),
        ended=tuple(sorted(id for id, link in links.items() if not link.active)),
    )


def _explaining(snapshot: Snapshot, chosen: Sequence[str]) -> dict[str, ChainLink]:
    """The chosen claims and all behind them. A system claim brings the claims that it is about."""
    links: dict[str, ChainLink] = {}
    waiting = list(chosen)
    while waiting:
        if (id := waiting.pop()) in links:
            continue
        links.update(read_links(reader_of(snapshot), "explain/why", id=id))
        if links[id].kind == "system":
            (record,) = records(snapshot, [commit_of(links[id].place)])
            (note,) = (item for item in record.claims if item.envelope["id"] == id)
            waiting += note.envelope.get("about_claims", ())
    return links


def _opened(
    record: CommitRecord, sources: set[str], claims: dict[str, ChainLink]
) -> Iterator[Document]:
    shown = [item for item in record.claims if item.envelope["id"] in claims]
    receipts = {item.envelope["receipt"] for item in shown}
    parts = (
        [item for item in record.sources if item.envelope["id"] in sources],
        [item for item in record.receipts if item.envelope["id"] in receipts],
        shown,
    )
    for type, items in zip(ITEM_TYPES, parts, strict=True):
        for item in items:
            yield item_line(type, item)
    yield {"type": "commit", "header": record.header, "contents": record.contents()}


def _write(path: Path, lines: Iterator[Document]) -> None:
    partial = path.parent / f".{path.name}.{random_hex(8)}"
    try:
        try:
            with partial.open("x", encoding="utf-8", newline="\n") as file:
                file.writelines(canonical(line) + "\n" for line in lines)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise InvalidInput(f"Cannot write {path}: {error.strerror}.") from None
