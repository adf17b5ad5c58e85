"""The claims that a load's sources already have: which are unchanged, and which are absent."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from typing import Any

from quoth.format import slots
from quoth.format.record import Range, joined, place, ranges
from quoth.ledger.held.steps import Held
from quoth.ledger.plan.encoding import Attribution
from quoth.ledger.plan.planned import UNWRITTEN, Scope
from quoth.ledger.read.reader import Reader
from quoth.ledger.write.load.memo import Memo
from quoth.ledger.write.load.spool import Role, Spool
from quoth.store.database import retrying

_AT_ONCE = 2_000
_PLACES_IN_A_NOTE = 20_000


class Existing:
    """One read of a source's active claims spares each unchanged row a lookup under the lock."""

    def __init__(self, spool: Spool, memo: Memo | None, run: str | None) -> None:
        self._spool, self._db = spool, spool.db
        self._memo, self._run = memo, run
        self._db.executescript(
            "CREATE TABLE existing (place INTEGER PRIMARY KEY, id TEXT, slot TEXT,"
            " fingerprint TEXT, schema TEXT, subject TEXT, predicate TEXT, receipt INTEGER);"
            "CREATE TABLE corrects (place INTEGER, slot TEXT);"
            "CREATE TABLE same (place INTEGER PRIMARY KEY, row INTEGER UNIQUE, receipt INTEGER);"
            "CREATE TABLE kept (id TEXT PRIMARY KEY) WITHOUT ROWID;"
        )

    def read(self, reader: Reader, kinds: list[str]) -> int:
        """Read the claims, take the rows that equal one off the load, and count those.

        It may be called again, and then forgets what it read before.
        """
        self._db.executescript(
            f"UPDATE rows SET role = {Role.SINGLE:d} WHERE n IN (SELECT row FROM same);"
            "DELETE FROM same; DELETE FROM existing; DELETE FROM corrects;"
        )
        scopes = self._db.execute(
            "SELECT source, extractor, min(n) FROM receipts GROUP BY source, extractor"
        )
        while some := scopes.fetchmany(_AT_ONCE):
            receipts = [receipt for _, _, receipt in some]
            if self._memo and self._memo.carried:
                others = self._memo.not_carried()
                while stretches := list(islice(others, _AT_ONCE)):
                    self._read(reader, "existing_within", receipts, stretches=stretches)
            else:
                names = [[source, extractor] for source, extractor, _ in some]
                self._read(reader, "existing", receipts, scopes=names, kinds=kinds)
        if reader.held:
            self._apply_held(reader.held, kinds)
        self._db.executescript(
            "INSERT OR IGNORE INTO same SELECT existing.place, rows.n, rows.receipt"
            " FROM existing CROSS JOIN rows USING (slot, fingerprint, schema)"
            f" WHERE rows.role = {Role.SINGLE:d} ORDER BY existing.place;"
            f"UPDATE rows SET role = {Role.DONE:d} WHERE n IN (SELECT row FROM same);"
        )
        return int(self._db.execute("SELECT count(*) FROM same").fetchone()[0])

    def _read(self, reader: Reader, name: str, receipts: list[int], **wanted: Any) -> None:
        cut = slots.GRAPH_PREFIX
        corrects: list[tuple[int, str]] = []
        topics = self._db.execute("SELECT 1 FROM spared").fetchone() is not None

        def rows() -> Iterator[tuple[object, ...]]:
            for scope, schema, claims in reader.stream(
                f"ledger/write/{name}", topics=topics, **wanted
            ):
                for at, id, slot, fingerprint, topic, corrected in claims:
                    if corrected:
                        corrects.extend((at, other[cut:]) for other in corrected)
                    about = topic or ("", "")
                    yield at, id, slot and slot[cut:], fingerprint, schema, *about, receipts[scope]

        insert = "INSERT OR IGNORE INTO existing VALUES (?,?,?,?,?,?,?,?)"
        retrying(lambda: self._db.executemany(insert, rows()))
        self._db.executemany("INSERT INTO corrects VALUES (?, ?)", corrects)

    def _apply_held(self, held: Held, kinds: list[str]) -> None:
        """Add the claims that a draft makes, and take out those that it ends."""
        query = "SELECT source, extractor, min(n) FROM receipts GROUP BY source, extractor"
        receipts = {(source, extractor): n for source, extractor, n in self._db.execute(query)}
        for at, change in held.changes("source", {source for source, _ in receipts}):
            said, by = change.statement, change.by
            if said and said.kind in kinds and (n := receipts.get((by.source.name, by.extractor))):
                fingerprint = slots.with_inputs(said.fingerprint, list(said.inputs))
                topic = said.content["subject"], said.content["predicate"]
                row = at, said.id, said.slot, fingerprint, by.rules.version, *topic, n
                self._db.execute("INSERT INTO existing VALUES (?,?,?,?,?,?,?,?)", row)
        found = self._db.execute("SELECT id, place, slot FROM existing")
        endings: list[tuple[Any, ...]] = []
        while some := {id: rest for id, *rest in found.fetchmany(_AT_ONCE)}:
            endings += [
                (end.place, end.change, *some[id]) for id, end in held.acting_on(some).items()
            ]
        for at, change, old, slot in sorted(endings, key=lambda each: each[0]):
            self._db.execute("DELETE FROM existing WHERE place = ?", [old])
            if change.by_name and change.statement:
                self._db.execute("UPDATE corrects SET place = ? WHERE place = ?", [at, old])
                if slot != change.statement.slot:
                    self._db.execute("INSERT INTO corrects VALUES (?, ?)", [at, slot])

    def counts(self, carried: int) -> Counter[Scope]:
        """The active claims of each scope. Only a load of one scope can have `carried` some."""
        query = (
            "SELECT source, extractor, count(*) FROM existing"
            " JOIN receipts ON receipts.n = receipt GROUP BY receipt"
        )
        counts = Counter({(row[0], row[1]): row[2] for row in self._db.execute(query)})
        for scope in self._spool.scopes()[:1] if carried else ():
            counts[scope] += carried
        return counts

    def has_unmentioned_correction(self) -> bool:
        """Whether some correction replaced a claim in a slot that no spooled row has."""
        query = "SELECT 1 FROM corrects WHERE slot NOT IN (SELECT slot FROM rows)"
        return self._db.execute(query).fetchone() is not None

    def note_standing(self) -> None:
        """Tell the spool which claim each unchanged row equals."""
        self._db.execute("INSERT OR REPLACE INTO stands SELECT row, place FROM same")

    def confirmed(self) -> Iterator[tuple[str, list[Range]]]:
        """The places of the claims found unchanged, by the run that found them, in chunks."""
        found = self._db.execute(
            "SELECT run, place FROM same JOIN receipts ON receipts.n = receipt"
            " WHERE place < ? ORDER BY run, place",
            [place(UNWRITTEN)],
        )
        for run, rows in groupby(found, key=lambda row: row[0]):
            while places := [at for _, at in islice(rows, _PLACES_IN_A_NOTE)]:
                yield run, ranges(places)
        for run, carried in self._memo.places.items() if self._memo else ():
            stretches = joined(sorted(carried))
            for first in range(0, len(stretches), _PLACES_IN_A_NOTE):
                yield run or self._run or "", stretches[first : first + _PLACES_IN_A_NOTE]

    def restored(self, reader: Reader, own: str) -> Iterator[str]:
        """The claims that a revert brought back, in documents that have not changed since.

        The load's `own` source is left out, since its notes tell when it changed.
        """
        rows = reader.rows("ledger/write/reverted")
        digests = {row["id"]: row["digest"] for row in rows if row["source"] != own}
        for id, receipt in self._db.execute("SELECT id, receipt FROM existing") if digests else ():
            if id in digests and self._spool.receipt(receipt).source.digest == digests[id]:
                yield id

    def keep(self, ids: Iterable[str]) -> None:
        """Note that the load has dealt with these claims."""
        self._db.executemany("INSERT OR IGNORE INTO kept VALUES (?)", zip(ids))

    def forget_kept(self) -> None:
        self._db.execute("DELETE FROM kept")

    def absent(self, until: int, after: int, limit: int) -> list[tuple[int, str, Attribution]]:
        """Claims, up to commit `until`, that no row has accounted for: place, id and receipt.

        A correction by name stays for as long as the source mentions what it corrected.
        """
        found = self._db.execute(
            "SELECT place, id, receipt FROM existing WHERE place > ? AND place < ?"
            " AND place NOT IN (SELECT place FROM same) AND id NOT IN kept"
            " AND place NOT IN (SELECT corrects.place FROM corrects CROSS JOIN rows USING (slot))"
            " AND NOT EXISTS (SELECT 1 FROM spared WHERE subject = existing.subject"
            "  AND coalesce(predicate = existing.predicate, 1))"
            " ORDER BY place LIMIT ?",
            (after, place(until + 1), limit),
        )
        return [(at, id, self._spool.receipt(receipt)) for at, id, receipt in found.fetchall()]
