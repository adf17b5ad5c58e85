"""The second pass of a load: checks rows against each other, and puts them in order."""

import json
from collections import defaultdict
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter

from quoth.format.encoding import shown
from quoth.ledger.write.load.spool import Incoming, Role, Spool
from quoth.ledger.write.load.tally import LoadTally
from quoth.model import limits
from quoth.model.errors import EditInPlace, InvalidInput, LimitExceeded, QuothError

_IN_SLOT = f"slot = ? AND role <> {Role.DONE:d} AND NOT alone"


class Arrangement:
    """`referred` holds the names that rows refer to, and `alone` those that take no slot."""

    def __init__(self, spool: Spool, tally: LoadTally) -> None:
        self._spool, self._db, self._tally = spool, spool.db, tally
        self.referred: set[str] = set()
        self.alone: set[str] = set()
        self._db.executescript(
            "ALTER TABLE rows ADD COLUMN alone INTEGER DEFAULT 0;"
            "CREATE INDEX rows_by_slot ON rows (slot);"
            "CREATE INDEX rows_by_name ON rows (name) WHERE name IS NOT NULL;"
        )
        self._drop_repeated_names()
        self._set_history_apart()
        self._join_slots()
        self._linked = self._order_linked()

    def groups(self) -> Iterator[list[Incoming]]:
        """The rows left to plan, those of one slot together, and each after what it refers to."""
        for role, row in self._spool.rows("role <= ?", Role.FIRST):
            yield [row] if role == Role.SINGLE else self._group(row.encoded.slot)
        for key in self._linked:
            if group := self._group(key):
                yield group

    def _group(self, key: str | int) -> list[Incoming]:
        condition = _IN_SLOT if isinstance(key, str) else f"n = ? AND role <> {Role.DONE:d}"
        return [row for _, row in self._spool.rows(condition, key)]

    def _drop_repeated_names(self) -> None:
        repeated = "SELECT name FROM rows WHERE name IS NOT NULL GROUP BY name HAVING count(*) > 1"
        for (name,) in self._db.execute(repeated).fetchall():
            self._keep_one("name = ?", name, EditInPlace, f"The id {shown(name)} is also used at")

    def _set_history_apart(self) -> None:
        superseded: set[str] = set()
        for name, links in self._db.execute(
            "SELECT name, links FROM rows WHERE role = ?", [Role.LINKED]
        ):
            inputs, supersedes, retracted = json.loads(links)
            self.referred.update(inputs, supersedes)
            superseded.update(supersedes)
            if supersedes or retracted:
                self.alone.add(name)
        self._db.executemany("UPDATE rows SET historic = 1 WHERE name = ?", zip(superseded))
        self._db.executemany(
            f"UPDATE rows SET alone = 1, role = {Role.LINKED:d} "
            f"WHERE name = ? AND role <> {Role.DONE:d}",
            zip(self.alone | superseded),
        )
        self.alone |= superseded

    def _join_slots(self) -> None:
        self._db.execute(
            "CREATE TABLE crowded AS SELECT slot, count(*) AS size, min(n) AS first, "
            "max(single AND kind <> 'effect') AS single, max(role) AS role FROM rows "
            "WHERE slot IN (SELECT slot FROM rows GROUP BY slot HAVING count(*) > 1) "
            f"AND role <> {Role.DONE:d} AND NOT alone GROUP BY slot HAVING count(*) > 1"
        )
        for slot, size, first, single, role in self._db.execute("SELECT * FROM crowded"):
            if single:
                self._keep_one(
                    _IN_SLOT, slot, InvalidInput, "This takes one value, but has another at"
                )
            elif size > limits.TRANSACTION:
                message = f"This is mentioned {size:,} times; the limit is {limits.TRANSACTION:,}."
                self._refuse(_IN_SLOT, slot, LimitExceeded(message))
            else:
                self._db.execute(
                    f"UPDATE rows SET role = CASE WHEN ? THEN {Role.LINKED:d} WHEN n = ? "
                    f"THEN {Role.FIRST:d} ELSE {Role.FOLLOWER:d} END WHERE {_IN_SLOT}",
                    (role == Role.LINKED, first, slot),
                )

    def _keep_one(self, condition: str, value: str, error: type[QuothError], clash: str) -> None:
        """Of rows that must be one, keep the first if they are equal, else reject them all."""
        query = (
            "SELECT n, place, kind || fingerprint, schema, links, text FROM rows "
            f"WHERE {condition} ORDER BY n"
        )
        first, *rest = self._db.execute(query, (value,)).fetchall()
        other = next((row for row in rest if row[2:5] != first[2:5]), None)
        if other is None:
            self._tally.counts["unchanged"] += len(rest)
            self._spool.add_standing((row[0], None) for row in rest)
        for row in [first, *rest] if other else rest:
            if other:
                rival = other if row[2:5] == first[2:5] else first
                content = json.loads(row[5])
                what = f"{shown(content['subject'])} {shown(content['predicate'])}"
                self._reject(row[1], row[5], error(f"{what}: {clash} {rival[1]}."))
            self._db.execute("UPDATE rows SET role = ? WHERE n = ?", (Role.DONE, row[0]))

    def _refuse(self, condition: str, value: str | int, error: QuothError) -> None:
        for where, text in self._db.execute(
            f"SELECT place, text FROM rows WHERE {condition}", [value]
        ):
            self._reject(where, text, error)
        self._db.execute(f"UPDATE rows SET role = {Role.DONE:d} WHERE {condition}", [value])

    def _reject(self, where: str, text: str, error: QuothError) -> None:
        content = json.loads(text)
        self._tally.refuse(where, error)
        self._spool.spare(content["subject"], content["predicate"])

    def _order_linked(self) -> list[str | int]:
        """Linked groups, by slot or by row number. Only these are held in memory."""
        rows = self._db.execute(
            "SELECT iif(alone, n, slot), name, links FROM rows WHERE role = ? ORDER BY n",
            [Role.LINKED],
        ).fetchall()
        group_of = {name: key for key, name, _ in rows if name is not None}
        links = [(key, *json.loads(text or "[[], []]")[:2]) for key, _, text in rows]
        ender = {name: key for key, _, supersedes in links for name in supersedes}
        after: dict[str | int, set[str | int]] = defaultdict(set)
        for key, inputs, supersedes in links:
            after[key].update(group_of[name] for name in inputs + supersedes if name in group_of)
            # An input must still be active when it is used.
            for name in inputs:
                if name in ender:
                    after[ender[name]].add(key)
        while True:
            graph = {key: sorted(keys - {key}, key=str) for key, keys in after.items()}
            try:
                return list(TopologicalSorter(graph).static_order())
            except CycleError as error:
                for key in set(error.args[1]):
                    circle = InvalidInput(
                        "This row is in a circle of rows that refer to each other."
                    )
                    self._refuse(_IN_SLOT if isinstance(key, str) else "n = ?", key, circle)
                    after[key] = set()
